"""Sheets of hands, by their cards or by their lands."""

from dataclasses import replace
from typing import Any

from ....errors import Caution
from ....models.catalog import LONDON
from ...cells import as_label, number_or_none
from ...mulligan_marks import mark_of
from ...records import CARD_KEYS, OPTIONAL_KEYS
from .. import values
from ..cards import cards_in, kind_of
from ..casting import BY_NAME, SETTINGS, Casting, Offer
from ..header import Header, Kind
from ..roles import stem_of
from .counts import with_count
from .wide import of_wide

_BESIDE_CARDS = {*CARD_KEYS, *OPTIONAL_KEYS, "draw_", "deck_size", "in_deck"} - {
    "hands",
    "returned",
}
_BESIDE_HITS = (*SETTINGS["hits"], "spells")
_AFTER_HITS = ("hits_", "lands_drawn", "cards_drawn", "spells_drawn", "draws", "draw_")
_ONE_LIST = Caution(
    "several-decks",
    "The sheet names several decks, and all were taken to have the same size and lands. If they "
    "differ, these figures are wrong: add the columns Cards in deck and Lands in deck.",
)


def of_cards(table: Casting) -> Header | None:
    more = table.renamed("hands", "hand_1") * table.has("hand_2")
    for at, name in enumerate(table.headings):
        cells = table.filled(at)
        if name == "mulligans":
            fits = all(number_or_none(cell) is not None for cell in cells)
        else:  # beside a column of decks, these are the games format itself
            is_key = stem_of(name) in (*CARD_KEYS[1:], "hand_")
            fits = is_key and (table.has("deck") or values.cards(cells, table.options))
        more += [Offer(BY_NAME, at, name)] * (fits and at not in table.chosen)
    more += [offer for offer in table.offers if offer.role == "returned" and offer.rank < BY_NAME]
    for outcome in ("hands", "hand_")[:: 1 if "hands" in table.headings else -1]:
        own = [o for o in more if stem_of(o.role) not in {"hands", "hand_"} - {outcome}]
        if header := table.cast(Kind.GAMES, outcome, _BESIDE_CARDS, own):
            return _with_mulligans(table, header)
    own = [offer for offer in more if stem_of(offer.role) != "hand_"]
    header = table.cast(Kind.GAMES, "card_", _BESIDE_CARDS, own)
    if header and 1 < len(header.outcomes) <= values.MOST_IN_HAND and not table.are_shuffles:
        return _with_mulligans(table, header)
    return None


def in_letters(table: Casting, header: Header) -> bool:
    cells = table.filled(header.roles[header.outcomes[0]])[:20]
    return all(kind_of(card) for cell in cells for card in cards_in(cell, None))


def of_lands(table: Casting) -> Header | None:
    wide = of_wide(table, "lands_", SETTINGS["hits"])
    # Land 1, Land 2... may be the turns on which they came.
    if (
        wide
        and len(wide.outcomes) > 2
        and (wide.outcomes[0] == "lands_0" or _says_lands(table, wide))
    ):
        return wide
    more = table.renamed("hits_1", "hits")
    if (header := table.cast(Kind.COUNTS, "hits", _BESIDE_HITS, more)) is None:
        return _of_cards_seen(table)
    if _says_lands(table, header):
        return None  # a row of the table, and not its header
    longer = table.cast(Kind.LAND_GAMES, "hits", (*_BESIDE_HITS, *_AFTER_HITS), more) or header
    if (
        "hits_2" in longer.roles
        and len(table.filled(longer.roles["hits_2"])) > 0.7 * len(table.below) > 7
    ):
        return None  # nobody takes so many mulligans: each column is a game of its own
    unused = {"hits_1"} | ({"spells"} if not _fill_the_hand(table, header) else set())
    roles = {role: at for role, at in header.roles.items() if role not in unused}
    header = with_count(table, replace(header, roles=roles))
    has_spells = table.has("spells_drawn") and not any("creature" in h for h in table.headings)
    if not (table.has("lands_drawn") and (table.has("cards_drawn") or has_spells)):
        unused |= {"lands_drawn", "cards_drawn", "spells_drawn"}
    unused.add("count")
    roles = {role: at for role, at in longer.roles.items() if role not in unused}
    goes_on = any(stem_of(role) in _AFTER_HITS and table.filled(at) for role, at in roles.items())
    longer = replace(longer, roles=roles)
    plain = "count" in header.roles or table.options.whole_games  # no cards are made up to store
    if longer.shows_draws and _has_gaps(table, roles["hits"]):
        plain = True  # a record of cards cannot hold a hand that was not logged
    return _with_mulligans(table, longer if goes_on and not plain else header)


