"""The cards and rules of a curve format, and what a deck can expect under them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...core.arrays import Floats
from ..engine.decks import Counts
from ..engine.multisets import Hands

HAND = 7
MOST_BOTTOMED = 3  # a hand of four is always kept
DEAREST = 8
DEAREST_SOURCE = 4
MOST_MANA = 3  # from one source


@dataclass(frozen=True)
class CardKind:
    """A land, a source of mana or a drop. A format has at most one drop of each cost.

    mana: what a source gives on each turn.
    tapped: a land or a source gives nothing on the turn that it is played.
    early: on turns 3 and 4, a source and a drop that use all the mana go before a dearer drop.
    worth: what a drop scores on each turn in play.
    """

    name: str
    cost: int = 0
    land: bool = False
    mana: int = 0
    tapped: bool = False
    early: bool = False
    worth: float = 0.0

    @property
    def is_drop(self) -> bool:
        return not (self.land or self.mana)

    @property
    def is_fast(self) -> bool:
        """It gives more at once than it costs, as Sol Ring does."""
        return not self.tapped and self.mana > self.cost

    @property
    def is_ramp(self) -> bool:
        return self.mana > 0 and not self.is_fast


def drop(cost: int) -> CardKind:
    return CardKind(f"{cost}-drop", cost, worth=float(cost))


def source(name: str, cost: int, mana: int, tapped: bool) -> CardKind:
    """One that takes more from this turn than it gives to the next is not worth a dearer drop."""
    return CardKind(name, cost, mana=mana, tapped=tapped, early=cost - mana * (not tapped) <= mana)


@dataclass(frozen=True, kw_only=True)
class CurveModel:
    """All that the polynomials depend on.

    listed: the kinds of card whose counts make a deck. One is an untapped land.
    always: a kind of which every deck has one besides, if any.
    deck_size: the cards shuffled, with that one and without the commanders.
    commanders: their costs.
    pairs: two drops that use all the mana go before one that does not.
    seats: whether there is a draw on turn 1, for each of the equally likely seats.
    """

    listed: tuple[CardKind, ...]
    always: CardKind | None = None
    deck_size: int
    commanders: tuple[int, ...] = ()
    pairs: bool = False
    free_mulligans: int = 0
    seats: tuple[bool, ...] = (False, True)
    turns: int = 7

    @property
    def kinds(self) -> tuple[CardKind, ...]:
        return (*self.listed, self.always) if self.always else self.listed

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(kind.name for kind in self.kinds)

    @property
    def land(self) -> int:
        """The untapped land's place among the kinds."""
        return self.where(lambda kind: kind.land and not kind.tapped)[0]

    @property
    def bottomed(self) -> tuple[int, ...]:
        """The cards to put on the bottom, by the number of mulligans taken."""
        return (0,) * self.free_mulligans + tuple(range(MOST_BOTTOMED + 1))

    @property
    def turns_in_play(self) -> Floats:
        """By the turn on which a drop is cast: how many turns it scores."""
        return np.arange(self.turns, 0.0, -1)

    def whole_deck(self, deck: Counts) -> NDArray[np.int64]:
        return np.array((*deck, 1) if self.always else deck, np.int64)

    def most_seen(self, cards: int) -> NDArray[np.int64]:
        """The most copies of each kind among so many cards of any deck."""
        return self.whole_deck((cards,) * len(self.listed))

    def where(self, is_wanted: Callable[[CardKind], object]) -> list[int]:
        """The places of such kinds: the dearest first, and tapped before untapped."""
        places = [card for card, kind in enumerate(self.kinds) if is_wanted(kind)]
        return sorted(places, key=lambda at: (-self.kinds[at].cost, not self.kinds[at].tapped))

    def held(self, hands: Hands, is_wanted: Callable[[CardKind], object]) -> Hands:
        """Such cards in each hand."""
        return hands[..., self.where(is_wanted)].sum(axis=-1, dtype=np.int8)

    def sources(self, hands: Hands) -> tuple[Hands, Hands, Hands]:
        """The lands, the fast rocks and the ramp in each hand."""
        return (
            self.held(hands, lambda kind: kind.land),
            self.held(hands, lambda kind: kind.is_fast),
            self.held(hands, lambda kind: kind.is_ramp),
        )


@dataclass(frozen=True)
class Expectation:
    """The mean worth of the drops cast on each turn, and the chance of each number of mulligans."""

    spent: Floats
    mulligans: Floats

    @property
    def value(self) -> float:
        """Compounded mana: the worth in play, summed over the turns."""
        return float(self.spent.cumsum().sum())
