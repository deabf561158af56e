from collections import Counter
from dataclasses import astuple, replace
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mulliganaudit import InputError, Positions, Repeats, model
from mulliganaudit.models.catalog import RULES
from mulliganaudit.models.mulligans.families import mulligan_of
from mulliganaudit.models.statistics.repeat_laws.exact import repeat_law
from mulliganaudit.models.statistics.repeat_laws.simulated import simulate_repeats
from tests.mulligans import brute_force

GWENT = Repeats(26, 10, 3, 3, (0, 0, 0))


@st.composite
def small_scenarios(draw, most_copies=2):
    copies = draw(st.lists(st.integers(0, most_copies), min_size=1, max_size=3))
    while sum(copies) + len(copies) > 5:
        copies.pop()
    library = min(5, sum(copies) + len(copies) + draw(st.integers(0, 2)))
    return Repeats(library + 3, 3, len(copies), draw(st.integers(1, library)), tuple(copies))


def final_libraries(rule, scenario):
    returned = "abc"[: scenario.returned]
    library = "".join(name * n for name, n in zip(returned, scenario.copies, strict=True))
    library = tuple(library.ljust(scenario._library, "x"))
    if hasattr(rule, "bars"):
        return [(order, p) for (_, order), p in brute_force.swap(rule, library, returned).items()]
    bottomed = scenario.watch == "bottomed"
    pile = returned if bottomed else returned.ljust(scenario.hand, "x")
    way = rule.bottomed_to if bottomed else rule.rejected_to
    law = brute_force.then(brute_force.orders(library), lambda o: brute_force.put(o, pile, way))
    return law.items()


@st.composite
def studies(draw, most_copies=2):
    rule = draw(st.one_of(brute_force.swap_rules, brute_force.swap_rules, brute_force.redraw_rules))
    scenario = draw(small_scenarios(most_copies))
    if getattr(rule, "penalty", None) == "bottom" and draw(st.booleans()):
        scenario = replace(scenario, watch="bottomed")
    return rule, scenario


@settings(max_examples=100)
@given(studies())
def test_repeat_law_equals_brute_force(study):
    rule, scenario = study
    expected = [Fraction(0)] * (scenario._most_repeats + 1)
    for order, chance in final_libraries(rule, scenario):
        expected[sum(card != "x" for card in order[: scenario.top])] += chance
    assert list(repeat_law(rule, scenario)) == expected


@settings(max_examples=100)
@given(studies(most_copies=0))
def test_position_law_equals_brute_force(study):
    rule, scenario = study
    expected = Counter()
    for order, chance in final_libraries(rule, scenario):
        top = "".join(order[: scenario.top])
        expected[tuple(top.find(card) + 1 for card in "abc"[: scenario.returned])] += chance
    positions = Positions(*astuple(scenario))
    law, patterns = model(rule).law(positions), positions.outcomes
    assert len(patterns) == positions._outcome_count and set(expected) <= set(patterns)
    for places in patterns:
        assert law.pmf(places) == pytest.approx(float(expected[places]))


def assert_simulation_agrees(rule, scenario, games):
    exact = np.array(repeat_law(rule, scenario), float)
    tally = simulate_repeats(rule, scenario, games, seed=1)
    assert np.all(np.abs(tally - games * exact) <= 5 * np.sqrt(games * exact * (1 - exact)) + 1e-6)


@settings(max_examples=150)
@given(studies())
def test_simulator_agrees_with_the_exact_law_for_any_switches(study):
    assert_simulation_agrees(*study, games=20_000)


@pytest.mark.parametrize("name", [n for n, rule in RULES.items() if mulligan_of(rule).has_repeats])
def test_simulator_agrees_with_the_exact_law_at_full_size(name):
    assert_simulation_agrees(RULES[name], Repeats._usual(RULES[name], copies=(2, 1, 0)), 200_000)


def test_a_seed_gives_one_result_on_any_number_of_threads():
    one, three = (simulate_repeats(RULES["gwent-m1"], GWENT, 300_000, 7, n) for n in (1, 3))
    assert one.tolist() == three.tolist()
    assert one.tolist() != simulate_repeats(RULES["gwent-m1"], GWENT, 300_000, 8).tolist()


@pytest.mark.parametrize("library", ["aabxy", "bcxyz", "aaxyz"])
def test_m3_equals_a_full_shuffle(library):
    """The whole order of the library has the same law, not only the number of repeats."""
    m3 = brute_force.swap(RULES["gwent-m3"], tuple(library), "ab")
    shuffled = replace(RULES["gwent-m2"], final_shuffle=True)
    assert m3 == brute_force.swap(shuffled, tuple(library), "ab")
    assert m3 != brute_force.swap(RULES["gwent-m2"], tuple(library), "ab")
    large = Repeats(40, 10, 4, 6, (3, 2, 0, 1))
    assert repeat_law(RULES["gwent-m3"], large) == repeat_law(shuffled, large)


@pytest.mark.parametrize(
    ("name", "ways"),
    [
        ("gwent-m1", (1716, 2340, 793, 64)),
        ("gwent-m1b", (1716, 1872, 481, 27)),
        ("gwent-m2", (286, 234, 39, 1)),
        ("gwent-m3", (286, 234, 39, 1)),
    ],
)
def test_gwent_singleton_reference(name, ways):
    assert repeat_law(RULES[name], GWENT) == tuple(Fraction(n, sum(ways)) for n in ways)


@pytest.mark.parametrize(
    ("name", "copies", "top", "expected"),
    [
        ("gwent-m1", (2,), 1, [0.65, 0.35]),
        ("gwent-m2", (2,), 1, [0.693333333, 0.306666667]),
        ("gwent-m3", (2,), 1, [0.8, 0.2]),
        ("gwent-m1", (2, 1, 0), 3, [0.067994505, 0.300663204, 0.399231628, 0.232110663]),
        ("gwent-m2", (2, 1, 0), 3, [0.102016665, 0.365028378, 0.378311798, 0.154643159]),
        ("gwent-m3", (2, 1, 0), 3, [0.190701606, 0.476246830, 0.290786137, 0.042265427]),
    ],
)
def test_gwent_duplicates_reference(name, copies, top, expected):
    law = repeat_law(RULES[name], Repeats(25, 10, len(copies), top, copies))
    assert [round(float(chance), 9) for chance in law] == expected


def test_london_reference():
    law = repeat_law(RULES["london"], Repeats._usual(RULES["london"]))
    assert [round(float(p), 6) for p in law[:4]] == [0.399120, 0.416104, 0.156039, 0.026537]


def test_a_library_that_may_run_out_is_refused():
    with pytest.raises(InputError, match="run out of replacements"):
        repeat_law(RULES["gwent-m1"], Repeats(14, 10, 2, 1, (2, 1)))
