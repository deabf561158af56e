"""What a bet is: one test of bias, with its score and its effect in words."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import log10
from typing import Any, NamedTuple

import numpy as np

from ....core.arrays import Floats
from ....core.tally import Tally
from ....evidence.alternatives import SIZES
from ....evidence.bounds import Events
from ....evidence.factors import log_mean
from ....report.words import factor, percent
from ..chunk import Chunk
from ..coverage import Shows, Stage
from ..settings import Settings


class Effect(NamedTuple):
    """The plainest thing that a bet saw, and the fault that this points to, if any.

    is_sure: no other fault looks like it, so the known ones need not be simulated.
    is_faint: it is worth telling only if nothing else is.
    """

    text: str
    suspect: str | None = None
    is_sure: bool = False
    is_faint: bool = False


@dataclass(frozen=True)
class Finding:
    """logs: Bayes factors against fair, as natural logarithms [group, size of effect].
    describe: works the effect out, for a tally of one group.
    ran: the groups in which the bet had data.
    """

    logs: Floats
    describe: Callable[[], Effect]
    ran: Any = True

    def __post_init__(self) -> None:
        object.__setattr__(self, "logs", np.atleast_2d(self.logs) + np.zeros(len(SIZES)))

    @cached_property
    def log(self) -> float:
        """Where there is one group."""
        return float(log_mean(self.logs).sum())

    @cached_property
    def effect(self) -> Effect:
        return self.describe()


class Bounded(NamedTuple):
    """Chances that ``fair`` must bound. Unless ``jointly``, each event has the whole of alpha."""

    stage: Stage
    events: Events
    jointly: bool = True


@dataclass(eq=False)
class Bet:
    """Its factor must be a martingale under a fair deal, given the stages before its own.

    name: as reports and the JSON give it.
    weights: its share of its stage's average, by the kind of data. Where a group has several
        kinds, the largest holds. A bet that has had no data yet still takes its share.
    is_indirect: any fault that other bets see moves it too, so it counts only with a clear lead.
    """

    name: str
    stage: Stage
    weights: Mapping[Shows, float]
    is_indirect: bool = field(default=False, kw_only=True)

    def count(self, chunk: Chunk, tally: Tally) -> None:
        """Add to the tally whatever ``score`` needs of these games."""

    def score(self, tally: Tally, settings: Settings) -> Finding | None:
        """None where no group has data for it."""
        raise NotImplementedError

    def bounded(self, tally: Tally, settings: Settings) -> list[Bounded]:
        return []

    def parts(self, tally: Tally) -> list[Any]:
        """Of the views that it counted under ``(self.name, part)``."""
        return [view[1] for view in tally.views if type(view) is tuple and view[0] == self.name]


def any_of(views: Sequence[Finding | None]) -> Finding | None:
    """One bet made of several views of the same games. One with no data has a factor of 1."""
    if not (found := [view for view in views if view]):
        return None
    logs = [view.logs if view else np.zeros_like(found[0].logs) for view in views]
    return _led_by(found, log_mean(logs, axis=0))


def all_of(parts: Sequence[Finding]) -> Finding | None:
    """One bet on separate games, such as those of different decks."""
    return _led_by(parts, np.sum([part.logs for part in parts], axis=0)) if parts else None


def _led_by(parts: Sequence[Finding], logs: Floats) -> Finding:
    ran = np.any(np.broadcast_arrays(*(part.ran for part in parts)), axis=0)
    return Finding(logs, lambda: max(parts, key=lambda part: part.log).effect, ran)


def shares(seen: float, fair: float) -> list[str]:
    """With enough digits to tell them apart, and never as 0% or 100% unless they are."""
    digits = 1 if abs(seen - fair) >= 0.005 else 2 if abs(seen - fair) >= 0.0005 else 3
    return [
        f"1 in {factor(-log10(share))}" if 0 < share < 0.001 else percent(share, digits)
        for share in (seen, fair)
    ]


def how_often(seen: float, fair: float) -> str:
    return "{} of the time, where a fair shuffle gives {}.".format(*shares(seen, fair))
