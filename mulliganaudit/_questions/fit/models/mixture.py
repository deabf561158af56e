"""Each game follows one of several models. What share follows each?

The shares have a uniform (Dirichlet) prior, and each game's model is summed out.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, gammaln, xlogy

from ...._core.arrays import Integers
from ..counts import Tally
from .estimates import Chains, Estimate, Evidence, Floats, Grid, estimate_of
from .predictive import PredictiveCheck
from .sampling import CHAINS, Density, Sampler

_WIDEST_LOG_ODDS = 60.0


@dataclass(frozen=True)
class MixtureFit:
    """twins: sets of models that give every one of these games the same likelihood."""

    weights: dict[str, Estimate]
    log10_over_pure: dict[str, float]
    twins: list[list[str]]
    evidence: Evidence
    smc_evidence: Evidence | None
    check: PredictiveCheck
    chains: Chains


@dataclass(frozen=True)
class Mixture:
    """Its coordinates are the log odds of each share against the last."""

    likelihoods: Floats  # [distinct observation, model]
    games: Floats
    prior: Floats  # Dirichlet concentrations

    def log_density(self, log_odds: Floats) -> Floats:
        log_shares = _log_shares(log_odds)
        log_norm = gammaln(self.prior.sum()) - gammaln(self.prior).sum()
        likelihood = np.log(np.exp(log_shares) @ self.likelihoods.T) @ self.games
        return likelihood + log_shares @ self.prior + log_norm

    def log_density_along(self, log_odds: Floats) -> Floats:
        """For two models, which have only one coordinate."""
        return self.log_density(log_odds[..., None])

    def grid(self) -> Grid:
        return Grid.over(self.log_density_along, -_WIDEST_LOG_ODDS, _WIDEST_LOG_ODDS)

    def standardised(self) -> tuple[Density, Floats, Floats]:
        """The density of u, where the log odds are ``mode + scale @ u``; the mode; the scale."""
        mode = minimize(
            lambda log_odds: -self.log_density(log_odds),
            np.zeros(len(self.prior) - 1),
            jac=lambda log_odds: -self._gradient(log_odds),
            hess=self._information,
            method="trust-exact",
        ).x
        scale = np.linalg.cholesky(np.linalg.inv(self._information(mode)))
        log_jacobian = np.log(np.diag(scale)).sum()

        def density(point: Floats) -> tuple[float, Floats]:
            log_odds = mode + scale @ point
            return self.log_density(log_odds) + log_jacobian, self._gradient(log_odds) @ scale

        return density, mode, scale

    def _scores(self, log_odds: Floats) -> tuple[Floats, Floats]:
        """The shares, and how far each observation moves the chance of each model from them."""
        shares = np.exp(_log_shares(log_odds))
        joint = self.likelihoods * shares
        return shares, joint / joint.sum(axis=1, keepdims=True) - shares

    def _gradient(self, log_odds: Floats) -> Floats:
        shares, scores = self._scores(log_odds)
        return (self.games @ scores + self.prior - self.prior.sum() * shares)[:-1]

    def _information(self, log_odds: Floats) -> Floats:
        shares, scores = self._scores(log_odds)
        of_prior = self.prior.sum() * (np.diag(shares) - np.outer(shares, shares))
        return ((scores.T * self.games) @ scores + of_prior)[:-1, :-1]


def fit_mixture(tally: Tally, sampler: Sampler, *, smc: bool = False) -> MixtureFit:
    likelihoods, games = tally.likelihoods()
    alike = _first_alike(likelihoods)
    twins = [np.flatnonzero(alike == first) for first in np.unique(alike)]
    # Twins are sampled as one model, or the sampler would have to follow a long, thin ridge.
    merged = twins if len(twins) > 1 else [np.array([model]) for model in twins[0]]
    prior = np.array([len(members) for members in merged], dtype=float)
    mixture = Mixture(likelihoods[:, [members[0] for members in merged]], games, prior)

    pure = xlogy(games[:, None], likelihoods).sum(axis=0)
    rival = f"pure {tally.models[np.argmax(pure)]}"
    density, mode, scale = mixture.standardised()

    def by_smc() -> Evidence:
        log_total, error = sampler.log_integral(density, len(mode))
        return Evidence((log_total - pure.max()) / np.log(10), rival, "SMC", error / np.log(10))

    grid = mixture.grid() if len(merged) == 2 else None
    if grid:
        evidence = Evidence((grid.log_total - pure.max()) / np.log(10), rival)
        drawn, _, statistics = sampler.sample_along(mixture.log_density_along, [grid])
        log_odds = drawn[..., None]
    else:
        evidence = by_smc()
        points, statistics = sampler.sample(density, len(mode))
        log_odds = mode + points @ scale.T
    shares = _unmerged(np.exp(_log_shares(log_odds)), merged, sampler.random)
    if grid and len(alike) == 2:
        weights = [estimate_of(expit(sign * grid.points), grid.masses) for sign in (1, -1)]
    else:
        weights = list(map(estimate_of, np.moveaxis(shares, -1, 0)))

    # Every model may be ruled out on its own, and infinities must not be subtracted.
    behind_best = [pure.max() - own if own < pure.max() else 0 for own in pure]
    log10_over_pure = evidence.log10 + np.array(behind_best) / np.log(10)
    counts = tally.counts()
    laws = tally.laws[counts.setup]
    drawn_laws = (drawn @ laws for drawn in shares.reshape(-1, len(alike)))
    return MixtureFit(
        weights=dict(zip(tally.models, weights, strict=True)),
        log10_over_pure=dict(zip(tally.models, log10_over_pure, strict=True)),
        twins=[[tally.models[model] for model in twin] for twin in twins if len(twin) > 1],
        evidence=evidence,
        smc_evidence=evidence if grid is None else by_smc() if smc else None,
        check=PredictiveCheck.of(counts, drawn_laws, CHAINS, sampler.random),
        chains=Chains(
            {"weight": shares[..., 0], "weights": shares},
            statistics,
            {"weights": ("model", tally.models)},
        ),
    )


def _unmerged(shares: Floats, merged: list[Integers], random: np.random.Generator) -> Floats:
    """Twins split their share as the prior does, whatever the games."""
    each = np.empty((*shares.shape[:2], sum(map(len, merged))))
    for index, members in enumerate(merged):
        split = random.dirichlet(np.ones(len(members)), shares.shape[:2])
        each[..., members] = shares[..., [index]] * split
    return each


def _first_alike(likelihoods: Floats) -> Integers:
    """For each model, the first one that has the same likelihoods."""
    models = likelihoods.T
    return np.array([np.isclose(models, own, 1e-9, 0).all(axis=1).argmax() for own in models])


def _log_shares(log_odds: Floats) -> Floats:
    logs = np.concatenate([log_odds, np.zeros((*log_odds.shape[:-1], 1))], axis=-1)
    return logs - np.logaddexp.reduce(logs, axis=-1, keepdims=True)
