"""What a deal holds when its marked cards are guaranteed.

Every guarantee changes only how many marked cards are dealt. Given that number, the marked cards
and the others are each a fair sample, and the library is uniform.
"""

from fractions import Fraction
from functools import lru_cache

import numpy as np

from ...core.arrays import Floats, Integers, distinct
from ...errors import InputError
from .hypergeometric import hits_law
from .rules import Guarantee, Rule


def check_deal(guarantee: Guarantee, cards: int, marked: int, dealt: int) -> None:
    """Refuse a deck that cannot keep the guarantee."""
    can = range(max(0, dealt - (cards - marked)), min(marked, dealt) + 1)
    if isinstance(guarantee, tuple):
        kept = all(hits in can for hits in guarantee)
    else:
        needs = {"none": can, "all": [marked], "without": [0], "mixed": range(1, dealt)}
        kept = any(hits in can for hits in needs.get(guarantee, range(1, dealt + 1)))
    if not kept:
        raise InputError(
            f"No deal of {dealt} from {cards} cards with {marked} marked can keep this rule's "
            "guarantee. The marked cards must be the kind that it is about: check --in-deck or "
            "--lands."
        )


@lru_cache(maxsize=2**12)
def guaranteed_law(
    guarantee: Guarantee, cards: int, marked: int, dealt: int
) -> dict[int, Fraction]:
    """The chance of each possible number of marked cards among those dealt."""
    check_deal(guarantee, cards, marked, dealt)
    law = hits_law(cards, marked, dealt)
    match guarantee:
        case tuple():
            return dict.fromkeys(guarantee, Fraction(1, len(guarantee)))
        case "all" | "without":
            return {marked if guarantee == "all" else 0: Fraction(1)}
        case "first":
            return {1 + hits: p for hits, p in hits_law(cards - 1, marked - 1, dealt - 1).items()}
        case "replace":
            law[1] = law.get(1, Fraction(0)) + law.pop(0, 0)
        case "redeal" | "forced" | "mixed":
            rejected = law.pop(0, 0) + (law.pop(dealt, 0) if guarantee == "mixed" else 0)
            law = {hits: chance / (1 - rejected) for hits, chance in law.items()}
    return {hits: chance for hits, chance in law.items() if chance}


def weights(
    guarantee: Guarantee, cards: Integers, marked: Integers, dealt: Integers, hits: Integers
) -> Floats:
    """For each deal, how many times likelier it is under the guarantee than with none."""
    firsts, cell = distinct(columns := np.array([cards, marked, dealt, hits]))
    ratios = []
    for *deal, found in columns.T[firsts].tolist():
        chance = guaranteed_law(guarantee, *deal).get(found, 0)
        ratios.append(chance and chance / hits_law(*deal)[found])
    return np.array(ratios, float)[cell]


def not_named(rule: Rule) -> str:
    return (
        f"Under {rule.name} the deal depends on which cards are the {rule.marked}. Name them "
        "with --lands FILE, or as each game's lands."
    )
