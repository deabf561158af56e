"""Named summaries of the games, with what each model expects of them. Fit is judged on these."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from math import comb, exp
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..._core.game import WATCHED_DRAWS, Game
from ..._models.mulligans.likelihood.barring import Pattern, log_pattern_chance
from ..._models.mulligans.rules import RedrawRule, Rule, SwapRule
from ..._statistics.positions import Places, all_patterns, count_patterns, position_chance
from ..._statistics.repeat_law import repeat_law
from ..._statistics.repeats import Scenario

Floats = NDArray[np.float64]
_Setting = TypeVar("_Setting")

_MOST_SEPARATE_SCENARIOS = 4
_MOST_PATTERNS = 600
_NEARLY_ALL = 0.95
_PLAYSET = 4  # commoner names, such as basic lands, come back anyway and would drown the rest


@dataclass(frozen=True)
class Summary:
    """``judged`` and ``expected`` are [model, outcome], over the games that a model can score.

    Games with different laws are pooled. A pooled tally varies less than the multinomial with the
    same means, so testing it against that multinomial errs towards saying that the model fits.
    """

    name: str
    heading: str
    outcomes: tuple[str, ...]
    observed: Floats
    judged: Floats
    expected: Floats

    def expected_overall(self, model: int) -> Floats:
        """To stand beside ``observed``; NaN unless the model can score nearly all the games."""
        scored = self.expected[model].sum() / self.observed.sum()
        return self.expected[model] / (scored if scored >= _NEARLY_ALL else np.nan)


def _summary(
    name: str,
    heading: str,
    outcomes: Iterable[object],
    seen: Counter[tuple[_Setting, int]],
    models: Sequence[Rule],
    law_of: Callable[[Rule, _Setting], Sequence[float] | None],
) -> Summary:
    labels = tuple(map(str, outcomes))
    observed = np.zeros(len(labels))
    judged, expected = np.zeros((2, len(models), len(labels)))
    by_setting: dict[_Setting, Floats] = {}
    for (setting, outcome), games in seen.items():
        by_setting.setdefault(setting, np.zeros(len(labels)))[outcome] += games
    for setting, counts in by_setting.items():
        observed += counts
        for at, model in enumerate(models):
            if (law := law_of(model, setting)) is not None:
                judged[at] += counts
                expected[at, : len(law)] += counts.sum() * np.array(law)
    return Summary(name, heading, labels, observed, judged, expected)


def _repeat_law(model: Rule, scenario: Scenario) -> list[float]:
    return list(map(float, repeat_law(model, scenario)))


def of_repeats(seen: Counter[tuple[Scenario, int]], models: Sequence[Rule]) -> list[Summary]:
    scenarios = sorted({scenario for scenario, _ in seen}, key=str)
    apart = 1 < len(scenarios) <= _MOST_SEPARATE_SCENARIOS
    summaries = []
    for alike in [[scenario] for scenario in scenarios] if apart else [scenarios]:
        name = f"Repeats with {alike[0]}" if apart else "Repeats"
        part = Counter({key: n for key, n in seen.items() if key[0] == alike[0]}) if apart else seen
        outcomes = range(max(scenario.most_repeats for scenario in alike) + 1)
        summaries.append(_summary(name, "Repeats", outcomes, part, models, _repeat_law))
    return summaries


def of_positions(seen: Counter[tuple[Scenario, Places]], models: Sequence[Rule]) -> list[Summary]:
    """The patterns of places, if there are few enough to list."""
    shapes = {(scenario.returned, scenario.top): scenario for scenario, _ in seen}
    summaries = []
    for (returned, top), example in sorted(shapes.items())[:_MOST_SEPARATE_SCENARIOS]:
        if count_patterns(example) > _MOST_PATTERNS:
            continue
        index = {places: at for at, places in enumerate(all_patterns(example))}
        part = Counter(
            {
                (scenario, index[places]): games
                for (scenario, places), games in seen.items()
                if (scenario.returned, scenario.top) == (returned, top)
            }
        )
        name = f"Places of the {returned} returned cards in the top {top} (0 if deeper)"
        labels = (",".join(map(str, places)) for places in index)
        summaries.append(_summary(name, "Places", labels, part, models, _position_law))
    return summaries


def _position_law(model: Rule, scenario: Scenario) -> list[float]:
    return [position_chance(model, scenario, places) for places in all_patterns(scenario)]


class _Mulligan(NamedTuple):
    """A game's first mulligan. Nothing that the player chose later can bias what it dealt."""

    library: int
    sent_back: int
    watched: int  # of those
    copies: int  # in the library, of the watched names
    dealt: int


