"""Telling whole shuffles from other rows, and their cards from an index or a seed beside them."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from ..core.deck import Deck

Cells = Sequence[str]

HOLES = ("null", "undefined", "nil", "NaN")  # what an index past the end leaves
WHOLE = slice(None)
_MARGINS = sorted(((front, back) for front in range(5) for back in range(3)), key=sum)[1:]
_NEARLY_ALL = 0.8


def are_shuffles(rows: Sequence[Cells]) -> bool:
    rows = [row for row in rows if row]
    return len(rows) > 1 and (cards_among(rows, None) != WHOLE or _one_deck(rows) is not None)


def cards_among(rows: Sequence[Cells], deck: Deck | None) -> slice:
    """The cells of each row that are cards. The rest must plainly be something else."""
    width = Counter(map(len, rows)).most_common(1)[0][0] if rows else 0
    rows = [row for row in rows if len(row) == width]
    for front, back in _MARGINS if len(rows) > 1 or deck else ():
        cards = (
            _one_deck([row[front : width - back] for row in rows]) if width > front + back else ()
        )
        if not cards or len(set(cards)) < 2 or (deck and cards != tuple(sorted(deck.cards))):
            continue
        others = (*range(front), *range(width - back, width))
        if all(_holds_no_card([row[at] for row in rows], cards, deck) for at in others):
            return slice(front, -back or None)
    return WHOLE


def cards_under(headings: Cells) -> slice | None:
    """The run of numbered headings, such as card_1 to card_52, if a few others stand beside it."""
    numbered = [at for at, heading in enumerate(headings) if heading[-1:].isdigit()]
    if not numbered or not 0 < len(headings) - len(numbered) < len(numbered):
        return None
    is_run = numbered == list(range(numbered[0], numbered[-1] + 1))
    return slice(numbered[0], numbered[-1] + 1 - len(headings) or None) if is_run else None


def _one_deck(rows: Sequence[Cells]) -> tuple[str, ...] | None:
    """The cards that most rows hold, unless they all stand in one order and are few."""
    cards, alike = Counter(tuple(sorted(row)) for row in rows).most_common(1)[0]
    moves = len(set(map(tuple, rows))) > len({tuple(sorted(row)) for row in rows})
    return cards if alike >= _NEARLY_ALL * len(rows) and (moves or len(cards) > 6) else None


def _holds_no_card(cells: Cells, cards: Cells, deck: Deck | None) -> bool:
    """A card that a shuffler never moves, or doubles, must not be mistaken for a label."""
    if 2 * sum(cell in HOLES for cell in cells) > len(cells):
        return False
    numbers = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 30]
    rising = sum(a < b for a, b in pairwise(numbers))
    if len(numbers) > 1 and rising >= _NEARLY_ALL * (len(cells) - 1):
        return True
    if 2 * sum(cell in cards for cell in cells) > len(cells):
        return False
    among_numbers = all(map(str.isdecimal, cards)) and (
        not numbers or min(numbers) > 2 * len(cards)
    )
    return bool(deck) or among_numbers or len(set(cells)) > max(1, len(cells) // 2)
