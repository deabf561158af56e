"""The legal decks: how many there are, and which lie near a given one."""

from collections.abc import Iterator
from itertools import accumulate, permutations

from .format import Limits
from .ranking import Counts


def completions(limits: Limits) -> list[list[int]]:
    """``[card][places]``: the legal ways to fill so many places with this card and later ones."""
    ways = [[1] + [0] * limits.size]
    for fewest, most in zip(limits.fewest[::-1], limits.most[::-1], strict=True):
        below = [0, *accumulate(ways[-1])]
        ways.append(
            [
                below[max(places - fewest + 1, 0)] - below[max(places - most, 0)]
                for places in range(limits.size + 1)
            ]
        )
    return ways[::-1]


def count_decks(limits: Limits) -> int:
    return completions(limits)[0][limits.size]


def legal_counts(limits: Limits, card: int, places: int) -> range:
    """The counts of a card with which the later cards can fill the rest of so many places."""
    fewest = max(limits.fewest[card], places - sum(limits.most[card + 1 :]))
    most = min(limits.most[card], places - sum(limits.fewest[card + 1 :]))
    return range(fewest, most + 1)


def all_decks(limits: Limits, step: int = 1) -> Iterator[Counts]:
    """Every legal deck, or with a step, those on a grid of that width."""

    def completed(counts: Counts, places: int) -> Iterator[Counts]:
        if len(counts) == len(limits.most):
            yield counts
            return
        for count in legal_counts(limits, len(counts), places)[::step]:
            yield from completed((*counts, count), places - count)

    return completed((), limits.size)


def even_deck(limits: Limits) -> Counts:
    """The legal deck whose counts are as equal as can be."""
    deck = list(limits.fewest)
    for _ in range(limits.size - sum(deck)):
        allowed = (card for card, most in enumerate(limits.most) if deck[card] < most)
        deck[min(allowed, key=deck.__getitem__)] += 1
    return tuple(deck)


def cross(deck: Counts, limits: Limits, copies: int = 1) -> list[Counts]:
    """The legal decks that cut so many copies of one card for as many of another."""
    swapped = (
        tuple(count + copies * ((card == add) - (card == cut)) for card, count in enumerate(deck))
        for cut, add in permutations(range(len(deck)), 2)
    )
    return [other for other in swapped if limits.allow(other)]


def star(deck: Counts, limits: Limits) -> Limits:
    """The limits of the legal decks in which no count differs from this deck's by more than 1."""
    return Limits(
        limits.size,
        tuple(max(count - 1, fewest) for count, fewest in zip(deck, limits.fewest, strict=True)),
        tuple(min(count + 1, most) for count, most in zip(deck, limits.most, strict=True)),
    )
