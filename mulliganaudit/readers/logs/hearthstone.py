"""Read a ``Power.log``, and say what was left out of it."""

from collections.abc import Iterator, Sequence

from ...core.game import Game
from ...core.games import Games
from ..hearthstone.decks import listed, why_unlisted
from ..hearthstone.lines import Notice, is_hearthstone_log, lines_of
from ..hearthstone.match import Match
from ..options import ReadLog, ReadOptions
from ..played import Played
from ..streams import TextStream

NAME = "a Hearthstone log"


def recognises(head: str, options: ReadOptions) -> bool:
    return is_hearthstone_log(head)


def read(text: TextStream, options: ReadOptions, log: ReadLog) -> Iterator[Games]:
    complete([played := parse(text)], options)
    return played.rows(options, log)


def parse(text: TextStream) -> Played[bool]:
    """The clues say of each game whether it offered a quest."""
    played: Played[bool] = Played(text.name)
    last = None
    for match in _matches(text, played.log):
        game = match.record()
        if not isinstance(game, Game):
            played.log.skip(text.name, match.line, game)
            continue
        if last and not last.over and last.offer == match.offer and not played.games[-1].draws:
            # The player reconnected during the mulligan, and was shown the offer again.
            game.game_id = played.games[-1].game_id
        played.add(match.line, game, match.labels)
        played.clues.append(match.quest)
        last = match
    return played


def complete(logs: Sequence[Played[bool]], options: ReadOptions) -> None:
    """Give the games the user's deck, if it can be that of them all."""
    if options.deck is None:
        return
    games = [game for played in logs for game in played.games]
    reason = why_unlisted(games, options.deck, quests=any(any(played.clues) for played in logs))
    for played in logs:
        if reason:
            played.log.note(reason)
        else:
            played.games = [listed(game, options.deck) for game in played.games]


def _matches(text: TextStream, log: ReadLog) -> Iterator[Match]:
    match, spectating, damaged = None, False, 0
    first_line: dict[Notice, int] = {}
    for number, line in lines_of(text.binary):
        if isinstance(line, Notice):
            first_line.setdefault(line, number)
            if line in (Notice.SPECTATING, Notice.PLAYING):
                spectating = line is Notice.SPECTATING
            if match:
                match.stop()
        elif line.text == "CREATE_GAME":
            if match:
                yield match
            match = Match(number, line.time, spectating)
        elif match:
            try:
                match.see(line)
            except ValueError:
                match.lose_line()
                damaged = damaged or number
    if match:
        yield match
    else:
        log.warn(
            "empty-log",
            f"{text.name} is a Hearthstone log in which no game starts. Games are in Power.log.",
        )
    if damaged:
        log.warn(
            "damaged-log",
            f"{text.name} is damaged, first at line {damaged}. A game with a damaged line is read "
            "only up to it.",
        )
    if Notice.FULL in first_line:
        log.warn(
            "cut-off-log",
            f"{text.name} reached Hearthstone's size limit at line {first_line[Notice.FULL]}, so "
            "later games are missing. Restart Hearthstone to begin a new log.",
        )
    elif Notice.CUT_OFF in first_line or (match and match.follower and not match.over):
        log.warn("cut-off-log", f"{text.name} is cut off. Its last game is read as far as it goes.")
