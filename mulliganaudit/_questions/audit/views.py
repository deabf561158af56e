"""The names under which an audit counts, beside those of its tests."""

from enum import Enum, auto
from typing import NamedTuple

from ..._core.arrays import Floats
from ..._core.tally import Counts
from ..._evidence.histogram import Histogram
from ..._models.catalog import FULL_SHUFFLE
from ..._statistics.hand_count import HandCount, dealt


class View(Enum):
    GAMES = auto()
    CARDS = auto()  # by place in the list: the copies of each name, those dealt, those expected
    DECKS = auto()  # of hands whose cards are known; None for those past the first few hundred
    MARKING = auto()
    KEPT = auto()  # first hands from sources that hide the rejected ones
    UNJUDGED = auto()  # kept hands from sources that do not say how many hands were rejected
    RECORDS = auto()
    RECORDS_WITH_FIRST_HANDS = auto()
    RECORDS_WITH_REJECTED_HANDS = auto()
    MULLIGANS = auto()  # those that could be scored
    CAME_BACK = auto()  # rejected cards, or their copies, in the next hand


class Marking(Enum):
    """What the declared set of cards is."""

    LANDS = auto()
    LIST_START = auto()
    GUESSED_LANDS = auto()
    AS_GIVEN = auto()


class Draw(Enum):
    """What a draw may be."""

    LAND = auto()
    LIST_START = auto()
    STREAK = auto()
    RICH = auto()
    COPY = auto()
    SENT_BACK = auto()


class Mistake(NamedTuple):
    name: str


def against_fair(counts: Counts) -> Histogram:
    """Of marked cards among some that were dealt."""
    return Histogram.of(counts, _fair_logs)


def _fair_logs(count: HandCount) -> Floats:
    return FULL_SHUFFLE._exact(dealt(count))._logs
