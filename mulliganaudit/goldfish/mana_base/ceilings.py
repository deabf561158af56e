"""A ceiling on a spell's chance, for every split of the basic lands at once.

If bottoming never cost the spell a colour, its chance would be a polynomial in the counts of the
basics. For most spells it never does, and the ceiling is the chance itself.
"""

from collections import Counter
from dataclasses import replace
from functools import cache, partial

import numpy as np

from ...core.arrays import Floats, Integers, distinct, totals
from ...core.cards import Cost, Land
from .demand import Demand, Kind, ManaBase
from .exact import ceiling_terms
from .spells import Spell
from .table import TableRules


def with_split(lands: Counter[Land], basics: list[Land], split: Integers) -> Counter[Land]:
    return Counter({**lands, **dict(zip(basics, split.tolist(), strict=True))})


def ceilings_of(
    spell: Spell,
    lands: Counter[Land],
    basics: list[Land],
    splits: Integers,
    size: int,
    rules: TableRules,
) -> Floats:
    """One polynomial serves all the splits in which the fetch lands can pay the same."""
    if spell.cost.mana == 0:
        return np.ones(len(splits))
    ceilings = np.zeros(len(splits))
    terms_of = cache(partial(ceiling_terms, size=size, rules=rules))
    firsts, cases = distinct(np.minimum(splits, _copies_that_matter(spell.cost, lands, basics)).T)
    for case, first in enumerate(firsts):
        alike = splits[cases == case]
        used = {basic: counts for basic, counts in zip(basics, alike.T, strict=True) if any(counts)}
        example = {
            **dict.fromkeys(used, 0),
            **spell.lands(with_split(lands, basics, splits[first])),
        }
        demand, kind_of = ManaBase(example).demand(spell.cost)
        if demand.mana > demand.lands:
            continue
        copies = dict(zip(demand.kinds, demand.copies, strict=True))
        varying: dict[Kind, Integers] = {}
        for basic, counts in used.items():
            kind = kind_of[basic]
            varying[kind] = varying.get(kind, copies[kind]) + counts - example[basic]
        kinds = tuple(kind for kind in demand.kinds if kind in varying)
        terms = terms_of(_gathered(demand, kinds), open_kinds=kinds)
        ceilings[cases == case] = _evaluated(*terms, np.array([varying[kind] for kind in kinds]))
    return ceilings


def _copies_that_matter(cost: Cost, lands: Counter[Land], basics: list[Land]) -> list[int]:
    """Beyond so many copies of each basic, a fetch land can pay nothing more."""
    fetches = [land.fetch for land in lands if land.fetch]
    return [
        max(1, sum(bool(symbol & basic.makes) for symbol in cost.symbols))
        if any(fetch.finds(basic) for fetch in fetches)
        else 0
        for basic in basics
    ]


def _gathered(demand: Demand, kinds: tuple[Kind, ...]) -> Demand:
    """The same demand whatever the split: all copies of these kinds go to the first."""
    copies = dict(zip(demand.kinds, demand.copies, strict=True))
    copies |= dict.fromkeys(kinds, 0) | {kinds[0]: sum(copies[kind] for kind in kinds)}
    return replace(demand, copies=tuple(copies.values()))


def _evaluated(degrees: Integers, coefficients: Floats, copies: Integers) -> Floats:
    """A polynomial in falling powers at many points. Both arrays go by kind first.

    One kind is put in at a time. ``partial_sums`` goes by the degrees of the kinds still to come,
    and by the copies of those already in, so it stays far smaller than terms times points.
    """
    points = copies.shape[1]
    if not len(coefficients):
        return np.zeros(points)
    degrees = np.vstack([degrees, np.zeros_like(degrees[0])])
    firsts, term = distinct(degrees)
    degrees, partial_sums = degrees[:, firsts], totals(term, len(firsts), coefficients[:, None])
    start_of = np.zeros(points, np.int64)
    for counts in copies:
        examples, longer_start_of = distinct([start_of, counts])
        firsts, rest = distinct(degrees[1:])
        steps = counts[examples] - np.arange(degrees[0].max())[:, None]
        falling = np.cumprod(np.vstack([np.ones(len(examples)), steps]), axis=0)
        sums = np.zeros((len(firsts), len(examples)))
        for degree, powers in enumerate(falling):
            has_it = degrees[0] == degree
            sums[rest[has_it]] += partial_sums[has_it][:, start_of[examples]] * powers
        degrees, partial_sums, start_of = degrees[1:, firsts], sums, longer_start_of
    return partial_sums[0, start_of]
