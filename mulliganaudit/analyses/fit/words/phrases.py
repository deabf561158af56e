"""The phrases and charts that the kinds of fit share."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import astuple

import numpy as np
from scipy.ndimage import gaussian_filter1d

from ....core.arrays import Floats
from ....errors import Caution, InputError
from ....models.statistics.hand_count import HandCount
from ....models.statistics.repeats import Repeats
from ....report.document import LineChart, Series
from ....report.words import counted, factor, listed, percent
from ..counts import FitGames
from ..models.estimates import Estimate, FitEvidence
from ..models.parts import PAIR_DIFFERENCE

# Base-10 logarithms of Bayes factors.
CLEAR, LIKELY, UNLIKELY = 2.0, 1.0, -0.5
_BINS, _BLURRED_BINS = 100, 2


def weighed(model: str, evidence: FitEvidence) -> str:
    """The Bayes factor, in the direction in which it is above 1."""
    if math.isinf(evidence.log10):
        return f"Only {model} allows all of these games."
    winner, loser = (model, evidence.name) if evidence.log10 > 0 else (evidence.name, model)
    return f"The games favour {winner} over {loser} by a factor of {factor(abs(evidence.log10))}."


def decimals(estimate: Estimate, fewest: int) -> int:
    """Enough for the ends of an interval to differ."""
    width = max(estimate.high - estimate.low, 1e-6)
    return max(fewest, 1 - math.floor(math.log10(width) + 0.5))


def number_cells(estimate: Estimate) -> list[str]:
    digits = decimals(estimate, 2)
    return [
        f"{estimate.mean:.{digits}f}",
        f"{estimate.low:.{digits}f} to {estimate.high:.{digits}f}",
    ]


def share_cells(estimate: Estimate) -> list[str]:
    digits = 1 if estimate.high - estimate.low > 0.002 or estimate.mean < 0.01 else 3
    mean, low, high = (percent(share, digits) for share in astuple(estimate))
    return [mean, low if low == high else f"{low} to {high}"]


def with_interval(cells: Sequence[str]) -> str:
    return f"{cells[0]} (95% interval {cells[1]})"


def posterior_chart(title: str, x_label: str, draws: Mapping[str, Floats]) -> LineChart:
    edges = np.histogram_bin_edges(np.array(list(draws.values())), _BINS)
    return LineChart(
        title=title,
        x_label=x_label,
        y_label="Posterior density",
        x=((edges[1:] + edges[:-1]) / 2).tolist(),
        lines=[
            Series(
                name, gaussian_filter1d(np.histogram(values, edges, density=True)[0], _BLURRED_BINS)
            )
            for name, values in draws.items()
        ],
    )


def outcome_of(tally: FitGames, number: int | None = None) -> str:
    """What is counted, or so many of them. A tally does not say that marked cards are lands."""
    noun = (tally.setups[tally.commonest] or Repeats)._heading.lower().removesuffix("s")
    return f"{noun}s" if number is None else counted(number, noun)


def commonest_setup(tally: FitGames) -> str:
    setup = tally.setups[tally.commonest]
    if isinstance(setup, HandCount):
        return f"{outcome_of(tally, setup.in_deck)} in {setup.deck_size} and a hand of {setup.hand}"
    return "no card sent back" if setup is None else str(setup)


def require_variety(tally: FitGames) -> None:
    if np.count_nonzero(tally.usual_laws[tally.commonest]) < 2:
        remedy = "Name the lands with --lands." if tally.of_hands else "Name more --models."
        raise InputError(f"With {commonest_setup(tally)}, every game comes out alike. {remedy}")


def about_setups(tally: FitGames) -> list[str]:
    count = tally.cells["setup"].nunique()
    said = [f"Every game had {commonest_setup(tally)}."]
    if count > 1:
        said = [
            f"Each game is scored against its own set-up, of {count:,}. The commonest has "
            f"{commonest_setup(tally)}."
        ]
    if tally.of_hands:
        said.append(
            "Only first hands count. The marked cards are those that a table counts, or the lands "
            "that --lands or a log names. In other whole decks they are the basic lands, or else a "
            "card that makes up a fifth of the deck, or else the first 40% of the list."
        )
    return said


def about_tilts(tally: FitGames, parts: str) -> list[str]:
    usual = "a fair deal" if tally.of_hands else f"the mean of {listed(tally.models)}"
    said = [
        f"{parts} may differ from {usual}, and from each other, in the mean and in the spread "
        f"(standard deviation) of {outcome_of(tally)}. Beforehand, a difference of about "
        f"{PAIR_DIFFERENCE} standard deviations of one game is taken as typical.",
        *about_setups(tally),
    ]
    if tally.cells["setup"].nunique() > 1:
        said.append("Means and spreads are carried over to the commonest set-up, to be comparable.")
    return said


def kept_hands_caution(tally: FitGames) -> list[Caution]:
    if not tally.kept_only:
        return []
    return [
        Caution(
            "kept-hands",
            "Rejected hands were not logged, so this compares the hands that players kept. A "
            "difference may lie in how they mulligan, and not in the shuffle.",
        )
    ]
