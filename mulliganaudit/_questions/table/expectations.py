"""Each model's law of repeats."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

from ..._core.law import Law
from ..._models.model import Model
from ..._statistics.repeats import Repeats


@dataclass(frozen=True)
class Expectations:
    """bottomed: the same for bottomed cards, where the models differ in those too."""

    models: Sequence[Model]
    repeats: Repeats
    laws: Mapping[str, Law]
    games: int
    simulate: int | None
    seed: int
    bottomed: "Expectations | None" = None

    @classmethod
    def of(
        cls, models: Sequence[Model], repeats: Repeats, games: int, simulate: int | None, seed: int
    ) -> "Expectations":
        laws = {model.name: model.law(repeats, simulate=simulate, rng=seed) for model in models}
        return cls(models, repeats, laws, games, simulate, seed)

    def lookalikes(self) -> Iterator[tuple[Model, Model]]:
        tables = [] if self.simulate else [each.laws for each in (self, self.bottomed) if each]
        for one, other in combinations(self.models, 2):
            if tables and all(t[one.name]._fractions == t[other.name]._fractions for t in tables):
                yield one, other
