"""Simulated players. Their choices depend on the hand, as real ones do."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from .keeping import LandPolicy

Hand = Sequence[str]


class Player(Protocol):
    def keeps(self, hand: Hand, kept: int, mulligans: int, luck: random.Random) -> bool:
        """Under a redraw rule: whether to keep this hand, cut down to ``kept`` cards."""

    def bottoms(self, hand: Hand, cards: int, luck: random.Random) -> list[int]:
        """The places in the hand of the cards to put on the bottom."""

    def returns(self, hand: Hand, luck: random.Random) -> list[int]:
        """Under a swap rule: the places in the hand of the unwanted cards, worst first."""


@dataclass(frozen=True)
class Tester:
    """Plays to gather evidence: often takes one mulligan, and returns what the rule allows."""

    def keeps(self, hand: Hand, kept: int, mulligans: int, luck: random.Random) -> bool:
        return luck.random() < (0.9 if mulligans else 0.5)

    def bottoms(self, hand: Hand, cards: int, luck: random.Random) -> list[int]:
        return luck.sample(range(len(hand)), cards)

    def returns(self, hand: Hand, luck: random.Random) -> list[int]:
        return luck.sample(range(len(hand)), len(hand))

    def __str__(self) -> str:
        return "at random, reject half of the first hands and a tenth of the rest, or return cards"


@dataclass(frozen=True)
class LandCounter:
    lands: frozenset[str]
    policy: LandPolicy

    def keeps(self, hand: Hand, kept: int, mulligans: int, luck: random.Random) -> bool:
        lands = sum(card in self.lands for card in hand)
        return self.policy.keeps(self.policy.lands_kept(lands, len(hand), kept), mulligans)

    def bottoms(self, hand: Hand, cards: int, luck: random.Random) -> list[int]:
        lands, spells = self._split(hand, luck)
        spare = len(lands) - self.policy.lands_kept(len(lands), len(hand), len(hand) - cards)
        return lands[:spare] + spells[: cards - spare]

    def returns(self, hand: Hand, luck: random.Random) -> list[int]:
        lands, spells = self._split(hand, luck)
        if self.policy.keeps(len(lands), 0):
            return []
        return lands[self.policy.ideal :] + spells[: max(0, self.policy.ideal - len(lands))]

    def _split(self, hand: Hand, luck: random.Random) -> tuple[list[int], list[int]]:
        places = luck.sample(range(len(hand)), len(hand))
        lands = [place for place in places if hand[place] in self.lands]
        return lands, [place for place in places if place not in lands]

    def __str__(self) -> str:
        return str(self.policy)


@dataclass(frozen=True)
class ComboSeeker:
    pieces: frozenset[str]

    def keeps(self, hand: Hand, kept: int, mulligans: int, luck: random.Random) -> bool:
        return self.pieces.issubset(hand)

    def bottoms(self, hand: Hand, cards: int, luck: random.Random) -> list[int]:
        spare = self._spare(hand, luck)
        return [*spare, *(place for place in range(len(hand)) if place not in spare)][:cards]

    def returns(self, hand: Hand, luck: random.Random) -> list[int]:
        return [] if self.pieces.issubset(hand) else self._spare(hand, luck)

    def _spare(self, hand: Hand, luck: random.Random) -> list[int]:
        needed = {hand.index(piece) for piece in self.pieces.intersection(hand)}
        return [place for place in luck.sample(range(len(hand)), len(hand)) if place not in needed]

    def __str__(self) -> str:
        return f"keep one each of {', '.join(sorted(self.pieces))}, and mulligan until all are held"
