"""What one test found, and the names of the tests."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, StrEnum, auto
from typing import Any

import numpy as np

from ...core.arrays import Floats
from ...evidence.alternatives import SIZES, any_other
from ...evidence.factors import Evidence
from ...evidence.histogram import Histogram


class Stage(StrEnum):
    HAND = "hand"
    MULLIGAN = "mulligan"
    DRAWS = "draws"


class Test(StrEnum):
    """Each value is the test's name in reports and in JSON."""

    __test__ = False  # tells pytest that this is no test case

    HAND = "marked cards in the hand"
    LIKELY_LANDS = "likely lands in the hand"
    LIST_START = "start of the list in the hand"
    LIST_END = "end of the list in the hand"
    ONE_CARD = "each card in the hand"
    KEPT_HANDS = "kept hands"
    CARDS_SEEN = "marked cards among those seen"
    CLUMPED = "pairs of copies"
    LAST_HAND = "hands given the last one"
    SHARED_SEED = "two decks from one seed"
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
    DRAWN_CARD = "each card in the draws"
    NEXT_CARDS = "each card after the hand"
    DRAWN_COPIES = "copies in the draws"
    LANDS_THROUGHOUT = "lands in the hand and the draws"
    LATER_HANDS = "hands after a mulligan"
    MULLIGAN = "mistakes in the mulligan"
    REPEATS = "cards that come back"
    PLACES = "places of returned cards"
    LISTED = "listed outcomes"
    IMPOSSIBLE = "impossible rows"


class Sign(Enum):
    """The kinds of departure from fair. Each has its sentence in ``words/effects.py``."""

    COUNT = auto()
    AVERAGE = auto()
    SHARE = auto()
    KEPT = auto()
    CARD_IN_HAND = auto()
    CARD_IN_DRAWS = auto()
    ANY_ORDER = auto()
    THROUGHOUT = auto()
    LAST_HAND = auto()
    SHARED_SEED = auto()
    PLACE = auto()
    LISTED = auto()
    IMPOSSIBLE = auto()
    MISTAKE = auto()
    SAME_DEALS = auto()
    CARD_IN_PLACE = auto()
    FOLLOWER = auto()
    LIST_DRIFT = auto()
    ONE_PICK = auto()
    LOW_PICKS = auto()
    CARRIED_OVER = auto()
    DRIFT_FROM_LAST = auto()
    PREDICTED = auto()


@dataclass(frozen=True)
class Departure:
    """The plainest thing that a test saw in all its games: a share or an average, against fair.

    about: what was counted, and whatever else its sentence needs.
    suspect: the fault that it points to by itself, if any.
    """

    sign: Sign
    seen: float = 0.0
    fair: float = 0.0
    about: Mapping[str, Any] = field(default_factory=dict)
    suspect: str | None = None


@dataclass(frozen=True, eq=False)
class Finding(Evidence):
    """Its logs are against fair, [group, size of effect].

    weight: the groups whose battery it is in. That depends on their kinds of rows, never on their
        cards, and a test that has had no data yet still takes its share.
    ran: the groups in which it had data.
    """

    ran: Any = False
    departure: Departure | None = None

    @property
    def log_factor(self) -> float:
        """Where there is one group."""
        return float(self.log.sum())

    @property
    def suspect(self) -> str | None:
        return self.departure.suspect if self.departure else None

    def suspecting(self, suspect: str | None) -> "Finding":
        return replace(self, departure=self.departure and replace(self.departure, suspect=suspect))


def found(test: str, logs: Floats | float, departure: Departure, ran: Any = True) -> Finding:
    logs = np.atleast_2d(logs) + np.zeros(len(SIZES))
    return Finding(test, logs, ran=ran, departure=departure)


def no_data(test: str, groups: int = 1) -> Finding:
    return Finding(test, np.zeros((groups, len(SIZES))))


def strongest(findings: Iterable[Finding]) -> Finding:
    return max(findings, key=lambda finding: finding.log_factor)


def any_of(test: str, views: Sequence[Finding]) -> Finding:
    """One test made of several views of the same games."""
    return _led(Finding.average(test, views))


def all_of(parts: Sequence[Finding]) -> Finding:
    """One test on separate games, such as those of different decks."""
    return _led(Finding.product(parts[0].name, parts))


def _led(whole: Finding) -> Finding:
    lead = strongest([part for part in whole.parts if part.departure] or whole.parts)
    ran = np.any(np.broadcast_arrays(*(part.ran for part in whole.parts)), axis=0)
    return replace(whole, ran=ran, departure=lead.departure)


def of_counts(test: str, histogram: Histogram, sign: Sign, what: Any) -> Finding:
    """The test of a count against its exact law."""
    (seen, fair), (level, spread) = histogram.means(), histogram.moments()[:, 0]
    about = {"what": what, "spread": spread * (abs(spread) > 2 * abs(level))}
    about["faint"] = sign is Sign.SHARE and abs(level) * histogram.games.sum() ** 0.5 < 3
    departure = Departure(sign, seen, fair, about)
    if sign in (Sign.COUNT, Sign.PLACE):
        shares, fair_shares = histogram.shares()
        count = int(np.argmax(np.abs(shares - fair_shares)))
        # A smoother narrows the counts and leaves their mean; a bias by position moves the mean.
        suspect = "hand-smoothing" if about["spread"] * histogram.games.sum() ** 0.5 < -3 else None
        about |= {"count": count, "mean": seen, "fair_mean": fair}
        about["deeper"] = count == len(shares) - 1
        departure = Departure(sign, shares[count], fair_shares[count], about, suspect)
    return found(test, any_other(histogram), departure, histogram.events.trials.any(axis=1))
