"""What one test found, and the names of the tests."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np

from ..._evidence.alternatives import SIZES, Floats
from ..._evidence.log_scale import log_mean


class Test(StrEnum):
    """Each value is the test's name in reports and in JSON."""

    __test__ = False  # tells pytest that this is no test case

    HAND = "marked cards in the hand"
    LIKELY_LANDS = "likely lands in the hand"
    LIST_START = "start of the list in the hand"
    LIST_END = "end of the list in the hand"
    ONE_CARD = "each card in the hand"
    KEPT_HANDS = "kept hands"
    POSITIONS = "card by position"
    LIST_DRIFT = "decklist position"
    IN_PLACE = "cards left in place"
    NEIGHBOURS = "neighbours"
    FOLLOWERS = "card after card"
    RUNS = "ascending runs"
    CLUMPS = "clumps of marked cards"
    RISING = "rising sequences"
    CYCLES = "cycles"
    PARITY = "parity"
    PICKS = "random picks"
    REPEATED = "repeated deals"
    SUCCESSION = "successive games"
    DRAWS = "draws given the hand"
    LATER_HANDS = "hands after a mulligan"
    MULLIGAN = "mistakes in the mulligan"
    REPEATS = "cards that come back"


@dataclass(frozen=True, eq=False)
class Finding:
    """factors: the log Bayes factor against fair, for each size of effect.
    effect: the plainest departure that the test saw, in a player's words; empty with no data.
    suspect: the fault that the departure points to by itself, if any.
    """

    test: Test
    factors: Floats = field(default_factory=lambda: np.zeros(len(SIZES)))
    effect: str = ""
    suspect: str | None = None

    @property
    def log_factor(self) -> float:
        return float(log_mean(self.factors))


def strongest(findings: Iterable[Finding]) -> Finding:
    return max(findings, key=lambda finding: finding.log_factor)


def any_of(test: Test, findings: list[Finding]) -> Finding:
    """One test made of several views of the same games, whose factors are averaged."""
    lead = strongest([finding for finding in findings if finding.effect] or findings)
    factors = log_mean(np.stack([finding.factors for finding in findings], axis=-1))
    return Finding(test, factors, lead.effect, lead.suspect)


def all_of(findings: list[Finding]) -> Finding:
    """One test on separate games, such as those of different decks, whose factors multiply."""
    lead = strongest(findings)
    factors = np.sum([finding.factors for finding in findings], axis=0)
    return Finding(lead.test, factors, lead.effect, lead.suspect)


def shares(seen: float, fair: float) -> tuple[str, str]:
    """Two shares as percentages, with enough digits to tell them apart."""
    digits = 1 if abs(seen - fair) >= 0.005 else 2
    return f"{seen:.{digits}%}", f"{fair:.{digits}%}"
