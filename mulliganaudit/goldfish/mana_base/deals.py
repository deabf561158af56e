"""The ways in which a deck's lands can fall so that they pay a cost.

Kinds of land are dealt one at a time: so many copies into the hand, so many into the early draws,
and perhaps one as the casting turn's draw. Deals that agree on what can be paid, and on how many
places are filled, are merged.
"""

from collections.abc import Callable, Collection
from functools import partial
from math import perm
from typing import NamedTuple

import numpy as np

from ...core.arrays import Floats, Integers, Mask, distinct
from ..format import OutOfReach
from .demand import Demand, Kind
from .payments import NO_LANDS, PAID, TOO_MANY_WAYS, Payments

# What is known of a deal. SEEN counts the kind being dealt, and open kinds follow it.
PAYS, KEPT_PAY, KEPT, HELD, EARLY, LAST, SEEN = range(7)
NO_LAND, USABLE, TOO_LATE = range(3)  # the casting turn's draw
_MOST_DEALS = 3_000_000


class Places(NamedTuple):
    """The most lands in the hand, the early draws and the last one, and the most that are kept."""

    held: int
    early: int
    last: int
    kept: int = 0


class Deals(NamedTuple):
    """facts: by fact and deal. ways: to choose the lands, in no order within a group of places."""

    facts: Integers
    ways: Floats

    def where(self, chosen: Mask) -> "Deals":
        return Deals(np.compress(chosen, self.facts, axis=1), self.ways[chosen])

    def merged(self) -> "Deals":
        first, which = distinct(self.facts)
        return Deals(self.facts.take(first, axis=1), np.bincount(which, self.ways).astype(float))


def paying_deals(demand: Demand, places: Places, open_kinds: Collection[Kind] = ()) -> Deals:
    """The copies of an open kind are left unsaid: its deals record how many of it they show."""
    payments = Payments(demand.needs)
    deals = Deals(np.zeros((SEEN + 1 + len(open_kinds), 1), np.int32), np.ones(1))
    for kind, copies in zip(demand.kinds, demand.copies, strict=True):
        if kind not in open_kinds:
            deals = _dealt(deals, payments, kind, copies, places)
            orders = np.array([perm(copies, seen) for seen in range(sum(places) + 1)], float)
            deals.ways[:] *= orders[deals.facts[SEEN]]
            deals.facts[SEEN] = 0
            deals = deals.merged()
    for fact, kind in enumerate(open_kinds, SEEN + 1):
        deals = _dealt(deals, payments, kind, sum(places), places)
        deals.facts[fact], deals.facts[SEEN] = deals.facts[SEEN], 0
        deals = deals.merged()
    return deals.where(deals.facts[PAYS] == PAID)


def _dealt(deals: Deals, payments: Payments, kind: Kind, copies: int, places: Places) -> Deals:
    steps = (
        (HELD, places.held, partial(_hold, payments, kind, places.kept)),
        (EARLY, places.early, partial(_draw, payments, kind)),
        (LAST, places.last, partial(_draw_last, payments, kind)),
    )
    for group, room, add in steps:
        deals = _with_any_number(deals, group, room, copies, add)
    return deals


def _with_any_number(
    deals: Deals, group: int, room: int, copies: int, add: Callable[[Integers], None]
) -> Deals:
    """Every number of copies that fits in this group of places."""
    options = [deals]
    for number in range(1, min(room, copies) + 1):
        facts, ways = deals.where((deals.facts[group] < room) & (deals.facts[SEEN] < copies))
        facts[SEEN] += 1
        add(facts)
        is_settled = facts[PAYS] == PAID  # so that what was kept no longer tells deals apart
        facts[KEPT_PAY, is_settled], facts[KEPT, is_settled] = NO_LANDS, 0
        options.append(deals := Deals(facts, ways / number))
        if sum(len(option.ways) for option in options) > _MOST_DEALS:
            raise OutOfReach(TOO_MANY_WAYS)
    return Deals(*map(np.hstack, zip(*options, strict=True)))


def _hold(payments: Payments, kind: Kind, most_kept: int, facts: Integers) -> None:
    """A land that does not help may be kept too, but then only its number matters."""
    facts[HELD] += 1
    kept_pay, helps = payments.add(facts[KEPT_PAY], kind)
    is_kept = (helps > 0) & (facts[KEPT] < most_kept)
    facts[KEPT] += is_kept
    facts[KEPT_PAY, is_kept] = kept_pay[is_kept]
    facts[KEPT_PAY, facts[KEPT] == most_kept] = NO_LANDS
    facts[PAYS, is_kept] = payments.add(facts[PAYS, is_kept], kind)[0]


def _draw(payments: Payments, kind: Kind, facts: Integers) -> None:
    facts[EARLY] += 1
    facts[PAYS] = payments.add(facts[PAYS], kind)[0]


def _draw_last(payments: Payments, kind: Kind, facts: Integers) -> None:
    facts[LAST] = USABLE if kind.pays_at_once else TOO_LATE
    facts[PAYS] = payments.add(facts[PAYS], kind.drawn_last)[0]
