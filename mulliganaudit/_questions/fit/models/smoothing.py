"""A client deals several hands and favours one whose lands are near the deck's share.

A hand's weight is exp(-strength * (its lands - the expected lands) ** 2). The strength has an
exponential prior, and the number of candidate hands a uniform one. The rival is a fair deal.

Where rejected hands were not logged, the likelihood is that of the keep policy which suits the
parameters best. It is flat over all that the kept hands leave open, and assumes no policy.
"""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.special import gammaln, softmax, xlogy

from ...._models.shuffles.smoothing import fair_hand_law, smoothed_law
from ..counts import Counts, HandSetup, Tally
from .estimates import TAILS, Chains, Estimate, Evidence, Floats, Grid, estimate_of, log_mean
from .predictive import PredictiveCheck
from .sampling import CHAINS, Sampler

CANDIDATES = np.array([2, 3, 4, 5])
MEAN_STRENGTH = 2.0  # of the prior; players' fits to MTG Arena come to about 1.4
# The exact law is costly and smooth, so it is computed at these log strengths and interpolated.
_TABULATED = np.linspace(-20, np.log(25), 233)
_WEAKEST = -35.0
_HALF_CHI_SQUARE_95 = 1.92  # a log likelihood this far below the best is still plausible
_TINY = 1e-300


@dataclass(frozen=True)
class SmoothingFit:
    """shares: of hands dealt, by their lands, for the commonest deck.
    saturated: always taking the best candidate fits too, so the data sets no upper limit.
    """

    strength: Estimate
    candidates: Estimate
    candidate_chances: dict[int, float]
    shares: list[Estimate]
    saturated: bool
    evidence: Evidence


class Smoothing:
    """The likelihood, over pools of hands. The first pool is the commonest deck.

    Every deck is a pool, but the other decks with hidden hands make one together: a keep policy
    for each of many rare decks would be fitted to noise.
    """

    def __init__(self, tally: Tally) -> None:
        counts = tally.counts()
        setups: list[HandSetup] = [tally.setups[index] for index in counts.setup]
        self.hand = setups[0].hand
        keys = [-1 if setup.kept_only and row else row for row, setup in enumerate(setups)]
        members = np.equal.outer(list(dict.fromkeys(keys)), keys)
        self.kept_only = members @ np.array([setup.kept_only for setup in setups])
        self.games, self.hidden = members @ counts.games, members @ counts.hidden
        sizes = members * (counts.games.sum(axis=1) + counts.hidden)
        mix = sizes / sizes.sum(axis=1, keepdims=True)
        self.fair = mix @ tally.usual_laws[counts.setup]
        laws = np.stack([_tabulated(setup, self.games.shape[1]) for setup in setups], axis=-2)
        logs = np.log(np.maximum(mix @ laws, _TINY))
        self._curves = [CubicSpline(_TABULATED, table) for table in logs]

    def laws(self, branch: int, log_strength: Floats) -> Floats:
        """Of the hand dealt, [..., pool, lands], with ``CANDIDATES[branch]`` candidates."""
        laws = np.exp(self._curves[branch](log_strength.clip(_TABULATED[0], _TABULATED[-1])))
        return laws / laws.sum(axis=-1, keepdims=True)

    def kept(self, laws: Floats) -> Floats:
        """The likeliest chances that a hand is dealt and kept: none is above that of its deal.

        Outcomes that are not at their cap share what is left in proportion to their games.
        """
        if not self.kept_only.any():
            return laws
        capped = np.zeros(laws.shape, dtype=bool)
        while True:
            games_left = (self.games * ~capped).sum(axis=-1) + self.hidden
            per_game = (laws * ~capped).sum(axis=-1) / np.maximum(games_left, _TINY)
            wanted = self.games * per_game[..., None]
            over = ((wanted > laws) | ~self.kept_only[:, None]) & ~capped
            if not over.any():
                return np.where(capped, laws, wanted)
            capped |= over

    def log_likelihood(self, laws: Floats) -> Floats:
        kept = self.kept(laws)
        rejected = xlogy(self.hidden, (laws - kept).sum(axis=-1))
        return (xlogy(self.games, kept).sum(axis=-1) + rejected).sum(axis=-1)

    def log_density(self, branch: int, log_strength: Floats) -> Floats:
        return self.log_likelihood(self.laws(branch, log_strength)) + _log_prior(log_strength)

    @cached_property
    def grids(self) -> list[Grid]:
        """Of the log strength, for each number of candidates."""
        densities = (partial(self.log_density, branch) for branch in range(len(CANDIDATES)))
        return [Grid.over(density, _WEAKEST, _TABULATED[-1]) for density in densities]

    def log_cost_of_policy(self) -> float:
        """What choosing the keep policy after the fact can gain at most.

        It is the worst regret of the Krichevsky-Trofimov mixture. With it taken off, the factor
        keeps its false-alarm guarantee against a fair deal under every keep policy.
        """
        games = (self.games.sum(axis=1) + self.hidden)[self.kept_only]
        half = (self.games.shape[1] + 1) / 2
        return float(
            np.sum(gammaln(games + half) - gammaln(games + 0.5) + gammaln(0.5) - gammaln(half))
        )


