"""The lands in the first hands of whole records, where a source may have logged only kept ones."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from ...core.arrays import Integers, Mask
from ...core.marking import Marks
from ...core.records import Records, each_card, size_of
from ...core.statistic import HIDDEN
from ...errors import InputError
from ..catalog import RULES


@dataclass(frozen=True)
class FirstHands:
    """The columns of ``hand_counts``. ``hits`` is HIDDEN for a hand that was not logged."""

    deck_size: Integers
    in_deck: Integers
    hand: Integers
    hits: Integers
    kept_only: Mask

    @classmethod
    def of(cls, records: Records, marks: Marks, usual_hand: Any) -> Self:
        """Where only the kept hand is shown, ``usual_hand`` was dealt."""
        for name in {(game.rules or "").strip().lower() for game in records.games} & set(RULES):
            if RULES[name].guarantee != "none":
                raise InputError(
                    f"The first hands of {name} have a guarantee, and this takes them for the top "
                    "of a shuffle. Use audit or compare for such games."
                )
        first, lands = records.hand(0), marks.likely_lands
        hand, hits = size_of(first), each_card(lands[records.deck], first).sum(axis=1)
        kept_only = np.array([game._lacks_hands for game in records.games])
        if kept_only.any():
            usual = np.minimum(usual_hand, records.deck_size)
            taken = np.array([g.mulligans or 0 for g in records.games])
            rejected = (taken > 0) | (records.hands > 1)
            rejected |= (hand != usual) | (size_of(records.bottomed) > 0)
            rejected |= np.array([game.set_aside for game in records.games])
            hand, hits = (
                np.where(kept_only, usual, hand),
                np.where(kept_only & rejected, HIDDEN, hits),
            )
        return cls(records.deck_size, marks.in_deck(lands)[records.deck], hand, hits, kept_only)

    def columns(self) -> list[Any]:
        return list(vars(self).values())
