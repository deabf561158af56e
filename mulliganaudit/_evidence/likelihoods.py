"""The likelihood of each row of observations under each model."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from .._core.rows import Games, Positions, Repeats
from .._models.mulligans.rules import Rule
from .._statistics.positions import position_chance
from .._statistics.repeat_law import repeat_law


def row_log_likelihoods(
    rows: Repeats | Positions | Games, models: Sequence[Rule]
) -> NDArray[np.float64]:
    """Natural logarithms [row, model], for one game of each row; -inf where it is impossible."""
    if isinstance(rows, Games):
        from .._models.mulligans.likelihood.scoring import log_likelihoods  # brings in Numba

        return log_likelihoods(rows.games.tolist(), models)
    outcomes = rows.repeats if isinstance(rows, Repeats) else rows.positions
    distinct: dict[tuple, int] = {}
    which = [
        distinct.setdefault(seen, len(distinct))
        for seen in zip(rows.scenarios, outcomes.tolist(), strict=True)
    ]
    chances = [
        float(repeat_law(model, scenario)[outcome])
        if isinstance(rows, Repeats)
        else position_chance(model, scenario, outcome)
        for scenario, outcome in distinct
        for model in models
    ]
    with np.errstate(divide="ignore"):
        return np.log(np.reshape(chances, (len(distinct), len(models))))[which]
