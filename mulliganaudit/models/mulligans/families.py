"""All that the commands need to know of a rule's family, so that none has to ask which it is."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar, Literal, NamedTuple

import numpy as np

from ...core.arrays import Integers, Mask
from ...core.records import Records, size_of
from ...errors import InputError, whole_number
from .rules import Guarantee, RedrawRule, Rule, SwapRule


class FreshDeal(NamedTuple):
    """Cards that a mulligan ``dealt`` in some ``games``, uniformly from a ``pool`` [game, name]."""

    games: Mask
    pool: Integers
    dealt: Integers
    sent_back: Mask


class Mulligan(ABC):
    """limit: the option that limits it, and the name of that limit in results."""

    rule: Rule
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

    @abstractmethod
    def fresh_deals(self, records: Records) -> Iterator[FreshDeal]:
        """The later hands or the replacements, as far as the rule makes them uniform."""

    @property
    @abstractmethod
    def later_guarantee(self) -> Guarantee:
        """On the later hands or the replacements. ``rule.guarantee`` is on the first hand."""

    @property
    def has_guarantee(self) -> bool:
        return (self.rule.guarantee, self.later_guarantee) != ("none", "none")

    @property
    def is_offered(self) -> bool:
        """Whether the player may choose to take one at all."""
        return True

    @property
    def has_repeats(self) -> bool:
        """Whether cards come back by a law that does not ask which cards are marked."""
        return self.is_offered and self.later_guarantee == "none"

    @property
    def leaves_no_trace(self) -> bool:
        """Whether a hand kept after one mulligan looks like a first hand."""
        return False

    def owed(self, hands: int) -> int:
        """The cards that go on the bottom after so many hands."""
        return 0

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
        # One at a time, a replacement may be returned again.
        possible = max(rule.hand, (rule.max_return or 0) * rule.one_at_a_time)
        if max_return is None:
            max_return = possible if rule.max_return is None else min(rule.max_return, possible)
        return 0 if mulligans == 0 else whole_number("max_return", max_return, 0, possible)

    def mistakes(self) -> dict[str, dict]:
        found = {
            "shuffled-before": {"returned_to": "shuffle", "put_back": "before-draw"},
            "shuffled-after": {"returned_to": "shuffle", "put_back": "at-end"},
            "on-bottom": {"returned_to": "bottom", "put_back": "before-draw"},
        }
        if self.later_guarantee != "none":  # the cards that it sets aside end in a shuffle
            del found["on-bottom"]
        return found

    def out_of_library(self, records: Records) -> tuple[Mask, Integers]:
        rule, returned = self.rule, size_of(records.returned)
        # Random places are as good as a shuffle unless skipped cards were left lying on top.
        leaves_no_run = rule.bars == "nothing" or rule.skipped == "aside"
        scattered = rule.returned_to == "random" and leaves_no_run
        mixed_in = rule.put_back == "at-end" and (rule.returned_to == "shuffle" or scattered)
        replaced = size_of(records.replacements) == returned
        held = records.held(records.hand(0)) + records.held(records.replacements)
        if rule.returned_to == "bottom" and rule.bars == "nothing" and not rule.final_shuffle:
            # As after London's mulligan, what lies above the bottomed cards is untouched.
            lasts = size_of(records.hand(0)) + returned <= records.deck_size
            return replaced & lasts, held
        reshuffled = (rule.final_shuffle or mixed_in) & replaced
        return reshuffled | (returned == 0), np.maximum(held - records.held(records.returned), 0)

    def fresh_deals(self, records: Records) -> Iterator[FreshDeal]:
        rule, first = self.rule, np.s_[:, : 1 if self.rule.one_at_a_time else None]
        returned, dealt = records.returned[first], records.replacements[first]
        pool, sent_back = records.copies - records.held(records.hand(0)), records.held(returned)
        if rule.bars == "name":
            pool *= sent_back == 0
        elif (rule.bars, rule.put_back) == ("nothing", "before-draw"):
            pool += sent_back * (rule.returned_to != "bottom")
        cards = size_of(dealt)
        whole = (cards == size_of(returned)) & (cards > 0) & (cards <= pool.sum(axis=1))
        yield FreshDeal(whole, pool[whole], dealt[whole], sent_back[whole] > 0)

    @property
    def later_guarantee(self) -> Guarantee:
        return "without" if self.rule.guarantee == "without" else "none"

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
        possible = possible if rule.max_mulligans is None else min(possible, rule.max_mulligans)
        mulligans = min(usual, possible) if mulligans is None else mulligans
        return whole_number(f"Under {rule.name}, mulligans", mulligans, 0, possible)

    def mistakes(self) -> dict[str, dict]:
        if not self.is_offered:
            return {}
        found = {"no-shuffle": {"rejected_to": "bottom"}, "one-cut": {"rejected_to": "cut"}}
        found = {} if self.has_guarantee else found
        if self.bottoms_to:
            found["bottomed-shuffled"] = {"bottomed_to": "shuffle"}
            found["bottomed-on-top"] = {"bottomed_to": "top"}
        return found

    def out_of_library(self, records: Records) -> tuple[Mask, Integers]:
        plain = self._deals_afresh and self.rule.bottomed_to == "bottom" and not self.rule.scry
        return plain | (records.hands == 1), records.held(records.hand(records.hands - 1))

    def fresh_deals(self, records: Records) -> Iterator[FreshDeal]:
        for offered in range(1, records.hands.max(initial=0) * self._deals_afresh):
            some = records.take(games := records.hands > offered)
            rejected = some.held(some.hand(offered - 1)) > 0
            yield FreshDeal(games, some.copies, some.hand(offered), rejected)

    @property
    def later_guarantee(self) -> Guarantee:
        return self.rule.redraw_holds or self.rule.guarantee

    @property
    def is_offered(self) -> bool:
        return self.rule.max_mulligans != 0

    @property
    def _deals_afresh(self) -> bool:
        return self.rule.rejected_to == "shuffle"

    @property
    def leaves_no_trace(self) -> bool:
        return self.is_offered and self.rule.cards_kept(1) == self.rule.hand

    def owed(self, hands: int) -> int:
        return self.rule.cards_dealt(hands - 1) - self.rule.cards_kept(hands - 1)

    @property
    def bottoms_to(self) -> str | None:
        return self.rule.bottomed_to if self.rule.penalty == "bottom" else None


def mulligan_of(rule: Rule) -> Mulligan:
    return Swapping(rule) if isinstance(rule, SwapRule) else Redrawing(rule)
