"""The chance to see some cards when the hand has a guarantee, and no mulligan is taken."""

from collections.abc import Sequence
from math import comb

import numpy as np

from ...errors import InputError
from ...models.mulligans.guarantees import guaranteed_law
from ...models.mulligans.hypergeometric import hits_law, joint_law
from ...models.mulligans.rules import Rule
from .setting import AskedDeck
from .wants import LANDS, Want


def guaranteed_chance(rule: Rule, asked: AskedDeck, wants: Sequence[Want], seen: int) -> float:
    """Given how many of the cards seen are marked, those and the others are each a fair sample."""
    size = asked.size(rule.hand)
    if not rule.hand <= seen <= size:
        raise InputError(f"Under {rule.name}, look at {rule.hand} to {size} cards, not {seen}.")
    marked = asked.lands()
    inside = [_marked_copies(rule, want, marked, asked) for want in wants]
    outside = [want.copies - own for want, own in zip(wants, inside, strict=True)]
    rest = marked.copies - sum(inside), size - marked.copies - sum(outside)
    if min(rest) < 0:
        raise InputError(f"The wanted cards overlap the {rule.marked}. Name each card once.")

    by_marked = np.zeros(seen + 1)
    for held, chance in guaranteed_law(rule.guarantee, size, marked.copies, rule.hand).items():
        drawn = hits_law(size - rule.hand, marked.copies - held, seen - rule.hand)
        for more, share in drawn.items():
            by_marked[held + more] += chance * share
    for hits, chance in hits_law(size, marked.copies, seen).items():
        by_marked[hits] /= chance
    deals, ways = joint_law([*inside, rest[0], *outside, rest[1]], seen)
    own, others = np.split(deals, 2, axis=1)
    found = [np.isin(own[:, at] + others[:, at], want.allowed) for at, want in enumerate(wants)]
    chances = (ways / comb(size, seen)).astype(float) * by_marked[own.sum(axis=1)]
    return min(float(chances[np.all(found, axis=0)].sum()), 1.0)


def check_named(rule: Rule, asked: AskedDeck) -> None:
    if not (asked.tells_lands or (asked.decklist and asked.decklist.lands)):
        raise _unnamed(rule)


def _marked_copies(rule: Rule, want: Want, marked: Want, asked: AskedDeck) -> int:
    if want.label == LANDS:
        return want.copies
    if not (want.names and marked.names and asked.cards):
        raise _unnamed(rule)
    return sum(asked.cards.counts[name] for name in want.names & marked.names)


def _unnamed(rule: Rule) -> InputError:
    return InputError(
        f"Under {rule.name} the chance depends on the deck's {rule.marked}, and on whether the "
        "wanted cards are among them. Give --deck FILE, name them with --lands FILE, and --want "
        "cards by name. To count only them, give --land-count N with --at-least or --exactly."
    )
