"""From the scored games to each model's standing: its posterior, and whether it fits at all."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from math import log, log10
from typing import Any

import numpy as np

from ...core.statistic import Observation
from ...core.tally import EVERYONE, Group
from ...errors import InputError
from ...evidence.dirichlet import CONCENTRATIONS, none_of_these
from ...evidence.factors import Evidence
from ...evidence.goodness import binomial_tail, multinomial_p
from ...models.model import Model, score_observations
from ...models.statistics.hand_count import HandCount
from ..grouping import in_order
from ..own_models.precision import noise, predictive_correction, simulated_games
from .scoring import Scored, View
from .summaries import Summary, as_counts, summaries, written_games

POOR_FIT_P, HOPELESS_P = 0.05, 0.001
FAINT_LEAD = log10(3)
NONE_OF_THESE_WINS = 1.0  # log10 of the factor by which it must beat a model
_NONE = "none of these"
_FURTHER_COPIES = (1, 2, 3)
_SHARES = np.array([0.25, 0.5, 0.75, 1])  # of the games, since players return other cards too
_MOST_SETTINGS, _MOST_RETURNED = 20, 5  # past these, the laws with copies take seconds


@dataclass(frozen=True)
class Contradiction:
    """The first row that a model forbids, and how many games it forbids in all."""

    file: str
    line: int
    games: int


@dataclass(frozen=True, eq=False)
class Standing:
    """log10_likelihood: up to a constant that all models share.
    none_of_these: over this model, with a prior for each concentration.
    log10_error: of the likelihood, from the noise of a simulated law.
    """

    model: Model
    prior: float
    posterior: float
    log10_likelihood: float
    fit_p: float
    fit_is_exact: bool
    none_of_these: Evidence
    contradiction: Contradiction | None
    log10_error: float = 0.0

    @property
    def name(self) -> str:
        return self.model.name

    @property
    def ruled_out(self) -> bool:
        return self.log10_likelihood == -np.inf

    @property
    def fits(self) -> bool:
        return bool(self.fit_p >= POOR_FIT_P and self.none_of_these.log10 <= NONE_OF_THESE_WINS)

    def lead_over(self, other: "Standing") -> float:
        """The log10 Bayes factor."""
        return 0.0 if other is self else self.log10_likelihood - other.log10_likelihood


@dataclass(frozen=True, eq=False)
class Ranking:
    """The models on some games, and on each of their groups."""

    scored: Scored
    summaries: Sequence[Summary]
    standings: Sequence[Standing]
    groups: dict[Group, "Ranking"]

    @classmethod
    def of(cls, scored: Scored, priors: Sequence[float], seed: int) -> "Ranking":
        names = in_order(scored.tally.groups) if scored.by else ()
        groups = {name: cls.of(scored.of_group(name), priors, seed) for name in names}
        scored = scored.pooled()
        found = summaries(scored.tally, scored.models)
        # Models that no row separates tie exactly.
        logs = scored.total(View.LOG_LIKELIHOODS)[np.argmin(scored.total(View.SEPARATED), axis=1)]
        written, errors = written_games(scored.tally), np.zeros(len(logs))
        for at, model in enumerate(scored.models):
            if simulated_games(model):
                logs[at] += predictive_correction(model, written, scored.error_rate)
                errors[at] = noise(model, written) / log(10)
        with np.errstate(divide="ignore", invalid="ignore"):
            weights = logs + np.log(priors)
            posteriors = np.exp(weights - np.logaddexp.reduce(weights)).tolist()
        standings = [
            Standing(
                model, priors[at], posteriors[at], own, *_fit(scored, found, at, seed), errors[at]
            )
            for at, (model, own) in enumerate(
                zip(scored.models, (logs / log(10)).tolist(), strict=True)
            )
        ]
        return cls(scored, found, standings, groups)

    @property
    def games(self) -> int:
        return int(self.scored.total(View.GAMES))

    @property
    def best(self) -> Standing | None:
        alive = (each for each in self.standings if each.posterior > 0)
        return max(alive, key=lambda each: each.posterior, default=None)

    @cached_property
    def settings(self) -> list[Any]:
        """Of the statistics that were written down."""
        counts = as_counts(written_games(self.scored.tally))
        return sorted({seen.statistic for seen in counts}, key=str)

    @property
    def of_hands(self) -> bool:
        return any(isinstance(each, HandCount) for each in self.settings)

    def lead_over(self, other: "Ranking") -> float:
        """On these games, that of their best model over the best one on others."""
        if self.best is None or other.best is None:
            return 0.0
        return self.best.lead_over(self.standings[other.standings.index(other.best)])

    @cached_property
    def dissenters(self) -> dict[Group, float]:
        """The groups in which the best model is clearly beaten, and by how much."""
        # A true model loses by a factor of k at most once in k times, to each rival in each group.
        chances = max(len(self.groups), 1) * max(len(self.standings) - 1, 1)
        leads = {name: own.lead_over(self) for name, own in self.groups.items()}
        return {name: by for name, by in leads.items() if by >= log10(chances / POOR_FIT_P)}

    @property
    def best_fits(self) -> bool:
        return bool(self.best and self.best.fits)

    @property
    def has_misfit_group(self) -> bool:
        """Whether some group clearly fits no model, though all the games together fit one."""
        fits = (max(each.fit_p for each in own.standings) for own in self.groups.values())
        return self.best_fits and any(p < HOPELESS_P for p in fits)

    def overturns(self, whole: "Ranking") -> bool:
        """Whether these games say something else than all those that they were chosen from."""
        return self.lead_over(whole) >= FAINT_LEAD or self.best_fits != whole.best_fits

    def inseparable(self) -> list[tuple[Model, Model]]:
        """Pairs of models, not ruled out, under which every game is equally likely."""
        separated = self.scored.total(View.SEPARATED)
        return [
            (one.model, other.model)
            for first, one in enumerate(self.standings)
            for second, other in enumerate(self.standings)
            if first < second and not (separated[first, second] or one.ruled_out)
        ]

    def leaders_with_deck_changed(self, by: int) -> list[str]:
        """If every deck were larger by so many cards; none if that is impossible."""
        games: dict[Any, int] = written_games(self.scored.tally)
        try:
            changed = [
                Observation(replace(s, deck_size=s.deck_size + by), seen) for s, seen in games
            ]
            scores = score_observations(changed, self.scored.models)
        except InputError:
            return []
        with np.errstate(divide="ignore"):
            logs = np.log([each.prior for each in self.standings]) + list(games.values()) @ scores
        leading = np.isfinite(logs) & np.isclose(logs, logs.max(), rtol=1e-12, atol=1e-9)
        return [each.name for each, leads in zip(self.standings, leading, strict=True) if leads]


def _fit(
    scored: Scored, summaries: Sequence[Summary], model: int, seed: int
) -> tuple[float, bool, Evidence, Contradiction | None]:
    """Summaries share games, so their factors are averaged, and their p-values pay Bonferroni."""
    tests, factors, contradiction = [], [], None
    if forbidden := int(scored.total(View.FORBIDDEN)[model]):
        contradiction = Contradiction(*scored.first_forbidden[EVERYONE, model], forbidden)
        if not scored.error_rate:
            return 0.0, True, Evidence(_NONE, np.full(len(CONCENTRATIONS), np.inf)), contradiction
        tests.append((binomial_tail(forbidden, scored.total(View.GAMES), scored.error_rate), True))
    for summary in summaries:
        possible = summary.expected[model] > 0  # the games elsewhere are the contradictions
        counts, expected = summary.judged[model][possible], summary.expected[model][possible]
        if counts.any():
            law = expected / expected.sum()
            trust = np.inf if summary.trust is None else summary.trust[model]
            tests.append(multinomial_p(tuple(map(round, counts)), tuple(law), seed, trust))
            factors.append(Evidence(summary.name, none_of_these(counts, law, trust)))
    smallest, is_exact = min(tests, default=(1.0, True))
    averaged = Evidence.average(_NONE, factors or [Evidence(_NONE, np.zeros(len(CONCENTRATIONS)))])
    return min(1.0, smallest * max(len(tests), 1)), is_exact, averaged, contradiction


def rival_with_copies(ranking: Ranking) -> tuple[str, float] | None:
    """If the deck had duplicates, the model that would beat the best by most, and its log10 lead.

    Copies make repeats commoner, as a mulligan that favours the top does. Left out, they hand the
    lead to the wrong model.
    """
    best, games = ranking.best, written_games(ranking.scored.tally)
    rivals = [each.model for each in ranking.standings if each.prior and each is not best]
    if not (best and rivals and ranking.scored.log.copies_assumed):
        return None
    returned = max(getattr(setting, "returned", 0) for setting in ranking.settings)
    if not returned or len(ranking.settings) > _MOST_SETTINGS or returned > _MOST_RETURNED:
        return None
    plain = score_observations(list(games), [best.model, *rivals])
    allowed, leads = np.isfinite(plain[:, 0]), np.full(len(rivals), -np.inf)
    for further, cards in product(_FURTHER_COPIES, range(1, returned + 1)):
        try:
            copied = [Observation(_with_copies(each, further, cards), seen) for each, seen in games]
            logs = score_observations(copied, rivals)
        except InputError:  # so many copies do not fit
            continue
        with np.errstate(divide="ignore"):
            shares = _SHARES[:, None, None]
            mixed = np.logaddexp(logs + np.log(shares), plain[:, 1:] + np.log1p(-shares))
        ratios = mixed[:, allowed] - plain[allowed, :1]
        leads = np.fmax(leads, (np.array(list(games.values()))[allowed] @ ratios).max(axis=0))
    if leads.max() < FAINT_LEAD * log(10):
        return None
    return rivals[int(leads.argmax())].name, float(leads.max() / np.log(10))


def _with_copies(setting: Any, further: int, cards: int) -> Any:
    if getattr(setting, "_column", None) != "repeats" or any(setting.copies):
        return setting
    return replace(setting, copies=tuple(further * (at < cards) for at in range(setting.returned)))
