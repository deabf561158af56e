"""Bets on the marked cards among those seen, where their order is lost or their number was chosen.

Each rival is another deck, fairly shuffled. It gives every order of the same cards the same chance,
as the fair deck does. So the likelihood ratio of a sequence depends on its two counts alone, and is
a martingale from card to card: it holds wherever the player chose to stop.
"""

from enum import Enum, auto
from typing import Any

import numpy as np

from ..core.arrays import Floats, totals
from ..core.tally import Counts
from .alternatives import now_and_then
from .dirichlet import log_gamma
from .factors import log_mean

_SHIFTS = (0.05, 0.15)  # of the deck: the cards that become marked, or cease to be
_SHRINKS = (2, 3, 4)  # a smaller deck with the same share evens the count out, as smoothing does


class Rival(Enum):
    MORE = auto()
    FEWER = auto()
    WILDER = auto()
    STEADIER = auto()


RIVALS = [
    *[Rival.MORE, Rival.FEWER] * len(_SHIFTS),
    Rival.WILDER,
    *[Rival.STEADIER] * len(_SHRINKS),
]


def whatever_the_order(counts: Counts, typos: float = 0) -> Floats:
    """[group, rival, size], from counts of ((cards, marked, dealt, ...), hits)."""
    cells = [(*deal[:3], hits) for deal, hits in counts.seen]
    factors = now_and_then(log_ratios(*np.transpose(cells)).T, typos, cap=2)
    by_entry = factors[counts.cell] * counts.games[:, None, None]
    return totals(counts.group, counts.groups, by_entry)


def log_ratios(size: Any, marked: Any, seen: Any, hits: Any) -> Floats:
    """[rival, cell]: how much likelier so many ``hits`` among ``seen`` cards are than is fair."""

    def log_chance(size: Any, marked: Any) -> Floats:
        ways = _log_falling(marked, hits) + _log_falling(size - marked, seen - hits)
        return ways - _log_falling(np.maximum(size, seen), seen)

    rivals = []
    for shift in _SHIFTS:
        step = np.ceil(shift * size)
        more, fewer = (log_chance(size, np.clip(marked + s, 0, size)) for s in (step, -step))
        rivals += [more, fewer]
    rivals.append(log_mean(rivals[-2:], axis=0))  # floods and droughts by turns
    for shrink in _SHRINKS:
        smaller = np.ceil(size / shrink)
        whole, part = np.divmod(marked * smaller / size, 1)
        with np.errstate(divide="ignore"):  # half a marked card is one in half of the games
            down = np.log1p(-part) + log_chance(smaller, whole)
            up = np.log(part) + log_chance(smaller, np.minimum(whole + 1, smaller))
        rivals.append(np.logaddexp(down, up))
    return np.array(rivals) - log_chance(size, marked)


def _log_falling(cards: Any, drawn: Any) -> Floats:
    """Of the ways to draw so many cards in order; -inf if there are too few."""
    ways = log_gamma(cards + 1) - log_gamma(np.maximum(cards - drawn + 1, 1))
    return np.where(drawn <= cards, ways, -np.inf)
