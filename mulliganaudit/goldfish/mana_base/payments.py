"""What some lands can pay of a cost, and the ways in which a deck's lands can fall to pay it.

What they can pay is a state that each further land moves on. A part of the cost is so many of each
coloured symbol, and a set of parts is the bits of one integer. Lands that can pay the same parts
are alike whatever joins them, so few states occur.

The land played on the casting turn must be untapped. A land that is untapped for all that it pays
can take the place of whichever land paid its symbol, so one such land settles the matter. Until
there is one, the state also holds the parts that can be paid with a fetch land played last.

Kinds of land are dealt one at a time: so many copies into the hand, so many into the early draws,
and perhaps one as the casting turn's draw. Deals that agree on what can be paid, and on how many
places are filled, are merged.
"""

from collections.abc import Callable, Collection
from functools import partial
from itertools import product
from math import perm, prod
from typing import NamedTuple

import numpy as np

from ...core.arrays import Floats, Integers, Mask, distinct
from ..engine.format import OutOfReach
from .demand import GENERIC, Demand, LandKind

NO_LANDS, PAID = 0, 1
_MOST_PARTS = 4_096
_MOST_STATES = 20_000
TOO_MANY_WAYS = "Its colours can be paid in too many ways to count."

# What is known of a deal. SEEN counts the kind being dealt, and open kinds follow it.
PAYS, KEPT_PAY, KEPT, HELD, EARLY, LAST, SEEN = range(7)
NO_LAND, USABLE, TOO_LATE = range(3)  # the casting turn's draw
_MOST_DEALS = 3_000_000


class _State(NamedTuple):
    parts: int
    parts_in_time: int  # with a land that is untapped for its symbol played last
    is_ready: bool


class Payments:
    """Numbers the states as they are met."""

    def __init__(self, needs: tuple[int, ...]) -> None:
        if prod(need + 1 for need in needs) > _MOST_PARTS:
            raise OutOfReach(TOO_MANY_WAYS)
        parts = list(product(*(range(need + 1) for need in needs)))
        self._whole = 1 << (len(parts) - 1)
        self._steps = [prod(need + 1 for need in needs[at + 1 :]) for at in range(len(needs))]
        self._lacking = [
            sum(1 << bit for bit, part in enumerate(parts) if part[symbol] < need)
            for symbol, need in enumerate(needs)
        ]
        self._of_size = [
            sum(1 << bit for bit, part in enumerate(parts) if sum(part) == size)
            for size in range(sum(needs) + 1)
        ]
        self._paid = _State(2 * self._whole - 1, 0, is_ready=True)
        self._numbers = {_State(1, 0, is_ready=False): NO_LANDS, self._paid: PAID}
        self._states = list(self._numbers)
        self._moves: dict[tuple[int, LandKind], tuple[int, bool]] = {}

    def add(self, states: Integers, kind: LandKind) -> tuple[Integers, Integers]:
        """Each state with one more land, and whether that land is worth keeping for it."""
        moves = np.zeros((2, len(self._states)), states.dtype)
        for number in np.flatnonzero(np.bincount(states)).tolist():
            if (number, kind) not in self._moves:
                self._moves[number, kind] = self._move(self._states[number], kind)
            moves[:, number] = self._moves[number, kind]
        return moves[0][states], moves[1][states]

    def _move(self, state: _State, kind: LandKind) -> tuple[int, bool]:
        parts = state.parts | self._one_more(state.parts, kind.pays)
        is_ready, in_time = state.is_ready or kind.is_ready, 0
        if not is_ready:
            in_time = state.parts_in_time | self._one_more(state.parts_in_time, kind.pays)
            in_time |= self._one_more(state.parts, kind.pays_at_once)
            in_time |= state.parts if GENERIC in kind.pays_at_once else 0
        is_paid = self._whole & (parts if is_ready else in_time)
        helps = self._most(parts) > self._most(state.parts) or (
            bool(kind.pays_at_once) and not state.is_ready
        )
        return self._number(self._paid if is_paid else _State(parts, in_time, is_ready)), helps

    def _one_more(self, parts: int, symbols: frozenset[int]) -> int:
        grown = 0
        for symbol in symbols - {GENERIC}:
            grown |= (parts & self._lacking[symbol]) << self._steps[symbol]
        return grown

    def _most(self, parts: int) -> int:
        return max(size for size, of_size in enumerate(self._of_size) if parts & of_size)

    def _number(self, state: _State) -> int:
        if state not in self._numbers:
            if len(self._states) == _MOST_STATES:
                raise OutOfReach(TOO_MANY_WAYS)
            self._numbers[state] = len(self._states)
            self._states.append(state)
        return self._numbers[state]