def fit_smoothing(model: Smoothing) -> SmoothingFit:
    """By quadrature."""
    grids = model.grids
    log_totals = np.array([grid.log_total for grid in grids])
    log_factor = (
        log_mean(log_totals) - model.log_likelihood(model.fair) - model.log_cost_of_policy()
    )
    method = "quadrature, against every keep policy" if model.kept_only.any() else "quadrature"

    masses = softmax(np.array([grid.log_masses for grid in grids]))
    log_strengths = np.array([grid.points for grid in grids])
    laws = np.array(list(map(model.laws, range(len(grids)), log_strengths)))
    likelihoods = model.log_likelihood(laws)
    plausible = likelihoods > likelihoods.max() - _HALF_CHI_SQUARE_95
    # The truth often lies at the edge of what kept hands leave open, which equal tails would cut.
    covered = plausible & model.kept_only.any()

    def estimate(values: Floats) -> Estimate:
        usual = estimate_of(values, masses)
        low, high = values[covered].min(initial=usual.low), values[covered].max(initial=usual.high)
        return Estimate(usual.mean, float(low), float(high))

    chances = masses.sum(axis=1)
    ends = [*CANDIDATES[np.searchsorted(chances.cumsum(), TAILS)], *CANDIDATES[covered.any(axis=1)]]
    return SmoothingFit(
        strength=estimate(np.exp(log_strengths)),
        candidates=Estimate(float(chances @ CANDIDATES), float(min(ends)), float(max(ends))),
        candidate_chances=dict(zip(CANDIDATES.tolist(), chances.tolist(), strict=True)),
        shares=[estimate(laws[..., 0, lands]) for lands in range(model.hand + 1)],
        saturated=bool((plausible & (log_strengths > _TABULATED[-2])).any()),
        evidence=Evidence(float(log_factor / np.log(10)), "a fair deal", method),
    )


def sample_smoothing(model: Smoothing, sampler: Sampler) -> tuple[Chains, PredictiveCheck]:
    branches = np.flatnonzero(softmax([grid.log_total for grid in model.grids]) > 1e-9).tolist()

    def log_densities(at: Floats) -> Floats:
        return model.log_likelihood(np.array(list(map(model.laws, branches, at)))) + _log_prior(at)

    grids = [model.grids[branch] for branch in branches]
    log_strengths, chosen, statistics = sampler.sample_along(log_densities, grids)
    laws = np.empty((*chosen.shape, *model.games.shape))
    for index, branch in enumerate(branches):
        laws[chosen == index] = model.laws(branch, log_strengths[chosen == index])
    draws = {
        "strength": np.exp(log_strengths),
        "candidates": CANDIDATES[branches][chosen],
        "shares": laws[..., 0, : model.hand + 1],
    }
    chains = Chains(draws, statistics, {"shares": ("lands", list(map(str, range(model.hand + 1))))})

    games, seen = model.games, model.kept(laws)
    if model.kept_only.any():  # hidden hands are one more outcome
        games = np.column_stack([games, model.hidden])
        seen = np.concatenate([seen, (laws - seen).sum(axis=-1, keepdims=True)], axis=-1)
    pools = np.arange(len(games))
    counts = Counts(pools, pools, games, 0 * pools)
    return chains, PredictiveCheck.of(
        counts, seen.reshape(-1, *games.shape), CHAINS, sampler.random
    )


def _tabulated(setup: HandSetup, outcomes: int) -> Floats:
    """[candidates, strength, lands]"""
    fair = fair_hand_law(setup.deck_size, setup.in_deck, setup.hand)
    distances = np.arange(setup.hand + 1) - setup.hand * setup.in_deck / setup.deck_size
    weights = np.exp(-np.outer(np.exp(_TABULATED), distances**2))
    laws = np.array([smoothed_law(fair, weights, candidates) for candidates in CANDIDATES])
    return np.pad(laws, [(0, 0), (0, 0), (0, outcomes - len(fair))])


def _log_prior(log_strength: Floats) -> Floats:
    return log_strength - np.log(MEAN_STRENGTH) - np.exp(log_strength) / MEAN_STRENGTH
