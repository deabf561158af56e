"""The groups of ``--by``: their table, and a caution where pooling them misleads."""

import math
from collections.abc import Iterator

from ....report.document import Block, Caution, Heading, Paragraph, Table
from ....report.words import counted, factor
from ...grouping import name_of
from ..standings import Ranking
from .conclusion import fit_p, posterior

_FALSE_ALARMS = 0.05


def disagreement(ranking: Ranking) -> Iterator[Caution]:
    """Games from two models, taken together, can fit a third very well."""
    if (best := ranking.best) is None:
        return
    at = ranking.standings.index(best)
    winners = {name: own.best for name, own in ranking.groups.items() if own.best}
    leads = {
        name: own.lead_over(ranking.groups[name].standings[at]) for name, own in winners.items()
    }
    # A true model loses by a factor of k at most once in k times, to each rival in each group.
    chances = len(ranking.groups) * max(len(ranking.standings) - 1, 1)
    clear = [name for name, lead in leads.items() if lead >= math.log10(chances / _FALSE_ALARMS)]
    if clear:
        name = max(clear, key=leads.__getitem__)
        yield Caution(
            "groups-disagree",
            f"The groups disagree with the whole: {best.name} is clearly beaten in {len(clear)} "
            f"of {counted(len(ranking.groups), 'group')}. In {name_of(name) or '(blank)'}, "
            f"{winners[name].name} beats it by a factor of {factor(leads[name])}. Games "
            "from different mulligans can together resemble another, so quote the groups.",
        )


def group_table(ranking: Ranking) -> Iterator[Block]:
    if not ranking.groups:
        return
    rows = []
    for name, group in ranking.groups.items():
        best = group.best
        found = [best.name, posterior(group, best), fit_p(best)] if best else ["none", "", ""]
        rows.append([name_of(name) or "(blank)", found[0], f"{group.games:,}", *found[1:]])
    yield Heading(f"By {', '.join(ranking.scored.by)}")
    yield Table(
        ["Group", "Best model", "Games", "Its posterior", "Its fit p"], rows, text_columns=2
    )
    yield Paragraph("Even under the true model, about one group in 20 has a fit p below 0.05.")