def _says_lands(table: Casting, header: Header) -> bool:
    """Whether the first heading reads as "2 lands" does."""
    heading = table.written[header.roles[header.outcomes[0]]]
    return values.says_lands([heading.lower().rpartition("with ")[2]], table.options)


def _fill_the_hand(table: Casting, header: Header) -> bool:
    """Whether the lands and the spells are all its cards, as they are not beside creatures."""
    columns = [header.roles[role] for role in ("hits", "spells") if role in header.roles]
    rows = (row for row in table.below if len(row) > max(columns))
    sizes = [sum(number_or_none(row[at]) or 0 for at in columns) for row in rows]
    return 2 * sizes.count(table.options.flags.get("hand", LONDON.hand)) > len(sizes)


def _has_gaps(table: Casting, column: int) -> bool:
    counted = [number_or_none(row[column]) is not None for row in table.below if column < len(row)]
    return counted != sorted(counted, reverse=True)


def _of_cards_seen(table: Casting) -> Header | None:
    """With no column for the hand, the lands drawn are those among all the cards seen."""
    names = {"lands_drawn": "hits", "cards_drawn": "hand", "spells_drawn": "spells"}
    more = [offer for role, name in names.items() for offer in table.renamed(role, name)]
    header = table.cast(Kind.COUNTS, "hits", ("deck_size", "in_deck"), more)
    if header and (header.roles.keys() & {"hand", "spells"} or "hand" in table.options.flags):
        return _with_mulligans(table, with_count(table, header))
    return None


def _with_mulligans(table: Casting, header: Header) -> Header:
    """With what the headings say of which hands these are."""
    ideas, number = table.said[header.roles[header.outcomes[0]]]
    implied: dict[str, Any] = {"kept_only": True} if "kept" in ideas else {}
    if number and header.outcomes == ("hits",) and ideas & {"card", "top"}:
        implied["hand"] = number
    elif header.outcomes == ("hits",) and "seven" in ideas:
        implied["hand"] = 7
    counted = header.kind is Kind.GAMES and "mulligans" in header.roles
    if counted and len(values.numbers(cells := table.filled(header.roles["mulligans"]))) < len(
        cells
    ):
        header = replace(header, roles={r: c for r, c in header.roles.items() if r != "mulligans"})
    others = (at for at in range(len(table.headings)) if at not in header.roles.values())
    found = {
        at: mark_of(table.headings[at], table.filled(at)) for at in others if at not in table.chosen
    }
    found |= {
        at: mark_of(table.headings[at], table.filled(at)) or role
        for at, role in table.chosen.items()
        if role == "mulligans" and at not in header.roles.values()
    }
    marks = {at: mark for at, mark in found.items() if mark}
    first = ("first" in ideas and header.outcomes[0] != "card_1") or "hits_2" in header.roles
    decks = (table.filled(at) for at, (ideas, _) in enumerate(table.said) if "deck" in ideas)
    several = any(len({as_label(name).casefold() for name in names}) > 1 for names in decks)
    one_list = several and not header.roles.keys() & {"deck", "in_deck"}
    return replace(
        header, marks=marks, implied=implied, first_hands=first, doubts=(_ONE_LIST,) * one_list
    )
