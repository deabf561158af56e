"""The ``table`` function and its result."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, Self

from ...core.arrays import Floats
from ...core.law import Law
from ...errors import whole_number
from ...limits import MAX_COUNT, MAX_SEED
from ...models.catalog import RuleLike
from ...models.statistics.repeats import Repeats
from ...report.document import Document
from ...report.provenance import recorded
from ...report.result import Result
from ..own_models.finding import ModelLike, find_models
from ..own_models.precision import TIME_LIMIT
from ..scenarios import statistic_for
from .expectations import Expectations
from .words import document


@dataclass(frozen=True, repr=False)
class RepeatTable(Result):
    """Each mapping goes from a model's name to values indexed by the count, from 0.

    games: how many games ``expected`` is for.
    method: "exact", or "simulated" if any model is.
    probabilities, expected: the chance of so many repeats, and the games expected to have them.
    standard_errors: of the probabilities; None if all are exact.
    """

    games: int
    method: str
    probabilities: Mapping[str, tuple[float, ...]]
    expected: Mapping[str, tuple[float, ...]]
    standard_errors: Mapping[str, tuple[float, ...]] | None
    _expectations: Expectations

    @classmethod
    def _of(cls, table: Expectations) -> Self:
        def each(values: Callable[[Law], Floats]) -> dict[str, tuple[float, ...]]:
            return {name: tuple(values(law).tolist()) for name, law in table.laws.items()}

        return cls(
            table.games,
            "exact" if table.is_exact else "simulated",
            each(lambda law: law.probabilities),
            each(lambda law: table.games * law.probabilities),
            None if table.is_exact else each(lambda law: law._standard_errors),
            table,
        )

    def _keys(self) -> dict[str, Any]:
        table = self._expectations
        return {
            "games": self.games,
            "method": self.method,
            "scenario": asdict(table.repeats),
            "models": {
                name: {
                    "method": "exact" if law.exact else "simulated",
                    "probabilities": self.probabilities[name],
                    "expected": self.expected[name],
                    "standard_errors": self.standard_errors and self.standard_errors[name],
                    "fractions": law._fractions and list(map(str, law._fractions)),
                }
                for name, law in table.laws.items()
            },
            "bottomed": table.bottomed and self._of(table.bottomed)._keys(),
        }

    def _records(self) -> list[dict[str, Any]]:
        columns = {"probability": self.probabilities, "expected": self.expected}
        if self.standard_errors:
            columns["standard_error"] = self.standard_errors
        return [
            {self._expectations.repeats._column: repeats}
            | {
                f"{name} {what}": values[name][repeats]
                for name in self.probabilities
                for what, values in columns.items()
            }
            for repeats in self._expectations.repeats.outcomes
        ]

    def _document(self) -> Document:
        return document(self._expectations)


@recorded
def table(
    *,
    models: ModelLike | Iterable[ModelLike] | None = None,
    rules: RuleLike | None = None,
    deck_size: int | None = None,
    hand: int | None = None,
    in_deck: int | None = None,
    returned: int | None = None,
    top: int | None = None,
    copies: Sequence[int] | None = None,
    watch: str | None = None,
    games: int = 500,
    simulate: int | None = None,
    time_limit: float = TIME_LIMIT,
    seed: int = 0,
) -> RepeatTable:
    """Each model's law of the repeats or of the marked cards in hand, and the counts to expect.

    models: whatever ``model`` takes; the four Gwent models by default.
    rules: use this rule and its plausible mistakes as the models.
    deck_size, hand: the cards before the opening hand is drawn, and those in it.
    in_deck: the marked cards, to count those in the hand and not the repeats.
    returned, top: the cards sent back, and those looked at afterwards. Under a redraw rule the
        cards looked at begin with the next hand.
    copies: each returned card's further copies in the library, in the order of return.
    watch: "returned", or under a redraw rule "bottomed" for bottomed cards among the draws.
    games: how many games the expected counts are for.
    simulate: play so many games instead of computing the exact law.
    time_limit: the most seconds to spend on simulating functions.

    What is not given is as in the usual study of the first model's game.
    """
    found = find_models(models, rules)
    given: dict[str, Any] = {"deck_size": deck_size, "hand": hand, "returned": returned, "top": top}
    repeats = statistic_for(found, in_deck, given | {"copies": copies, "watch": watch})
    games = whole_number("games", games, 1, MAX_COUNT)
    seed = whole_number("seed", seed, 0, MAX_SEED)
    expected = Expectations.of(found, repeats, games, simulate, seed, time_limit)
    ways = {model._mulligan.bottoms_to for model in found}
    if isinstance(repeats, Repeats) and watch is None and None not in ways and len(ways) > 1:
        one_card = Repeats(
            repeats.deck_size, repeats.hand, 1, min(3, repeats._library), (), "bottomed"
        )
        expected = replace(
            expected, bottomed=Expectations.of(found, one_card, games, simulate, seed, time_limit)
        )
    return RepeatTable._of(expected)
