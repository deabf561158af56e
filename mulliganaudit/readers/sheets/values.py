"""What cells hold: lists of cards, and whether a column's first cells could be those of a role.

Most of them decide, so that a typo is reported by its line and does not cost the column its role.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from ...core.deck import Deck
from ...limits import MAX_DECK_SIZE
from ...models.catalog import LONDON
from ...models.statistics.observed import LAND, SPELL
from ..cells import as_label, chance_or_none, is_empty, number_or_none, plain_name, span_or_none
from ..options import ReadOptions

_SPELLS = ("s", "n", "nl", "spell", "nonland", "non-land", "non land", "other")
_KINDS = dict.fromkeys(("l", "land"), LAND) | dict.fromkeys(_SPELLS, SPELL)
_LETTERS = re.compile(r"[LSN]+", re.IGNORECASE)
_COPIES = re.compile(r"([0-9]{1,2}) ?[xX\u00d7]? ?(.+)|(.+?) ?(?:[xX\u00d7] ?|\()([0-9]{1,2})\)?")
_LONGEST_NAME = 8  # in pieces, as its commas or spaces cut it
Cells = Sequence[Any]

NOT_LOGGED = ("rejected", "mulligan", "mulliganed", "mull", "mulled", "hidden", "m", "x")
MOST_IN_HAND = 15  # a longer list of cards is a shuffle


def kind_of(name: str) -> str | None:
    """``LAND`` or ``SPELL``, for a letter or a word that stands for one."""
    return _KINDS.get(name.casefold())


def is_card(name: str, deck: Deck | None) -> bool:
    return bool(kind_of(name)) or plain_name(name) in _names(deck)


def cards_in(cell: object, deck: Deck | None) -> list[str]:
    """A name may hold a separator itself, so pieces are joined again where the deck knows them."""
    text = as_label(cell.replace("\n", ";") if isinstance(cell, str) else cell).strip(" ,;.")
    if is_empty(text) or is_card(text, deck):
        return [] if is_empty(text) else [text]
    if _LETTERS.fullmatch(letters := re.sub(r"[ ,;/-]", "", text)) and " NL" not in text.upper():
        return list(letters)
    mark = next((mark for mark in (";", ",", " / ", " + ", "/") if mark in text), " ")
    pieces = text.split(mark, 2 * MAX_DECK_SIZE)
    cards = _joined(pieces, mark, deck)
    return cards if mark != " " or all(is_card(card, deck) for card in cards) else [text]


def _joined(pieces: Sequence[str], mark: str, deck: Deck | None) -> list[str]:
    cards: list[str] = []
    while pieces:
        for taken in range(min(len(pieces), _LONGEST_NAME), 0, -1):
            copies = _copies(mark.join(pieces[:taken]).strip(), deck)
            if taken == 1 or (copies and is_card(copies[0], deck)):
                break
        cards, pieces = cards + copies, pieces[taken:]
    return cards


def _copies(text: str, deck: Deck | None) -> list[str]:
    """Of ``2 Forest``, ``Forest x2`` or ``3L``."""
    if not is_card(text, deck) and (found := _COPIES.fullmatch(text)):
        name, copies = found[2] or found[3], int(found[1] or found[4])
        for spelling in (name, name[:-1] if name[-1] in "sS" else name):
            if is_card(spelling, deck):
                return [spelling] * copies
    return [text] * bool(text)


@lru_cache(maxsize=64)
def _names(deck: Deck | None) -> frozenset[str]:
    return frozenset(map(plain_name, deck.counts)) if deck else frozenset()


def _most(cells: Cells, fits: Callable[[Any], Any], share: float = 0.5) -> bool:
    try:
        times = list(Counter(cells).items())
    except TypeError:  # a DataFrame's lists of cards
        times = [(cell, 1) for cell in cells]
    return sum(count for cell, count in times if fits(cell)) >= share * len(cells)


def numbers(cells: Cells) -> list[int]:
    return [number for number in map(number_or_none, cells) if number is not None]


def small(cells: Cells, options: ReadOptions) -> bool:
    return 2 * len(numbers(cells)) >= len(cells)


def anything(cells: Cells, options: ReadOptions) -> bool:
    """The other columns decide."""
    return True


def counts(cells: Cells, options: ReadOptions) -> bool:
    is_grouped = re.compile(r"[0-9]+[.,][0-9]{3}").fullmatch  # to be refused as ambiguous
    whole = _most(cells, lambda cell: number_or_none(cell) is not None or is_grouped(str(cell)))
    is_switch = set(found := numbers(cells)) == {0, 1}
    return whole and not (numbers_rows(found) or is_switch)


def amounts(cells: Cells, options: ReadOptions) -> bool:
    """Under a heading such as Number, those that only rise are the games' own."""
    found = numbers(cells)
    return counts(cells, options) and (len(found) < 2 or found != sorted(set(found)))


