"""How a command was asked to read: its arguments, checked and put in one form."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypedDict

from ..errors import InputError, quoted, whole_number
from ..limits import MAX_DECK_SIZE
from ..models.catalog import RuleLike, find_rule
from .cells import as_label, as_small_numbers, column_name
from .decklist import DeckLike, read_decklist
from .lands import LandsLike, read_lands
from .options import ReadLog, ReadOptions
from .sheets.candidates import check_roles
from .sources import several

_SIZE_FLAGS = ("deck_size", "hand", "returned", "top", "in_deck")


class Reading(TypedDict, total=False):
    """The keywords of every public function that reads games.

    deck: the decklist of games that list none, in the order that whole shuffles start from.
    lands: the names of the lands, or of the cards that a guarantee is about: one a line, or
        17lands' cards.csv.
    column: the heading of the column for a role, such as hits=Lands or count=Games. In Python, a
        mapping.
    where: keep the rows with these values, such as mode=ranked. In Python, a mapping.
    deck_size: the cards before the opening hand is drawn.
    in_deck: the marked cards, such as lands, in the deck.
    hand: the cards in the opening hand.
    returned: the cards sent back.
    top: the cards looked at after the mulligan.
    copies: each returned card's further copies in the library, in the order of return.
    watch: under a redraw rule, "returned" counts the rejected cards that come back in the next
        hand, and "bottomed" the bottomed cards that come back in the draws.
    kept_only: rejected hands were not logged.
    """

    deck: DeckLike | None
    lands: LandsLike | None
    column: Mapping[str, Any] | None
    where: Mapping[str, Any] | None
    deck_size: int | None
    in_deck: int | None
    hand: int | None
    returned: int | None
    top: int | None
    copies: Sequence[int] | None
    watch: str | None
    kept_only: bool


def read_options(
    *,
    rule: RuleLike | None = None,
    deck: DeckLike | None = None,
    lands: LandsLike | None = None,
    where: Mapping[str, Any] | None = None,
    labels: str | Iterable[str] | None = (),
    column: Mapping[str, str] | None = None,
    whole_games: bool = False,
    skip_impossible: bool = False,
    **flags: Any,
) -> ReadOptions:
    flags = {name: value for name, value in flags.items() if value is not None}
    if not flags.get("kept_only"):  # a switch that is off says nothing
        flags.pop("kept_only", None)
    for name in flags.keys() & _SIZE_FLAGS:
        flags[name] = whole_number(f"--{name.replace('_', '-')}", flags[name], 0, MAX_DECK_SIZE)
    if "copies" in flags:
        flags["copies"] = as_small_numbers(",".join(map(str, several(flags["copies"]))) or ())
    if where is not None and not isinstance(where, Mapping):
        raise InputError(f'where is a mapping such as {{"mode": "ranked"}}, not {quoted(where)}.')
    deck_log, game = ReadLog(), None if rule is None else find_rule(rule).game
    listed = None if deck is None else read_decklist(deck, deck_log, flags.get("deck_size"), game)
    return ReadOptions(
        flags=flags,
        rule=ReadOptions.rule if rule is None else find_rule(rule),
        deck=listed.deck if listed else None,
        deck_lands=listed.lands if listed else None,
        lands=None if lands is None else read_lands(lands),
        columns=_columns(column or {}),
        lands_file=Path(lands).resolve() if isinstance(lands, str | os.PathLike) else None,
        where={
            column_name(name): tuple(map(as_label, several(values)))
            for name, values in (where or {}).items()
        },
        labels=None if labels is None else tuple(dict.fromkeys(map(column_name, several(labels)))),
        whole_games=whole_games,
        skip_impossible=skip_impossible,
        deck_log=deck_log,
    )


def _columns(column: Mapping[str, Any]) -> dict[str, str]:
    if not isinstance(column, Mapping):
        raise InputError(f'column is a mapping such as {{"hits": "Lands"}}, not {quoted(column)}.')
    chosen = {column_name(role): several(headings) for role, headings in column.items()}
    check_roles(chosen)
    headings = [column_name(heading) for each in chosen.values() for heading in each]
    if len(set(headings)) != len(chosen) or len(headings) != len(chosen):
        raise InputError("--column gives each role one column, and each column one role.")
    return {role: as_label(heading) for role, (heading,) in chosen.items()}
