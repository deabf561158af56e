"""An audit's charts, as far as its data allows."""

from collections.abc import Iterator
from dataclasses import replace
from math import log, log10

import numpy as np

from ....core.arrays import Floats
from ....evidence.alternatives import SIZES
from ....evidence.factors import log_mean
from ....evidence.histogram import Histogram
from ....report.document import BarChart, Chart, HeatMap, LineChart, Series
from ..finding import Test, strongest
from ..luck.figures import Luck
from ..seen import Seen
from ..study import Study
from ..tallied import Tallied, tallied_in
from ..verdict import Judgement
from ..views import View
from ..written_counts import histogram_under, kinds_in
from .effects import marked_cards
from .luck import hands_chart

_LOG10_FACTOR = "log10 Bayes factor against fair"
_LARGEST_MAP = 250  # cards a side


def charts(judgement: Judgement, study: Study, luck: Luck) -> Iterator[Chart]:
    """The first is the one that a player would show."""
    seen, threshold = judgement.seen, {"biased": -log10(judgement.alpha)}
    hands, what = seen.hands, f"number of {marked_cards(seen.hands)}"
    of_lands = luck.hands.are_first and luck.hands.are_of_lands
    if of_lands:
        yield hands_chart(luck.hands)
    for tallied in tallied_in(seen.tally):
        yield _of_tally(tallied)
    if Test.HAND in hands.counts and not of_lands:
        yield _against_fair(hands.counts[Test.HAND], "Opening hands", what)
    if hands.kept:
        yield _against_fair(hands.kept, "First hands kept, among all games", what)
    for kind in kinds_in(seen.tally):
        histogram = histogram_under(study.settings.fair_mulligan, seen.tally[kind])
        yield _against_fair(histogram, kind._heading, kind._heading.lower())
    if judgement.impossible or not judgement.ran:
        return
    earlier = [Seen.of(part, judgement.reading) for part in study.snapshots]
    earlier = [part for part in earlier if 0 < part.total(View.GAMES) < judgement.games]
    if study.ordered and len(earlier) > 1:
        points = [*(replace(judgement.alone, seen=part) for part in earlier), judgement.alone]
        trail = [float(log_mean(point.factors[0])) / log(10) for point in points]
        yield LineChart(
            title="Evidence as the games accumulate"
            + ", with no regard to groups" * (len(study.seen.tally.groups) > 1),
            x_label="games",
            y_label=_LOG10_FACTOR,
            x=[point.seen.total(View.GAMES) for point in points],
            lines=[Series("all games pooled", trail)],
            levels=threshold,
            log_x=True,
        )
    by_size = {"all tests": judgement.factors}
    if (lead := strongest(judgement.ran)).name == Test.LIST_DRIFT:  # which has no prior to vary
        sized = strongest(finding for finding in judgement.ran if finding is not lead)
        by_size[str(sized.name)] = sized.logs[0]
    yield LineChart(
        title="Sensitivity to the prior",
        x_label="size of effect that the prior expects, in standard deviations a game",
        y_label=_LOG10_FACTOR,
        x=SIZES.tolist(),
        lines=[Series(name, (factors / log(10)).tolist()) for name, factors in by_size.items()],
        levels=threshold,
        log_x=True,
    )
    shuffles = max(seen.whole_decks, key=lambda part: part.games, default=None)
    if shuffles and shuffles.marked.size <= _LARGEST_MAP:
        yield _by_position(shuffles.position_scores().T)


def _of_tally(tallied: Tallied) -> Chart:
    """In standard deviations, as one outcome may hold nearly all the games."""
    deviations, names = tallied.deviations[0], tallied.listing.names
    if len(deviations) > 1:
        return _by_position(deviations)
    return BarChart(
        title="Each count against its fair chance",
        x_label="place from the top" if tallied.listing.cards else "outcome",
        y_label="standard deviations from fair",
        categories=[name.removeprefix("place ") for name in names],
        bars=[Series("seen", deviations[0].tolist())],
    )


def _by_position(deviations: Floats) -> HeatMap:
    return HeatMap(
        title="Card by position",
        x_label="place from the top",
        y_label="card, in list order",
        value_label="standard deviations from fair",
        values=deviations.tolist(),
    )


def _against_fair(histogram: Histogram, title: str, x_label: str) -> BarChart:
    seen, expected = 100 * np.array(histogram.shares())
    variance = histogram.over_rows(histogram.chances * (1 - histogram.chances))[0]
    spread = 196 * np.sqrt(variance) / histogram.games.sum()
    fair = (
        values.tolist()
        for values in (expected, np.maximum(expected - spread, 0), expected + spread)
    )
    return BarChart(
        title=title,
        x_label=x_label,
        y_label="percent of games",
        categories=[str(count) for count in range(len(seen))],
        bars=[Series("observed", seen.tolist())],
        points=[Series("fair, with 95% range", *fair)],
    )
