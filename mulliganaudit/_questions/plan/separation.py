"""The plan for telling a model from its rivals by counting repeats."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from ..._errors import InputError
from ..._models.model import Model
from ..._reading.blank_sheet import Settings, scenario_settings
from ..._report import words
from ..._report.document import (
    Block,
    Bullets,
    Caution,
    Conclusion,
    Document,
    Heading,
    LineChart,
    Paragraph,
    Series,
    Table,
)
from ..._statistics.repeats import Repeats
from .contests import Contest, SetUp, better_set_ups
from .result import Plan

_UNDER_A_REDRAW = (
    "Each game takes a mulligan. For returned cards, the cards looked at begin with the new hand; "
    "for bottomed cards, with the first draw."
)


@dataclass(frozen=True)
class _Rival:
    name: str
    scenario: Repeats
    contest: Contest
    games: int | None
    games_if_true: int | None  # to show the rival, if it is the one that is right


@dataclass(frozen=True, kw_only=True, repr=False)
class SeparationPlan(Plan):
    true_model: str
    bayes_factor: float
    _rivals: tuple[_Rival, ...]
    _redraws: bool
    _current: SetUp
    _better: tuple[SetUp, ...]

    def _keys(self) -> Mapping[str, Any]:
        names = [rival.name for rival in self._rivals]
        return {
            "games": self.games,
            "true_model": self.true_model,
            "bayes_factor": self.bayes_factor,
            "power": self.power,
            "rivals": {record.pop("rival"): record for record in self._records()},
            "inseparable": self._inseparable,
            "better_scenarios": [
                asdict(better.scenario) | {"games": dict(zip(names, better.games, strict=True))}
                for better in self._better
            ],
            "sheet": self.sheet,
        }

    def _records(self) -> list[dict[str, Any]]:
        return [
            {"rival": rival.name, "games": rival.games, "games_if_rival_true": rival.games_if_true}
            | asdict(rival.scenario)
            for rival in self._rivals
        ]

    def _sheet(self) -> tuple[str, Sequence[tuple[Settings, int]]]:
        if self.games is None:
            raise InputError(
                "No sheet was written: no number of games tells these models apart in this "
                "scenario. Run plan without --sheet to see what would."
            )
        return "repeats", [
            (scenario_settings(scenario), games)
            for scenario, games in _games_by_scenario(self._rivals).items()
        ]

    @property
    def _inseparable(self) -> list[str]:
        return [rival.name for rival in self._rivals if rival.games is None]

    def _document(self) -> Document:
        blocks: list[Block] = [Conclusion(self._conclusion())]
        if self._inseparable and self.games is not None:
            blocks.append(Caution(self._cannot_tell()))
        if self.games is not None:
            blocks += [self._table(), self._chart()]
        blocks += self._what_to_build()
        blocks += self._about_sheet(
            "Under repeats, write how many of the cards looked at have a returned card's name, "
            "and change the other cells of a game that went differently.",
            "compare",
        )
        assumptions = [
            *(
                f"{self._purpose(scenario)} has {scenario}."
                for scenario in dict.fromkeys(rival.scenario for rival in self._rivals)
            ),
            *[_UNDER_A_REDRAW] * self._redraws,
            "The number of games is fixed beforehand, and one of the models is exactly right.",
            "Only repeats are counted. Positions or whole games tell at least as much on average.",
        ]
        return Document("Games to play", [*blocks, Heading("Assumptions"), Bullets(assumptions)])

    def _conclusion(self) -> str:
        if self.games is None:
            return self._cannot_tell()
        rivals = [rival.name for rival in self._rivals if rival.games]
        parts = _games_by_scenario(self._rivals)
        split = words.listed(
            [f"{games:,} watching the {part.watch} cards" for part, games in parts.items()]
        )
        against = f"for each of {words.listed(rivals)}, " * (len(rivals) > 1)
        return (
            f"Play about {words.counted(self.games, 'game')}{f': {split}' * (len(parts) > 1)}. "
            f"If {self.true_model} is right, then {against}the chance is at least "
            f"{self.power * 100:g}% that {self.true_model} beats {'it' if against else rivals[0]} "
            f"by a Bayes factor of {words.factor(np.log10(self.bayes_factor))} or more."
        )

    def _cannot_tell(self) -> str:
        hidden = [index for index, rival in enumerate(self._rivals) if rival.games is None]
        helps = any(better.games[index] for better in self._better for index in hidden)
        remedy = (
            "A set-up that can is under What to build."
            if helps
            else "None of the nearby set-ups can either. Look deeper (--top), or log whole games."
        )
        return (
            f"No number of games can tell {self.true_model} from "
            f"{words.listed(self._inseparable, 'or')} here: they give the same chances of "
            f"repeats. {remedy}"
        )

    def _purpose(self, scenario: Repeats) -> str:
        rivals = [rival.name for rival in self._rivals if rival.scenario == scenario]
        if len(rivals) == len(self._rivals):
            return "Each game"
        return f"Against {words.listed(rivals)}, each game"

    def _table(self) -> Table:
        return Table(
            ["Rival", f"Games if {self.true_model} is right", "Games if the rival is"],
            [[r.name, _shown(r.games), _shown(r.games_if_true)] for r in self._rivals],
        )

    def _chart(self) -> LineChart:
        most = 4 * max(self.games or 1, 3)
        games = sorted(set(np.geomspace(1, most, 25).round().astype(int).tolist()))
        return LineChart(
            title=f"The chance of a clear answer, if {self.true_model} is right",
            x_label="Games",
            y_label="Chance (%)",
            x=games,
            lines=[
                Series(r.name, [100 * r.contest.power(n, self.bayes_factor) for n in games])
                for r in self._rivals
                if r.games
            ],
            levels={"planned": 100 * self.power},
            log_x=True,
        )

    def _what_to_build(self) -> list[Block]:
        if not self._better:
            return []
        # Rivals that are met in the other kind of game have no part in this one.
        names = words.column_names([self.true_model, *(rival.name for rival in self._rivals)])[1:]
        rivals = [
            (index, names[index])
            for index, rival in enumerate(self._rivals)
            if rival.scenario == self._current.scenario
        ]
        rows = [
            [
                label,
                str(set_up.scenario.returned),
                ",".join(map(str, set_up.scenario.copies)),
                str(set_up.scenario.top),
                *(_shown(set_up.games[index]) for index, _ in rivals),
            ]
            for label, set_up in [("Yours", self._current), *(("Better", b) for b in self._better)]
        ]
        advice = "Games needed against each rival in other set-ups, if your game allows them."
        if any(any(better.scenario.copies) for better in self._better):
            advice += (
                " For further copies, fill the deck with full sets and return cards of different "
                "names that you hold once. Where a hand offers fewer, write down the copies that "
                "it did have; that takes somewhat more games."
            )
        return [
            Heading("What to build"),
            Paragraph(advice),
            Table(["Set-up", "Returned", "Copies", "Top", *(name for _, name in rivals)], rows),
        ]


def plan_separation(
    models: Sequence[Model], settings: dict[str, Any], factor: float, power: float
) -> SeparationPlan:
    true, *others = models
    if not others:
        raise InputError(
            "A plan needs two different models, the true one first: --models gwent-m1,gwent-m2. "
            "Or give --rules NAME for a rule against its mistakes."
        )
    scenario = Repeats._usual(true.rule, **settings)
    rivals = []
    for other in others:
        rival = _rival(true, other, scenario, factor, power)
        if rival.games is None and "watch" not in settings:
            # A mistake in bottoming shows only in the draws, not in the next hand.
            with suppress(InputError):
                size, hand = scenario.deck_size, scenario.hand
                draws = Repeats._usual(true.rule, deck_size=size, hand=hand, watch="bottomed")
                found = _rival(true, other, draws, factor, power)
                rival = found if found.games else rival
        rivals.append(rival)
    scenario = next((r.scenario for r in rivals if r.scenario == scenario), rivals[0].scenario)
    current = SetUp.of(true, others, scenario, factor, power)
    return SeparationPlan(
        games=sum(_games_by_scenario(rivals).values()) or None,
        power=power,
        true_model=true.name,
        bayes_factor=factor,
        _rivals=tuple(rivals),
        _redraws=true._mulligan.limit == "mulligans",
        _current=current,
        _better=tuple(better_set_ups(true, others, current, factor, power)),
    )


def _rival(true: Model, other: Model, scenario: Repeats, factor: float, power: float) -> _Rival:
    contest = Contest.between(true, other, scenario)
    reverse = Contest.between(other, true, scenario).games_needed(factor, power)
    return _Rival(other.name, scenario, contest, contest.games_needed(factor, power), reverse)


def _games_by_scenario(rivals: Sequence[_Rival]) -> dict[Repeats, int]:
    """The same games serve against every rival that is met in their scenario."""
    most: dict[Repeats, int] = {}
    for rival in rivals:
        if rival.games:
            most[rival.scenario] = max(rival.games, most.get(rival.scenario, 0))
    return most


def _shown(games: int | None) -> str:
    return "never" if games is None else f"{games:,}"