class Places(NamedTuple):
    """The most lands in the hand, the early draws and the last one, and the most that are kept."""

    held: int
    early: int
    last: int
    kept: int = 0


class LandDeals(NamedTuple):
    """facts: by fact and deal. ways: to choose the lands, in no order within a group of places."""

    facts: Integers
    ways: Floats

    def where(self, chosen: Mask) -> "LandDeals":
        return LandDeals(np.compress(chosen, self.facts, axis=1), self.ways[chosen])

    def merged(self) -> "LandDeals":
        first, which = distinct(self.facts)
        return LandDeals(
            self.facts.take(first, axis=1), np.bincount(which, self.ways).astype(float)
        )


def paying_deals(
    demand: Demand, places: Places, open_kinds: Collection[LandKind] = ()
) -> LandDeals:
    """The copies of an open kind are left unsaid: its deals record how many of it they show."""
    payments = Payments(demand.needs)
    deals = LandDeals(np.zeros((SEEN + 1 + len(open_kinds), 1), np.int32), np.ones(1))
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


def _dealt(
    deals: LandDeals, payments: Payments, kind: LandKind, copies: int, places: Places
) -> LandDeals:
    steps = (
        (HELD, places.held, partial(_hold, payments, kind, places.kept)),
        (EARLY, places.early, partial(_draw, payments, kind)),
        (LAST, places.last, partial(_draw_last, payments, kind)),
    )
    for group, room, add in steps:
        deals = _with_any_number(deals, group, room, copies, add)
    return deals


def _with_any_number(
    deals: LandDeals, group: int, room: int, copies: int, add: Callable[[Integers], None]
) -> LandDeals:
    """Every number of copies that fits in this group of places."""
    options = [deals]
    for number in range(1, min(room, copies) + 1):
        facts, ways = deals.where((deals.facts[group] < room) & (deals.facts[SEEN] < copies))
        facts[SEEN] += 1
        add(facts)
        is_settled = facts[PAYS] == PAID  # so that what was kept no longer tells deals apart
        facts[KEPT_PAY, is_settled], facts[KEPT, is_settled] = NO_LANDS, 0
        options.append(deals := LandDeals(facts, ways / number))
        if sum(len(option.ways) for option in options) > _MOST_DEALS:
            raise OutOfReach(TOO_MANY_WAYS)
    return LandDeals(*map(np.hstack, zip(*options, strict=True)))


def _hold(payments: Payments, kind: LandKind, most_kept: int, facts: Integers) -> None:
    """A land that does not help may be kept too, but then only its number matters."""
    facts[HELD] += 1
    kept_pay, helps = payments.add(facts[KEPT_PAY], kind)
    is_kept = (helps > 0) & (facts[KEPT] < most_kept)
    facts[KEPT] += is_kept
    facts[KEPT_PAY, is_kept] = kept_pay[is_kept]
    facts[KEPT_PAY, facts[KEPT] == most_kept] = NO_LANDS
    facts[PAYS, is_kept] = payments.add(facts[PAYS, is_kept], kind)[0]


def _draw(payments: Payments, kind: LandKind, facts: Integers) -> None:
    facts[EARLY] += 1
    facts[PAYS] = payments.add(facts[PAYS], kind)[0]


def _draw_last(payments: Payments, kind: LandKind, facts: Integers) -> None:
    facts[LAST] = USABLE if kind.pays_at_once else TOO_LATE
    facts[PAYS] = payments.add(facts[PAYS], kind.drawn_last)[0]
