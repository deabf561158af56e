"""An audit's charts, as far as its data allows."""

from collections.abc import Iterator
from math import log, log10

import numpy as np

from ...._evidence.alternatives import SIZES
from ...._evidence.log_scale import log_mean
from ...._report.document import BarChart, Chart, HeatMap, LineChart, Series
from ..finding import Test, strongest
from ..histograms import Histogram
from ..study import Study
from ..verdict import Judgement, evidence

_LOG10_FACTOR = "log10 Bayes factor against fair"
_LARGEST_MAP = 250  # cards a side


def charts(judgement: Judgement, study: Study) -> Iterator[Chart]:
    tally, threshold = judgement.tally, {"biased": -log10(judgement.alpha)}
    hands = tally.first_hands
    what = f"number of {hands.marked_words}"
    if Test.HAND in hands.counts:
        yield _against_fair(hands.counts[Test.HAND].histogram(), "Opening hands", what)
    if hands.kept:
        yield _against_fair(hands.kept.histogram(), "First hands kept, among all games", what)
    if tally.repeats and tally.repeats.games:
        yield _against_fair(tally.repeats.histogram(), "Cards that came back", "repeats")
    if tally.ruled_out or not judgement.ran:
        return
    points = [*(part for part in study.snapshots if part.games < tally.games), tally]
    if study.ordered and len(points) > 2:
        trail = [float(log_mean(evidence(part, part.findings()))) / log(10) for part in points]
        yield LineChart(
            title="Evidence as the games accumulate"
            + ", with no regard to groups" * (len(study.groups) > 1),
            x_label="games",
            y_label=_LOG10_FACTOR,
            x=[part.games for part in points],
            lines=[Series("all games pooled", trail)],
            levels=threshold,
            log_x=True,
        )
    by_size = {"all tests": judgement.factors}
    if (lead := strongest(judgement.ran)).test == Test.LIST_DRIFT:  # which has no prior to vary
        sized = strongest(finding for finding in judgement.ran if finding is not lead)
        by_size[str(sized.test)] = sized.factors
    yield LineChart(
        title="Sensitivity to the prior",
        x_label="size of effect that the prior expects, in standard deviations a game",
        y_label=_LOG10_FACTOR,
        x=SIZES.tolist(),
        lines=[Series(name, (factors / log(10)).tolist()) for name, factors in by_size.items()],
        levels=threshold,
        log_x=True,
    )
    shuffles = max(tally.shuffles.values(), key=lambda part: part.games, default=None)
    if shuffles and shuffles.layout.size <= _LARGEST_MAP:
        yield HeatMap(
            title="Card by position",
            x_label="place from the top",
            y_label="card, in list order",
            value_label="standard deviations from fair",
            values=shuffles.position_scores().T.tolist(),
        )


def _against_fair(histogram: Histogram, title: str, x_label: str) -> BarChart:
    events, scale = histogram.events, 100 / histogram.games
    spread = 1.96 * np.sqrt(histogram.games_by_row @ (histogram.chances * (1 - histogram.chances)))
    low, high = np.maximum(events.expected - spread, 0), events.expected + spread
    fair = ((scale * values).tolist() for values in (events.expected, low, high))
    return BarChart(
        title=title,
        x_label=x_label,
        y_label="percent of games",
        categories=[str(count) for count in range(len(events.seen))],
        bars=[Series("observed", (scale * events.seen).tolist())],
        points=[Series("fair, with 95% range", *fair)],
    )
