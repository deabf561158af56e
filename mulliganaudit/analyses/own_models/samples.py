"""A file of games that another program simulated."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

import numpy as np

from ...core.arrays import Integers
from ...core.statistic import Observation, Statistic
from ...errors import InputError, warn
from ...models.own.model import Run, Source
from ...models.statistics.hand_count import HandCount
from ...readers.arguments import read_options
from ...readers.sources import gather
from ...readers.tallying import study_of
from .written import Written


@dataclass
class _Tallied(Run):
    counts: Integers


@dataclass(frozen=True, eq=False)
class Sample(Source):
    name: str
    data: Any
    description = "a sample of simulated games, in your setting wherever its columns give none."
    is_endless = False

    def tallies(self, statistics: Collection[Statistic], seed: int) -> Mapping[Statistic, Run]:
        """What its columns leave out is as in the games, where all of those agree."""
        settings = list(map(asdict, statistics))
        flags = {k: v for k, v in settings[0].items() if all(s.get(k) == v for s in settings)}
        flags.pop("copies" if not any(flags.get("copies", ())) else "", None)
        of_hands = all(isinstance(each, HandCount) for each in statistics)
        written = study_of(gather(self.data), read_options(**flags), partial(Written, of_hands))
        for caution in written.log.cautions:
            warn(caution.code, f"In the sample {self.name}: {caution.text}")
        games = written.games
        return {statistic: _Tallied(self._counts(statistic, games)) for statistic in statistics}

    def _counts(self, wanted: Statistic, games: Counter[Observation]) -> Integers:
        found: Counter[Any] = Counter()
        for seen, count in games.items():
            seen = seen if seen.statistic == wanted else seen.statistic._as_count(seen.outcome)
            found[seen.outcome] += count * (seen.statistic == wanted)
        if not found.total():
            held = [f"{s._heading.lower()} with {s}" for s in dict.fromkeys(s for s, _ in games)]
            raise InputError(
                f"The sample {self.name} has no {wanted._heading.lower()} with {wanted}. It holds "
                f"{'; '.join(held[:2]) or 'no game that shows any'}. Simulate the same setting, "
                "and give it in columns such as deck_size."
            )
        return np.array([found[outcome] for outcome in wanted.outcomes])
