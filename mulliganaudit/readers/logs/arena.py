"""Read a ``Player.log``, and say what was left out of it."""

from collections.abc import Iterator, Sequence

from ...core.game import Game
from ...core.games import Games
from ..arena.card_types import CardTypes, Sighting
from ..arena.matches import LoggedGame, Matches
from ..arena.messages import Notice, is_arena_log, messages
from ..arena.modes import BEST_OF_ONE, SMOOTHED_ON_PURPOSE
from ..identity import cards_shown
from ..lands import with_given_lands
from ..options import ReadLog, ReadOptions
from ..played import Played
from ..streams import TextStream

NAME = "an MTG Arena log"

# What a message of an unexpected shape raises as it is taken apart.
_MISSHAPEN = (AttributeError, IndexError, KeyError, TypeError, ValueError)


def recognises(head: str, options: ReadOptions) -> bool:
    return is_arena_log(head)


def read(text: TextStream, options: ReadOptions, log: ReadLog) -> Iterator[Games]:
    complete([played := parse(text)], options)
    return played.rows(options, log)


def parse(text: TextStream) -> Played[Sighting]:
    played: Played[Sighting] = Played(text.name)
    stretches = _logged_games(text, played.log)
    for logged in stretches:
        types = logged.types
        played.clues.append(
            Sighting(logged.labels["time"], logged.game_id, types.lands, types.seen)
        )
    for logged, game in _usable(text.name, stretches, played.log):
        played.add(logged.line, game, logged.labels)
        if logged.labels["mode"] == BEST_OF_ONE:
            played.log.warn("arena-smoothing", SMOOTHED_ON_PURPOSE)
    return played


def complete(logs: Sequence[Played[Sighting]], options: ReadOptions) -> None:
    """Give each game its lands: those that the user named, or else those that any log showed."""
    types = CardTypes(sighting for played in logs for sighting in played.clues)
    for played in logs:
        played.games = list(map(types.marked, played.games))
        if not (options.lands and played.games):
            continue
        played.games = [with_given_lands(game, options.lands) for game in played.games]
        if all(options.lands.isdisjoint(game.deck.counts) for game in played.games):
            played.log.warn(
                "no-lands",
                "Some Arena decks have no card among the lands given, so their logs' own card "
                "types were used. Arena knows cards by number: give those, or 17lands' cards.csv.",
            )


def _logged_games(text: TextStream, log: ReadLog) -> list[LoggedGame]:
    matches = Matches()
    first_line: dict[Notice, int] = {}
    for line, message in messages(text.binary):
        if not isinstance(message, Notice):
            try:
                matches.see(line, message)
                continue
            except _MISSHAPEN:
                message = Notice.DAMAGED
        matches.lose_message()
        first_line.setdefault(message, line)

    games = matches.games
    unfinished = bool(games) and not games[-1].over
    if Notice.DETAIL_OFF in first_line:
        log.warn(
            "no-detailed-logs",
            f"{text.name} was written with detailed logs switched off, so it holds no games. To "
            "switch them on in Arena, open Options, then Account, enable Detailed Logs (Plugin "
            "Support) and restart Arena. Games are logged from then on.",
        )
    elif not games:
        log.warn("empty-log", f"{text.name} is an Arena log in which no game was played.")
    if Notice.DAMAGED in first_line:
        log.warn(
            "damaged-log",
            f"{text.name} is damaged, first at line {first_line[Notice.DAMAGED]}. A game with a "
            "damaged message is read only up to it.",
        )
    if Notice.CUT_OFF in first_line:
        log.warn(
            "cut-off-log",
            f"{text.name} is cut off at line {first_line[Notice.CUT_OFF]}, so only the games that "
            "ended before it count.",
        )
        if unfinished:
            games[-1].cut_off = True
    elif unfinished:
        # Players quit over bad hands, so to drop this game would flatter the shuffler.
        log.warn(
            "cut-off-log",
            f"{text.name} is cut off during its last game, which is read as far as it goes.",
        )
    return games


def _usable(file: str, games: list[LoggedGame], log: ReadLog) -> list[tuple[LoggedGame, Game]]:
    """The fullest record of each game. One appears again when the player rejoins it."""
    stretches: dict[str, list[LoggedGame]] = {}
    for logged in games:
        stretches.setdefault(logged.game_id, []).append(logged)
    found = []
    for of_one_game in stretches.values():
        records = [(logged, logged.record()) for logged in of_one_game]
        if usable := [(logged, game) for logged, game in records if isinstance(game, Game)]:
            found.append(max(usable, key=lambda record: cards_shown(record[1])))
        else:
            log.skip(file, of_one_game[0].line, str(records[0][1]))
    return found
