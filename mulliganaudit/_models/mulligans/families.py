"""All that the commands need to know of a rule's family, so that none has to ask which it is."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from ..._core.arrays import Integers, Mask
from ..._core.records import Records, size_of
from ..._errors import InputError, whole_number
from .rules import RedrawRule, Rule, SwapRule


class Mulligan(ABC):
    """limit: the option that limits it, and the name of that limit in results."""

    limit: ClassVar[Literal["mulligans", "max_return"]]

    @abstractmethod
    def most(self, mulligans: int | None, max_return: int | None, usual: int) -> int:
        """A user's limit, checked. ``usual`` is that on mulligans, where none is given."""

    @abstractmethod
    def mistakes(self) -> dict[str, dict]:
        """The switches that a client may get wrong, by the ending of the mistake's name."""

    @abstractmethod
    def out_of_library(self, records: Records) -> tuple[Mask, Integers]:
        """The games that start with a uniform library, and the cards [game, name] not in it."""

    @property
    def deals_afresh(self) -> bool:
        """Whether each later hand comes from the whole deck, newly shuffled."""
        return False

    @property
    def leaves_no_trace(self) -> bool:
        """Whether a hand kept after one mulligan looks like a first hand."""
        return False

    @property
    def bottoms_to(self) -> str | None:
        """Where the cards that pay for mulligans go, if any do."""
        return None

    @property
    def bars_names(self) -> bool:
        return False

    @property
    def one_at_a_time(self) -> bool | None:
        """Whether single cards are replaced one by one; None if none are."""
        return None


@dataclass(frozen=True)
class Swapping(Mulligan):
    rule: SwapRule
    limit = "max_return"

    def most(self, mulligans: int | None, max_return: int | None, usual: int) -> int:
        rule = self.rule
        if mulligans is not None:
            whole_number(
                f"{rule.name} has one mulligan (see --max-return), so mulligans", mulligans, 0, 1
            )
        if max_return is None:
            max_return = rule.hand if rule.max_return is None else min(rule.max_return, rule.hand)
        return 0 if mulligans == 0 else whole_number("max_return", max_return, 0, rule.hand)

    def mistakes(self) -> dict[str, dict]:
        return {
            "shuffled-before": {"returned_to": "shuffle", "put_back": "before-draw"},
            "shuffled-after": {"returned_to": "shuffle", "put_back": "at-end"},
            "on-bottom": {"returned_to": "bottom", "put_back": "before-draw"},
        }

    def out_of_library(self, records: Records) -> tuple[Mask, Integers]:
        rule, returned = self.rule, size_of(records.returned)
        # Random places are as good as a shuffle unless skipped cards were left lying on top.
        leaves_no_run = rule.bars == "nothing" or rule.skipped == "aside"
        scattered = rule.returned_to == "random" and leaves_no_run
        mixed_in = rule.put_back == "at-end" and (rule.returned_to == "shuffle" or scattered)
        reshuffled = (rule.final_shuffle or mixed_in) & (size_of(records.replacements) == returned)
        held = records.held(records.hand(0)) + records.held(records.replacements)
        return reshuffled | (returned == 0), np.maximum(held - records.held(records.returned), 0)

    @property
    def bars_names(self) -> bool:
        return self.rule.bars == "name"

    @property
    def one_at_a_time(self) -> bool:
        return self.rule.one_at_a_time


@dataclass(frozen=True)
class Redrawing(Mulligan):
    rule: RedrawRule
    limit = "mulligans"

    def most(self, mulligans: int | None, max_return: int | None, usual: int) -> int:
        rule = self.rule
        if max_return is not None:
            raise InputError(
                f"{rule.name} redraws whole hands: give --mulligans, not --max-return."
            )
        possible = 20 if rule.penalty == "none" else rule.hand + rule.free_mulligans
        mulligans = min(usual, possible) if mulligans is None else mulligans
        return whole_number(f"Under {rule.name}, mulligans", mulligans, 0, possible)

    def mistakes(self) -> dict[str, dict]:
        found = {"no-shuffle": {"rejected_to": "bottom"}, "one-cut": {"rejected_to": "cut"}}
        if self.bottoms_to:
            found["bottomed-shuffled"] = {"bottomed_to": "shuffle"}
            found["bottomed-on-top"] = {"bottomed_to": "top"}
        return found

    def out_of_library(self, records: Records) -> tuple[Mask, Integers]:
        plain = self.deals_afresh and self.rule.bottomed_to == "bottom" and not self.rule.scry
        return plain | (records.hands == 1), records.held(records.hand(records.hands - 1))

    @property
    def deals_afresh(self) -> bool:
        return self.rule.rejected_to == "shuffle"

    @property
    def leaves_no_trace(self) -> bool:
        return self.rule.cards_kept(1) == self.rule.hand

    @property
    def bottoms_to(self) -> str | None:
        return self.rule.bottomed_to if self.rule.penalty == "bottom" else None


def mulligan_of(rule: Rule) -> Mulligan:
    return Swapping(rule) if isinstance(rule, SwapRule) else Redrawing(rule)
