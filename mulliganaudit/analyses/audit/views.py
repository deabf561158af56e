"""The names under which an audit counts, beside those of its tests."""

from enum import Enum, auto
from typing import Any, NamedTuple

from ...core.arrays import Floats
from ...core.tally import Counts
from ...evidence.histogram import Histogram
from ...models.catalog import FULL_SHUFFLE
from ...models.statistics.hand_count import dealt


class View(Enum):
    GAMES = auto()
    CARDS = auto()  # by place in the list: the copies of each name, those dealt, those expected
    DECKS = auto()  # of hands whose cards are known; None for those past the first few hundred
    MARKING = auto()
    KEPT = auto()  # first hands from sources that hide the rejected ones
    UNJUDGED = auto()  # kept hands from sources that do not say how many hands were rejected
    NO_SURE_HAND = auto()  # kept hands of which none is sure to be a first hand
    CARDS_SEEN = auto()  # the marked cards among as many as each player chose to see
    WRITTEN = auto()  # hands as they stand in their rows
    BLANK_ROWS = auto()
    LANDS = auto()  # likely lands in the first hands of records
    UNSHUFFLED = auto()  # hands that are one end of their list, and their fair chances
    AFTER_POOR = auto()
    AFTER_RICH = auto()
    NEIGHBOURS = auto()  # successive rows of different decks
    IMPOSSIBLE = auto()
    GUARANTEED = auto()  # games by their rule, where it has a guarantee
    NO_LAW = auto()  # those of them whose first hand has no known law
    RECORDS = auto()
    UNLISTED = auto()  # records with no decklist
    GAMES_WITH_MULLIGANS = auto()
    MULLIGANS = auto()  # those that could be scored
    RULES_GUESSED = auto()
    RULES_UNKNOWN = auto()
    UNPAID = auto()  # mulligans that bottomed nothing, where the rules say that they must
    MISFITS = auto()  # those that the rules do not fit in some other way
    CAME_BACK = auto()  # rejected cards, or their copies, in what the mulligan dealt
    RETURNS = auto()  # cards that were sent back, in each of the first draws
    GAMES_WITH_DRAWS = auto()
    GAMES_DRAWN = auto()  # those whose draws were scored in order
    FIRST_DRAWN = auto()
    BOUNDED_DRAWS = auto()
    ALL_DRAWN = auto()
    DRAWN_LANDS = auto()  # of sorted draws
    NEXT_CARDS = auto()  # those that follow the hand in whole shuffles
    HELD = auto()  # for a player's luck, as are the next two
    LANDS_DRAWN = auto()
    LAND_DROPS = auto()


class Habit(Enum):
    """A way of writing games down, of which the rows show a trace."""

    MULLIGAN_BESIDE_HAND = auto()
    BLANK_HANDS = auto()
    SMALL_HANDS = auto()
    CARDS_SEEN = auto()
    SWAP_AS_HANDS = auto()
    SMALLER_LATER_HANDS = auto()
    MULLIGANS_LEFT_OUT = auto()
    SORTED_DRAWS = auto()
    COUNTED_DRAWS = auto()
    STREAKY_ROWS = auto()
    SORTED_ROWS = auto()


class Marking(Enum):
    """What the declared set of cards is."""

    LANDS = auto()
    LIST_START = auto()
    GUESSED_LANDS = auto()
    LEARNED = auto()  # the lands that earlier games of a log showed
    AS_GIVEN = auto()


class Draw(Enum):
    """What a draw may be."""

    LAND = auto()
    LIST_START = auto()
    STREAK = auto()
    RICH = auto()
    COPY = auto()
    SENT_BACK = auto()
    SECOND_COPY = auto()
    THIRD_COPY = auto()
    TWIN = auto()


class Mistake(NamedTuple):
    name: str


class Place(NamedTuple):
    """Of one of the returned cards."""

    card: int


def against_fair(counts: Counts, typos: float = 0) -> Histogram:
    """Of marked cards among some that were dealt."""
    return Histogram.of(counts, fair_logs, typos)


def fair_logs(count: Any) -> Floats:
    return FULL_SHUFFLE._exact(dealt(count))._logs
