"""Branch and bound over all legal decks, fixing one card's count at a time.

A branch holds each polynomial as conditional means: one for each multiset that the top n of the
cards still free can be. Every deck of the branch averages these rows, with its hypergeometric
chances as weights, so no deck beats the best row. The larger n, the closer the rows lie to real
decks, so each branch is raised back to the full degree. This is the Bernstein bound, for drawing
without replacement.

All weights are positive and add up to 1, so rounding errors stay near 1e-13 of the values, far
inside the slack that ``DeckRanking.cutoff`` leaves.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from ...core.arrays import Floats
from ...jit import kernel
from ...models.mulligans.hypergeometric import hits_law
from ...progress import progress
from .decks import TIE, Counts, DeckRanking, Limits, completions, legal_counts
from .multisets import count_up_to, listing, numbers, of_size, orders, with_card

_BATCH_MEANS = 2**23  # branches are made so many numbers at a time, which bounds the memory
# Billions of decks can tie, as all those without lands do. Once so many decks have been valued,
# a branch that can at best tie is excluded too.
_MOST_TIES = 1_000


def branch_and_bound(
    polynomials: Floats,
    degree: int,
    limits: Limits,
    ranking: DeckRanking,
    *,
    order: Sequence[int],
    bound: Callable[[Floats], Floats],
    value: Callable[[Counts], float],
    merge: Callable[[Floats, Sequence[int]], Floats] = lambda means, fixed: means,
) -> None:
    """Offer to the ranking every legal deck that the bound does not exclude.

    polynomials: by polynomial and number, with terms of up to ``degree`` cards.
    order: the cards, in the order in which their counts are fixed.
    bound: from ``means[branch, polynomial, row]``, a value for each branch that no weighted
        average of its rows can beat.
    value: the exact value of a deck.
    merge: may turn one branch's means into fewer polynomials, given the cards that are fixed.
    """
    cards = len(order)
    ordered = Limits(
        limits.size,
        tuple(limits.fewest[card] for card in order),
        tuple(limits.most[card] for card in order),
    )
    decks_below = completions(ordered)
    sign = 1 if ranking.higher_is_better else -1
    valued: list[Counts] = []

    def is_excluded(hope: float) -> bool:
        return hope < sign * ranking.cutoff + (2 * TIE if len(valued) > _MOST_TIES else 0)

    def cover(decks: int) -> None:
        ranking.covered += decks
        advance(decks)

    def explore(means: Floats, fixed: Counts, places: int) -> None:
        level = len(fixed)
        if level == cards - 1:
            counts = dict(zip(order, (*fixed, places), strict=True))
            deck = tuple(counts[card] for card in range(cards))
            ranking.offer(deck, value(deck))
            valued.append(deck)
            cover(1)
            return
        means = merge(means, order[:level])
        legal = legal_counts(ordered, level, places)
        at_once = max(1, _BATCH_MEANS // (len(means) * count_up_to(cards - level - 2, degree)))
        for start in range(0, len(legal), at_once):
            batch = legal[start : start + at_once]
            branches = _fix_first_card(means, cards - level, degree, places, batch)
            hopes = sign * bound(branches)
            waiting = np.argsort(hopes, kind="stable").tolist()
            while waiting and not is_excluded(hopes[waiting[-1]]):
                branch = waiting.pop()
                explore(branches[branch], (*fixed, batch[branch]), places - batch[branch])
            cover(sum(decks_below[level + 1][places - batch[branch]] for branch in waiting))

    seen = listing(cards, degree)[of_size(cards, degree)]
    rows = numbers(seen[:, np.argsort(order)]) - count_up_to(cards, degree - 1)
    root = _full_means(polynomials, cards, degree).take(rows, axis=1)
    with progress("Proving", decks_below[0][limits.size]) as advance:
        explore(root, (), limits.size)


def _full_means(polynomials: Floats, cards: int, degree: int) -> Floats:
    """By polynomial: its mean given each multiset of exactly ``degree`` cards on top."""
    means = polynomials / orders(listing(cards, degree))
    for given, size in product(means, range(degree)):
        _raise_means(given, size, *_raising_tables(cards, degree))
    return means[:, of_size(cards, degree)]


def _fix_first_card(means: Floats, cards: int, degree: int, places: int, counts: range) -> Floats:
    """Means over the other cards, by count of the first card, polynomial and row.

    ``means`` belong to decks of so many ``places``. Where fewer places than ``degree`` are left,
    the rows are the decks themselves, and the spare rows repeat the first.
    """
    starts, added, shares = _raising_tables(cards - 1, degree)
    chances, degrees = _branch_chances(degree, places, counts)
    branches = np.zeros((len(counts), len(means), starts[-1] - starts[-2]))
    _mix_branches(branches, np.ascontiguousarray(means), chances, degrees, starts, added, shares)
    return branches


@lru_cache(maxsize=4096)
def _branch_chances(degree: int, places: int, counts: range) -> tuple[Floats, NDArray[np.int64]]:
    """For each count: the chance that so many cards seen are other cards, and the new degree."""
    seen = min(degree, places)
    laws = [hits_law(places, places - count, seen) for count in counts]
    chances = [[law.get(others, 0) for others in range(seen + 1)] for law in laws]
    return np.array(chances, float), np.array([min(degree, places - count) for count in counts])


@lru_cache(maxsize=16)
def _raising_tables(cards: int, degree: int) -> tuple[NDArray[np.int64], NDArray, Floats]:
    """Where each size starts; each multiset with one more card; that card's share of it."""
    starts = np.array([count_up_to(cards, size) for size in range(-1, degree + 1)])
    counts = listing(cards, degree - 1)
    shares = np.ascontiguousarray((counts.T + 1.0) / (counts.sum(axis=1) + 1))
    return starts, with_card(cards, degree - 1).view(np.uint32), shares


@kernel
def _mix_branches(
    branches: Floats,
    means: Floats,
    chances: Floats,
    degrees: NDArray[np.int64],
    starts: NDArray[np.int64],
    added: NDArray[np.uint32],
    shares: Floats,
) -> None:
    """Raise the means given each number of other cards seen, and mix them by its chance."""
    given = np.empty(starts[-1])
    for polynomial in range(len(means)):
        for others in range(chances.shape[1]):
            for number in range(starts[others], starts[others + 1]):
                given[number] = means[polynomial, number]
            size = others
            for branch in range(len(degrees) - 1, -1, -1):  # from the lowest degree up
                chance = chances[branch, others]
                if chance == 0:
                    continue
                while size < degrees[branch]:
                    given[starts[size + 1] : starts[size + 2]] = 0.0
                    _raise_means(given, size, starts, added, shares)
                    size += 1
                rows, mixed = given[starts[size] : starts[size + 1]], branches[branch, polynomial]
                for row in range(len(rows)):
                    mixed[row] += chance * rows[row]
        for branch in range(len(degrees)):
            size = degrees[branch]
            for row in range(starts[size + 1] - starts[size], branches.shape[2]):
                branches[branch, polynomial, row] = branches[branch, polynomial, 0]


@kernel
def _raise_means(
    given: Floats, size: int, starts: NDArray[np.int64], added: NDArray[np.uint32], shares: Floats
) -> None:
    """Add to the means given one more card, by averaging over which of the cards came last."""
    for card in range(len(added)):
        for number in range(np.uint64(starts[size]), np.uint64(starts[size + 1])):
            given[added[card, number]] += shares[card, number] * given[number]
