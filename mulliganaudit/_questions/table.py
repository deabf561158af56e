"""``table``: how many repeats should a player see under each model?"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from fractions import Fraction
from itertools import combinations
from typing import Any, cast

from .._errors import whole_number
from .._limits import MAX_COUNT, MAX_SEED, MAX_SIMULATED_GAMES
from .._models.catalog import RuleLike, find_models
from .._models.mulligans.rules import RedrawRule, Rule
from .._report.document import (
    BarChart,
    Block,
    Bullets,
    Conclusion,
    Document,
    Heading,
    Paragraph,
    Series,
    Table,
)
from .._report.provenance import recorded
from .._report.result import Result
from .._report.words import counted, listed, percent
from .._statistics.repeat_law import repeat_law
from .._statistics.repeats import Scenario, Watch
from .rule_words import column_names, describe, what_separates


@dataclass(frozen=True, repr=False)
class RepeatTable(Result):
    """Each mapping goes from a model's name to values indexed by the number of repeats.

    games: how many games ``expected`` is for.
    method: "exact" or "simulated".
    probabilities, expected: the chance of so many repeats, and the games expected to have them.
    standard_errors: of the probabilities; None if they are exact.
    """

    games: int
    method: str
    probabilities: Mapping[str, tuple[float, ...]]
    expected: Mapping[str, tuple[float, ...]]
    standard_errors: Mapping[str, tuple[float, ...]] | None
    _fractions: Mapping[str, tuple[Fraction, ...]] | None
    _models: Sequence[Rule]
    _scenario: Scenario
    _simulation: str
    _bottomed: "RepeatTable | None"  # where the models differ in that too

    def _keys(self) -> dict[str, Any]:
        return {
            "games": self.games,
            "method": self.method,
            "scenario": asdict(self._scenario),
            "models": {
                name: {
                    "probabilities": law,
                    "expected": self.expected[name],
                    "standard_errors": self.standard_errors and self.standard_errors[name],
                    "fractions": self._fractions and list(map(str, self._fractions[name])),
                }
                for name, law in self.probabilities.items()
            },
            "bottomed": self._bottomed and self._bottomed._keys(),
        }

    def _records(self) -> list[dict[str, Any]]:
        columns = {"probability": self.probabilities, "expected": self.expected}
        if self.standard_errors:
            columns["standard_error"] = self.standard_errors
        return [
            {"repeats": repeats}
            | {
                f"{name} {what}": values[name][repeats]
                for name in self.probabilities
                for what, values in columns.items()
            }
            for repeats in range(self._scenario.most_repeats + 1)
        ]

    def _document(self) -> Document:
        seen = [
            f"{percent(1 - (law[0] and max(law[0], 1e-9)))} under {name}"  # only 0 makes it certain
            for name, law in self.probabilities.items()
        ]
        blocks: list[Block] = [
            Conclusion(f"The chance of at least one repeat is {listed(seen)}."),
            *self._figures(),
            *(self._bottomed._figures() if self._bottomed else ()),
            *map(Paragraph, self._lookalikes()),
            Heading("Assumptions"),
        ]
        assumptions = [
            f"Games with {self._scenario}. The library holds {self._scenario.library} cards.",
            f"The probabilities are {self._simulation or 'exact'}.",
            *map(describe, self._models),
        ]
        return Document("Expected repeats", [*blocks, Bullets(assumptions)])

    def _figures(self) -> Iterator[Block]:
        scenario, outcomes = self._scenario, range(self._scenario.most_repeats + 1)
        if scenario.watch == "bottomed":
            what = f"Bottomed cards (of {scenario.returned}) in the first {scenario.top} draws"
        elif all(isinstance(model, RedrawRule) for model in self._models):
            what = f"Cards of the rejected hand in the next {scenario.top} dealt"
        else:
            what = f"Cards with a returned card's name in the top {scenario.top}"
        yield Heading(f"{what}: probability, and expected in {counted(self.games, 'game')}")
        yield Table(
            ["Repeats", *column_names(list(self.probabilities))],
            [[str(n), *(self._cell(name, n) for name in self.probabilities)] for n in outcomes],
        )
        errors = self.standard_errors or {}
        yield BarChart(
            title=what,
            x_label="Repeats",
            y_label="Probability",
            categories=list(map(str, outcomes)),
            bars=[_series(name, law, errors.get(name)) for name, law in self.probabilities.items()],
        )

    def _cell(self, name: str, repeats: int) -> str:
        chance = self.probabilities[name][repeats]
        shown = f"{chance:.6f}" if chance >= 1e-5 or not chance else f"{chance:.1e}"
        if self.standard_errors:
            shown += f" ± {self.standard_errors[name][repeats]:.6f}"
        expected = f"({self.expected[name][repeats]:,.2f})"
        return f"{shown} {expected:>{len(f'({self.games:,.2f})')}}"

    def _lookalikes(self) -> Iterator[str]:
        laws = [table._fractions for table in (self, self._bottomed) if table and table._fractions]
        for one, other in combinations(self._models, 2):
            if laws and all(law[one.name] == law[other.name] for law in laws):
                advice = what_separates(one, other)
                yield f"These counts cannot separate {one.name} from {other.name}. {advice}"


def _series(name: str, law: Sequence[float], errors: Sequence[float] | None) -> Series:
    if errors is None:
        return Series(name, law)
    low, high = ([p + z * e for p, e in zip(law, errors, strict=True)] for z in (-1.96, 1.96))
    return Series(name, law, low, high)


@recorded
def table(
    *,
    models: RuleLike | Iterable[RuleLike] | None = None,
    rules: RuleLike | None = None,
    deck_size: int | None = None,
    hand: int | None = None,
    returned: int | None = None,
    top: int | None = None,
    copies: Sequence[int] | None = None,
    watch: str | None = None,
    games: int = 500,
    simulate: int | None = None,
    seed: int = 0,
) -> RepeatTable:
    """The law of the number of repeats under each model, and the counts to expect.

    models: rule names, TOML files or rule objects; the four Gwent models by default.
    rules: use this rule and its plausible mistakes as the models.
    deck_size, hand: the cards before the opening hand is drawn, and those in it.
    returned, top: the cards sent back, and those looked at afterwards. Under a redraw rule the
        cards looked at begin with the next hand.
    copies: each returned card's further copies in the library, in the order of return.
    watch: "returned", or under a redraw rule "bottomed" for bottomed cards among the draws.
    games: how many games the expected counts are for.
    simulate: play so many games instead of computing the exact law.

    What is not given is as in the usual study of the first model's game.
    """
    found = find_models(models, rules)
    scenario = Scenario.of(
        found[0],
        deck_size=deck_size,
        hand=hand,
        returned=returned,
        top=top,
        copies=copies,
        watch=cast(Watch, watch or "returned"),
    )
    games = whole_number("games", games, 1, MAX_COUNT)
    seed = whole_number("seed", seed, 0, MAX_SEED)
    if simulate is not None:
        simulate = whole_number("simulate", simulate, 1, MAX_SIMULATED_GAMES)
    bottomed = None
    if watch is None and _differ_in_bottoming(found):
        one_card = Scenario(
            scenario.deck_size, scenario.hand, 1, min(3, scenario.library), (0,), "bottomed"
        )
        bottomed = _table(found, one_card, games, simulate, seed, None)
    return _table(found, scenario, games, simulate, seed, bottomed)


def _differ_in_bottoming(models: Sequence[Rule]) -> bool:
    ways = [m.bottomed_to for m in models if isinstance(m, RedrawRule) and m.penalty == "bottom"]
    return len(ways) == len(models) and len(set(ways)) > 1


def _table(
    models: Sequence[Rule],
    scenario: Scenario,
    games: int,
    simulate: int | None,
    seed: int,
    bottomed: RepeatTable | None,
) -> RepeatTable:
    fractions = errors = None
    if simulate is None:
        fractions = {model.name: repeat_law(model, scenario) for model in models}
        laws = {name: tuple(map(float, law)) for name, law in fractions.items()}
    else:
        from .._models.mulligans.simulator import simulate_repeats  # brings in Numba

        laws = {
            model.name: tuple(
                (simulate_repeats(model, scenario, simulate, seed) / simulate).tolist()
            )
            for model in models
        }
        # An outcome that never came up is given the error of one that came up once, not none.
        errors = {
            name: tuple(math.sqrt(max(p * (1 - p), 1 / simulate) / simulate) for p in law)
            for name, law in laws.items()
        }
    return RepeatTable(
        games,
        "simulated" if simulate else "exact",
        laws,
        {name: tuple(games * chance for chance in law) for name, law in laws.items()},
        errors,
        fractions,
        models,
        scenario,
        f"simulated from {simulate:,} games with seed {seed}; ± is a standard error"
        if simulate
        else "",
        bottomed,
    )
