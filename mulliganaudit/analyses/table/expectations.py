"""Each model's law of a count."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from ...core.law import Law
from ...models.model import Model
from ..own_models.precision import Simulation, simulated_games

_ENOUGH_GAMES = 250_000  # for a standard error under 0.001


@dataclass(frozen=True)
class Expectations:
    """bottomed: the same for bottomed cards, where the models differ in those too."""

    models: Sequence[Model]
    repeats: Any  # or any other count
    laws: Mapping[str, Law]
    games: int
    simulate: int | None
    seed: int
    bottomed: "Expectations | None" = None

    @classmethod
    def of(
        cls,
        models: Sequence[Model],
        repeats: Any,
        games: int,
        simulate: int | None,
        seed: int,
        time_limit: float,
    ) -> "Expectations":
        if simulate is None:
            simulation = Simulation.of(models, [repeats], seed, time_limit)
            simulation.until({repeats: 1}, _too_few)
            models = simulation.models
        laws = {model.name: model.law(repeats, simulate=simulate, rng=seed) for model in models}
        return cls(models, repeats, laws, games, simulate, seed)

    @property
    def is_exact(self) -> bool:
        return all(law.exact for law in self.laws.values())

    def lookalikes(self) -> Iterator[tuple[Model, Model]]:
        tables = [] if self.simulate else [each.laws for each in (self, self.bottomed) if each]
        for one, other in combinations(self.models, 2):
            pairs = [(t[one.name]._fractions, t[other.name]._fractions) for t in tables]
            if pairs and all(mine and mine == theirs for mine, theirs in pairs):
                yield one, other


def _too_few(models: Sequence[Model]) -> list[int]:
    return [at for at, model in enumerate(models) if simulated_games(model) < _ENOUGH_GAMES]
