"""Each game follows one of several models. What share follows each?

The shares have a uniform (Dirichlet) prior, and each game's model is summed out.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.special import betaln, expit, gammaln, log_expit, xlogy

from ....core.arrays import Floats, Integers
from ....core.statistic import HIDDEN
from ..counts import FitGames
from .estimates import NEVER, Estimate, FitEvidence, Grid, estimate_of, estimates_of
from .posterior import Posterior, PredictiveCheck
from .sampling import Sampler

_WIDEST_LOG_ODDS = 60.0


@dataclass(frozen=True)
class MixtureFit:
    """twins: sets of models that give every one of these games the same likelihood."""

    weights: dict[str, Estimate]
    log10_over_pure: dict[str, float]
    twins: list[list[str]]
    evidence: FitEvidence
    smc_evidence: FitEvidence | None
    check: PredictiveCheck
    posterior: Posterior


def mixture_model(tally: FitGames, families: list[Integers]) -> Any:
    """A family holds the models that these games cannot tell apart."""
    from .pymc_versions import pm, pt

    counts = tally.counts()
    with pm.Model(coords={"model": tally.models}, model=None) as model:
        prior = pm.Data("concentration", np.ones(len(tally.models)), dims="model")
        if len(families) in (1, len(tally.models)):
            weights = pm.Dirichlet("weights", prior, dims="model")
        else:
            # The same Dirichlet in two stages, or NUTS would have to follow a long, thin ridge.
            totals = pm.Dirichlet("family_weights", pt.stack([prior[f].sum() for f in families]))
            weights = pt.zeros(len(tally.models))
            for index, family in enumerate(families):
                within = pm.Dirichlet(f"family_{index}", prior[family]) if len(family) > 1 else 1
                weights = pt.set_subtensor(weights[family], totals[index] * within)
            weights = pm.Deterministic("weights", weights, dims="model")
        pm.Deterministic("weight", weights[0])

        laws = (weights[:, None] * (tally.laws[counts.setup] + NEVER)).sum(axis=1)
        pm.Multinomial("counts", counts.games.sum(axis=1), laws, observed=counts.games)
        if _shows_more(tally):
            # All that the games show, less the part that their outcomes have already given.
            likelihoods, games = tally.likelihoods()
            whole = pt.log(pt.dot(likelihoods, weights)).dot(games)
            pm.Potential("cards_given_counts", whole - (counts.games * pt.log(laws)).sum())
    return model


def weight_grid(likelihoods: Floats, games: Floats, a: int = 1, b: int = 1) -> Grid:
    """Of the log odds of the first of two shares, whose prior is Beta(a, b)."""

    def log_density(log_odds: Floats) -> Floats:
        log_shares = log_expit(np.outer(log_odds, [1, -1]))
        log_prior = log_shares @ [a, b] - betaln(a, b)
        return np.log(np.exp(log_shares) @ likelihoods.T) @ games + log_prior

    return Grid.over(log_density, -_WIDEST_LOG_ODDS, _WIDEST_LOG_ODDS)


def fit_mixture(tally: FitGames, sampler: Sampler, *, smc: bool = False) -> MixtureFit:
    likelihoods, games = _likelihoods(tally)
    alike = np.array([np.isclose(likelihoods.T, own, 1e-9, 0).all(axis=1) for own in likelihoods.T])
    firsts = np.unique(alike.argmax(axis=1))
    families = [np.flatnonzero(alike.argmax(axis=1) == first) for first in firsts]
    model = mixture_model(tally, families)
    posterior = sampler.sample(model, target_accept=0.9)  # a share near 0 has a steep side
    game_chances = model["weights"].dot(likelihoods.T)
    posterior = replace(posterior, games=games.astype(np.int64), game_chances=game_chances)

    pure = xlogy(games[:, None], likelihoods).sum(axis=0)
    rival = f"pure {tally.models[np.argmax(pure)]}"

    def by_smc() -> FitEvidence:
        log_total, error = sampler.log_marginal(model)
        counts = tally.counts().games  # the model's multinomials also count the games' orders
        log_total -= gammaln(counts.sum(axis=1) + 1).sum() - gammaln(counts + 1).sum()
        logs = np.array([log_total - pure.max()])
        return FitEvidence(rival, logs, method="SMC", standard_error=error / np.log(10))

    weights, grid = estimates_of(posterior["weights"]), None
    if len(tally.models) == 2:
        grid = weight_grid(likelihoods, games)
        weights = [estimate_of(expit(sign * grid.points), grid.masses) for sign in (1, -1)]
    elif len(families) == 2:
        grid = weight_grid(likelihoods[:, firsts], games, *map(len, families))
    evidence = FitEvidence(rival, np.array([grid.log_total - pure.max()])) if grid else by_smc()

    # Every model may be ruled out on its own, and infinities must not be subtracted.
    behind_best = [pure.max() - own if own < pure.max() else 0 for own in pure]
    log10_over_pure = evidence.log10 + np.array(behind_best) / np.log(10)
    return MixtureFit(
        weights=dict(zip(tally.models, weights, strict=True)),
        log10_over_pure=dict(zip(tally.models, log10_over_pure, strict=True)),
        twins=[[tally.models[one] for one in family] for family in families if len(family) > 1],
        evidence=evidence,
        smc_evidence=evidence if grid is None else by_smc() if smc else None,
        check=PredictiveCheck.of(posterior, sampler.random),
        posterior=posterior,
    )


def _likelihoods(tally: FitGames) -> tuple[Floats, Floats]:
    """[kind of game, model], and the games of each kind. Where they can be, they are chances."""
    if _shows_more(tally):
        return tally.likelihoods()
    counts = tally.counts()
    rows, outcomes = counts.games.nonzero()
    return tally.laws[counts.setup[rows], :, outcomes], counts.games[rows, outcomes].astype(float)


def _shows_more(tally: FitGames) -> bool:
    """Whether the games tell the models apart by more than their outcomes, as positions do."""
    setup, outcome, pattern = tally.cells[["setup", "outcome", "pattern"]].to_numpy(int).T
    laws, patterns = tally.laws[setup, :, outcome], tally.patterns[pattern]
    scaled = patterns / patterns.max(axis=1, keepdims=True) * laws.max(axis=1, keepdims=True)
    return HIDDEN in outcome or not (laws.any(axis=1).all() and np.allclose(scaled, laws, 1e-8, 0))