def hits(cells: Cells, options: ReadOptions) -> bool:
    return _most(cells, lambda cell: span_or_none(cell) or as_label(cell).casefold() in NOT_LOGGED)


def within_hand(cells: Cells, options: ReadOptions) -> bool:
    hand = options.flags.get("hand") or LONDON.hand
    return hits(cells, options) and _most(numbers(cells), lambda number: number <= hand, 0.95)


def says_lands(cells: Cells, options: ReadOptions) -> bool:
    """Such as "2 lands", which needs no heading."""
    return bool(cells) and _most(
        cells, lambda cell: "land" in str(cell).lower() and span_or_none(cell)
    )


def sizes(cells: Cells, options: ReadOptions) -> bool:
    """Hands that are numbered within a match run 1, 2, 1..., and their lands vary as much."""
    found = numbers(cells)
    ordinal = len(set(found)) > 1 and found[0] == 1 and 2 in found
    ordinal |= min(found, default=3) < 3 and len(set(found)) > 2 and max(found) <= LONDON.hand
    return small(cells, options) and not (numbers_rows(found) or ordinal)


def counts_cards(cells: Cells, options: ReadOptions) -> bool:
    """Zeros and ones say who was on the draw."""
    return small(cells, options) and max(numbers(cells), default=0) > 1


def chances(cells: Cells, options: ReadOptions) -> bool:
    return _most(cells, chance_or_none)


def _is_list(cell: object) -> bool:
    if not isinstance(cell, str):
        return hasattr(cell, "__len__")
    return "|" in cell or cell.lstrip().startswith("[")


def decks(cells: Cells, options: ReadOptions) -> bool:
    return _most(cells, _is_list)


def cards(cells: Cells, options: ReadOptions, fewest: int = 1, most: int = 1_000) -> bool:
    def fits(cell: Any) -> bool:
        if _is_list(cell):
            return True
        names = cards_in(cell, options.deck)
        known = _most(names, lambda name: is_card(name, options.deck))
        return fewest <= len(names) <= most and (known or (len(names) > 3 and _is_named(names)))

    return _most(cells, fits)


def hands(cells: Cells, options: ReadOptions) -> bool:
    return cards(cells, options, 1 if options.deck else 2, MOST_IN_HAND)


def single_cards(cells: Cells, options: ReadOptions) -> bool:
    if options.deck and _most(cells, lambda cell: is_card(as_label(cell), options.deck)):
        return True
    return _is_named(cells) or set(map(as_label, cells)) <= {"0", "1"}


def _is_named(cells: Cells) -> bool:
    return _most(cells, lambda cell: number_or_none(cell) is None)


def orders(cells: Cells, options: ReadOptions) -> bool:
    contents = [tuple(sorted(order_in(cell))) for cell in cells]
    alike = contents and len(contents[0]) > 1 and _most(contents, contents[0].__eq__, 0.6)
    return bool(alike) and len(set(map(as_label, cells))) > 1


def order_in(cell: object) -> list[str]:
    """Such as ``2 1 3``, ``[2, 1, 3]``, ``B-A-C`` or ``213``."""
    names = [name for name in re.split(r"[\s,;|>\-\[\]()'\"]+", as_label(cell)) if name]
    return list(names[0]) if len(names) == 1 else names


def numbers_rows(numbers: Any) -> bool:
    """They run 1, 2, 3..., or at length up or down from anywhere, with a few rows deleted."""
    if len(numbers) < 5:
        return False
    steps = np.diff(numbers)
    steady = max(np.mean(steps == 1), np.mean(steps == -1))
    return bool(steady >= 0.8 if len(numbers) >= 10 else numbers[0] == 1 and (steps == 1).all())


def run_as_tally(cells: Cells) -> bool:
    """Each value stands once: in order from 0 or 1, or else in more rows than chance would give."""
    found = [span[0] for span in map(span_or_none, cells) if span]
    if len(found) < 3 or len(set(found)) < len(found):
        return False
    in_order = list(range(min(found), min(found) + len(found)))
    return len(found) > 4 or (min(found) <= (len(found) > 3) and in_order in (found, found[::-1]))
