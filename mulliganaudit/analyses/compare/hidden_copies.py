"""Whether the repeats look like those of a deck with duplicates, where nobody said that it has any.

Copies make repeats commoner, as a mulligan that favours the top does. Left out, they hand the lead
to the wrong model.
"""

from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from ...core.statistic import Observation
from ...errors import InputError
from ...models.model import score_observations
from .standings import Ranking
from .summaries import written_games

_FURTHER_COPIES = (1, 2, 3)
_SHARES = np.array([0.25, 0.5, 0.75, 1])  # of the games, since players return other cards too
_WORTH_A_WORD = np.log(3)
_MOST_SETTINGS, _MOST_RETURNED = 20, 5  # past these, the laws with copies take seconds


def rival_with_copies(ranking: Ranking) -> tuple[str, float] | None:
    """The model that would then beat the best one by most, and its log10 factor over it."""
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
    if leads.max() < _WORTH_A_WORD:
        return None
    return rivals[int(leads.argmax())].name, float(leads.max() / np.log(10))


def _with_copies(setting: Any, further: int, cards: int) -> Any:
    if getattr(setting, "_column", None) != "repeats" or any(setting.copies):
        return setting
    return replace(setting, copies=tuple(further * (at < cards) for at in range(setting.returned)))