class GameSummaries:
    """What came back: in the cards that the first mulligan dealt, and in the first draws."""

    def __init__(self, models: Sequence[Rule]) -> None:
        self.models = models
        paces = {model.one_at_a_time for model in models if isinstance(model, SwapRule)}
        self._swap_pace = paces.pop() if len(paces) == 1 else None
        self.second_hands: Counter[tuple[_Mulligan, int]] = Counter()
        self.replacements: Counter[tuple[_Mulligan, int]] = Counter()
        self.draws = np.zeros((WATCHED_DRAWS, 2))  # repeats, then other cards
        self.draws_judged, self.draws_expected = np.zeros((2, len(models), WATCHED_DRAWS, 2))

    def add(self, games: Sequence[Game], counts: NDArray[np.int64], chances: Floats) -> None:
        """``chances`` is [game, model, draw]: that of a repeat, given all before it."""
        rows, repeats = [], []
        unseen = [np.nan] * WATCHED_DRAWS
        for row, (game, count) in enumerate(zip(games, counts.tolist(), strict=True)):
            if len(game.hands) > 1:
                self.second_hands[_came_back(game, game.hands[0], game.hands[1])] += count
            elif game.returned and self._swap_pace is not None:
                batch = 1 if self._swap_pace else len(game.returned)
                if len(game.replacements) >= batch:
                    seen = _came_back(game, game.returned[:batch], game.replacements[:batch])
                    self.replacements[seen] += count
            if watched := game.returned or game.bottomed:
                rows.append(row)
                seen_draws = [card in watched for card in game.draws[:WATCHED_DRAWS]]
                repeats.append((seen_draws + unseen)[:WATCHED_DRAWS])
        if rows:
            self._add_draws(np.array(repeats, float), counts[rows], chances[rows])

    def _add_draws(self, repeats: Floats, counts: NDArray[np.int64], chances: Floats) -> None:
        def total(repeat: Floats, weight: Floats) -> Floats:
            return np.nansum(np.stack([repeat * weight, (1 - repeat) * weight], axis=-1), axis=0)

        scored = np.where(np.isfinite(chances), counts[:, None, None], 0.0)
        self.draws += total(repeats, scored.max(axis=1))
        self.draws_judged += total(repeats[:, None, :], scored)
        self.draws_expected += total(np.clip(chances, 0, 1), scored)

    def merge(self, other: "GameSummaries") -> None:
        self.second_hands += other.second_hands
        self.replacements += other.replacements
        self.draws += other.draws
        self.draws_judged += other.draws_judged
        self.draws_expected += other.draws_expected

    def summaries(self) -> list[Summary]:
        found = []
        for name, seen, law_of in (
            (
                "Cards of the second hand with a scarce name from the first",
                self.second_hands,
                _hand_law,
            ),
            ("First replacements with a scarce returned name", self.replacements, _swap_law),
        ):
            if seen:
                outcomes = range(max(mulligan.dealt for mulligan, _ in seen) + 1)
                found.append(_summary(name, "Cards", outcomes, seen, self.models, law_of))
        if self.draws.any():
            labels = tuple(
                f"Draw {draw + 1}: {what}"
                for draw in range(WATCHED_DRAWS)
                for what in ("repeat", "other")
            )
            judged = self.draws_judged.reshape(len(self.models), -1)
            name = "Draws that repeat the name of a returned or bottomed card"
            expected = self.draws_expected.reshape(judged.shape)
            found.append(Summary(name, "Draw", labels, self.draws.ravel(), judged, expected))
        # A summary with one possible outcome can only be contradicted, which is reported anyway.
        return [summary for summary in found if np.count_nonzero(summary.expected.sum(axis=0)) > 1]


def _came_back(game: Game, sent_back: Sequence[str], dealt: Sequence[str]) -> tuple[_Mulligan, int]:
    first, counts = game.hands[0], game.deck.counts
    watched = [card for card in sent_back if counts[card] <= _PLAYSET] or sent_back
    names = set(watched)
    copies = sum(map(counts.__getitem__, names)) - sum(map(names.__contains__, first))
    library = len(game.deck.cards) - len(first)
    mulligan = _Mulligan(library, len(sent_back), len(watched), copies, len(dealt))
    return mulligan, sum(map(names.__contains__, dealt))


def _hand_law(model: Rule, mulligan: _Mulligan) -> list[float] | None:
    library, hand, watched, copies, dealt = mulligan
    if not isinstance(model, RedrawRule) or not 0 < dealt <= library:
        return None
    further = (copies,) + (0,) * (watched - 1)
    return _repeat_law(model, Scenario(library + hand, hand, watched, dealt, further))


def _swap_law(model: Rule, mulligan: _Mulligan) -> list[float] | None:
    library, returned, watched, copies, _ = mulligan
    if not isinstance(model, SwapRule) or library < returned:
        return None
    sent_back = (1,) * watched + (0,) * (returned - watched)
    if model.bars != "nothing" and watched < returned:  # the common names would be barred too
        return None
    law = []
    for back in range(returned + 1):
        drawn = (1,) * back + (0,) * (returned - back)
        pattern = Pattern((library - copies, copies), sent_back, drawn, ())
        law.append(comb(returned, back) * exp(log_pattern_chance(model, pattern)))
    return law
