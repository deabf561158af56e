"""The exact law of where each returned card lies, in a deck without duplicates."""

from fractions import Fraction
from functools import lru_cache
from itertools import combinations, permutations
from math import comb, exp, perm

from .._models.mulligans.likelihood.barring import Pattern, log_pattern_chance
from .._models.mulligans.rules import RedrawRule, Rule, SwapRule
from .repeat_law import repeat_law
from .repeats import Scenario

Places = tuple[int, ...]  # for each returned card, its place from the top, or 0 if it is deeper


@lru_cache(maxsize=2**16)
def position_chance(rule: Rule, scenario: Scenario, places: Places) -> float:
    scenario.check_playable(rule)
    returned = range(1, scenario.returned + 1)
    if isinstance(rule, SwapRule):
        card_at = dict(zip(places, returned, strict=True))
        top = tuple(card_at.get(place, 0) for place in range(1, scenario.top + 1))
        library = (scenario.library, *scenario.copies)
        unseen = (None,) * scenario.returned
        return exp(log_pattern_chance(rule, Pattern(library, tuple(returned), unseen, top)))
    return float(_redraw_chance(rule, scenario, {place for place in places if place}))


def _redraw_chance(rule: RedrawRule, scenario: Scenario, taken: set[int]) -> Fraction:
    """The watched cards are put back in a random order, so only the set of places matters."""
    top, found, watched = scenario.top, len(taken), scenario.returned
    way = rule.bottomed_to if scenario.watch == "bottomed" else rule.rejected_to
    if way == "cut":
        cards, hand = scenario.deck_size, scenario.hand
        chance = Fraction(0)
        for cut in range(cards):
            from_hand = {place for place in range(1, top + 1) if (cut + place - 1) % cards < hand}
            if taken <= from_hand:
                ways = comb(hand - len(from_hand), watched - found)
                chance += Fraction(ways, comb(hand, watched) * cards)
    elif way == "top":
        chance = Fraction(taken == set(range(1, min(watched, top) + 1)))
    else:
        chance = repeat_law(rule, scenario)[found] / comb(top, found)
    return chance / perm(watched, found)


def count_patterns(scenario: Scenario) -> int:
    returned, top = scenario.returned, scenario.top
    return sum(comb(returned, found) * perm(top, found) for found in range(returned + 1))


def all_patterns(scenario: Scenario) -> list[Places]:
    cards, patterns = range(scenario.returned), []
    for found in range(scenario.most_repeats + 1):
        for seen in combinations(cards, found):
            for places in permutations(range(1, scenario.top + 1), found):
                place_of = dict(zip(seen, places, strict=True))
                patterns.append(tuple(place_of.get(card, 0) for card in cards))
    return patterns
