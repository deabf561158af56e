"""From a tally to each model's standing: its posterior, and whether it fits at all."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import log

import numpy as np

from ..._errors import InputError
from ..._evidence.dirichlet import CONCENTRATIONS, log_dirichlet_factors
from ..._evidence.goodness import binomial_tail, multinomial_p
from ..._evidence.log_scale import log_mean
from ..._models.mulligans.rules import Rule
from ..._statistics.positions import position_chance
from ..._statistics.repeat_law import repeat_law
from .counting import ComparisonTally, Contradiction
from .summaries import Summary

POOR_FIT_P = 0.05
NONE_OF_THESE_WINS = 1.0  # log10 of the factor by which it must beat a model


@dataclass(frozen=True)
class Standing:
    """log10_likelihood: up to a constant that all models share.
    log10_none_of_these: the factor of "none of these" over this model, by concentration.
    """

    rule: Rule
    prior: float
    posterior: float
    log10_likelihood: float
    fit_p: float
    fit_is_exact: bool
    log10_none_of_these: tuple[float, ...]
    contradiction: Contradiction | None

    @property
    def ruled_out(self) -> bool:
        return self.log10_likelihood == -np.inf

    @property
    def log10_none_of_these_mean(self) -> float:
        return log_mean(np.array(self.log10_none_of_these) * log(10)).item() / log(10)

    @property
    def fits(self) -> bool:
        return self.fit_p >= POOR_FIT_P and self.log10_none_of_these_mean <= NONE_OF_THESE_WINS


def standings(
    tally: ComparisonTally, summaries: Sequence[Summary], priors: Sequence[float], seed: int
) -> list[Standing]:
    logs = tally.log_likelihoods.copy()
    for model in range(len(logs)):  # models that no row separates tie exactly
        logs[model] = logs[np.argmin(tally.separated[model])]
    with np.errstate(divide="ignore", invalid="ignore"):
        weights = logs + np.log(priors)
        posteriors = np.exp(weights - np.logaddexp.reduce(weights))
    return [
        Standing(
            rule,
            priors[model],
            float(posteriors[model]),
            float(logs[model] / log(10)),
            *_fit(tally, summaries, model, seed),
            tally.contradictions.get(model),
        )
        for model, rule in enumerate(tally.models)
    ]


def _fit(
    tally: ComparisonTally, summaries: Sequence[Summary], model: int, seed: int
) -> tuple[float, bool, tuple[float, ...]]:
    """Summaries share games, so their factors are averaged, and their p-values pay Bonferroni."""
    tests, factors = [], []
    if contradiction := tally.contradictions.get(model):
        if not tally.error_rate:
            return 0.0, True, (np.inf,) * len(CONCENTRATIONS)
        tests.append((binomial_tail(contradiction.games, tally.games, tally.error_rate), True))
    for summary in summaries:
        possible = summary.expected[model] > 0  # the games elsewhere are the contradictions
        counts, expected = summary.judged[model][possible], summary.expected[model][possible]
        if counts.any():
            law = expected / expected.sum()
            tests.append(multinomial_p(tuple(map(round, counts)), tuple(law), seed))
            factors.append(log_dirichlet_factors(counts, law))
    smallest, is_exact = min(tests, default=(1.0, True))
    averaged = log_mean(np.array(factors), axis=0) if factors else np.zeros(len(CONCENTRATIONS))
    return min(1.0, smallest * max(len(tests), 1)), is_exact, tuple((averaged / log(10)).tolist())


def likeliest_with_deck_changed(
    tally: ComparisonTally, priors: Sequence[float], by: int
) -> tuple[Rule, ...]:
    """The leading models if every deck were larger by so many cards; none if that is impossible."""
    with np.errstate(divide="ignore"):
        logs = np.log(priors)
        try:
            for seen, chance_of in (
                (tally.repeats, lambda rule, scenario, n: float(repeat_law(rule, scenario)[n])),
                (tally.positions, position_chance),
            ):
                for (scenario, outcome), games in seen.items():
                    changed = replace(scenario, deck_size=scenario.deck_size + by)
                    logs += games * np.log([chance_of(r, changed, outcome) for r in tally.models])
        except InputError:
            return ()
    leading = np.isfinite(logs) & np.isclose(logs, logs.max(), rtol=1e-12, atol=1e-9)
    return tuple(rule for rule, leads in zip(tally.models, leading, strict=True) if leads)
