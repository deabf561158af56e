"""The card games that the package knows. Each is one file in ``games/``, named after it."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from ..errors import InputError, check_keys, quoted, unknown, warn
from ..files import read_toml
from .mulligans.rules import RedrawRule, Rule, SwapRule

_FAMILIES = {"swap": SwapRule, "redraw": RedrawRule}
# A rule that names no game and is called after one of these has that game's deck, as released.
_IMPLIED_BY_NAME = ("gwent", "force-of-will", "hearthstone", "commander")


@dataclass(frozen=True)
class CardGame:
    """most_copies: of one card, that the deck rules allow.
    other_hands: further sizes of first hand that it deals, as to the second player.
    first_player_draws: turn 1 has a draw on the play too.
    one_draw_a_turn: otherwise the turn does not tell how many cards were drawn.
    known_by_size: rows that name no rules may be taken for its own, by their deck or their hands.
        To set it on a further game changes how files that people already have are read.
    hypotheses: nobody knows which of its mulligans is the true one, so each is the others' mistake.
    """

    deck_size: int = 60
    hand: int = 7
    other_hands: Sequence[int] = ()
    most_copies: int = 4
    first_player_draws: bool = False
    one_draw_a_turn: bool = True
    known_by_size: bool = False
    hypotheses: bool = False
    mulligans: tuple[Rule, ...] = ()


def rule_from(switches: dict[str, Any]) -> Rule:
    """From the keys of a TOML table."""
    family = switches.pop("family", None)
    if not isinstance(family, str) or family not in _FAMILIES:
        raise InputError('A rule needs the line family = "swap" or family = "redraw".')
    check_keys(f"a {family} rule", switches, [each.name for each in fields(_FAMILIES[family])])
    for key in ("name", "hand") if family == "swap" else ("name",):
        if key not in switches:
            raise InputError(f"A {family} rule needs the key {key!r}.")
    return _FAMILIES[family](**switches)


def _read_game(path: Path) -> CardGame:
    facts = read_toml(path)
    rules = [
        rule_from({"name": name, "game": path.stem, "hand": facts["hand"]} | switches)
        for name, switches in facts.pop("mulligans").items()
    ]
    return CardGame(**facts, mulligans=tuple(rules))


GAMES = {
    path.stem: _read_game(path) for path in sorted(Path(__file__).with_name("games").glob("*.toml"))
}


def find_game(name: object) -> CardGame:
    """Of a rule that names none, the commonest deck and hand."""
    if name is None:
        return CardGame()
    if (spelled := str(name).strip().lower()) not in GAMES:
        raise unknown("game", name, GAMES)
    return GAMES[spelled]


def usual_deck(rule: Rule) -> CardGame:
    """The game whose deck size and copies hold where a user gives none."""
    implied = next(filter(rule.name.startswith, _IMPLIED_BY_NAME), None)
    if rule.game is not None or implied is None:
        return find_game(rule.game)
    warn(
        "game-implied",
        f"The rule {quoted(rule.name)} names no game, so its name was taken to mean the deck of "
        f'{implied}, of {GAMES[implied].deck_size} cards. Give it game = "{implied}" to say so.',
    )
    return GAMES[implied]
