"""The groups of ``--by``: their table, and a caution where pooling them misleads."""

import math
from collections.abc import Iterator

from ...._report.document import Block, Caution, Heading, Paragraph, Table
from ...._report.words import counted, factor
from ..result import Comparison
from .conclusion import fit_p, posterior

_FALSE_ALARMS = 0.05


def disagreement(result: Comparison) -> Iterator[Caution]:
    """Games from two models, taken together, can fit a third very well."""
    if result.best is None:
        return
    leads = {
        name: group.log10_bayes_factors[group.best][result.best]
        for name, group in result.groups.items()
        if group.best and group.best != result.best
    }
    # A true model loses by a factor of k at most once in k times, to each rival in each group.
    chances = len(result.groups) * (len(result.posteriors) - 1)
    clear = [name for name, lead in leads.items() if lead >= math.log10(chances / _FALSE_ALARMS)]
    if clear:
        name = max(clear, key=leads.__getitem__)
        yield Caution(
            f"The groups disagree with the whole: {result.best} is clearly beaten in {len(clear)} "
            f"of {counted(len(result.groups), 'group')}. In {name or '(blank)'}, "
            f"{result.groups[name].best} beats it by a factor of {factor(leads[name])}. Games "
            "from different mulligans can together resemble another, so quote the groups."
        )


def group_table(result: Comparison) -> Iterator[Block]:
    if not result.groups:
        return
    rows = []
    for name, group in result.groups.items():
        best = next((each for each in group._standings if each.rule.name == group.best), None)
        found = [group.best, posterior(group, best), fit_p(best)] if best else ["none", "", ""]
        rows.append([name or "(blank)", found[0] or "", f"{group.games:,}", *map(str, found[1:])])
    yield Heading(f"By {', '.join(result._tally.by)}")
    yield Table(
        ["Group", "Best model", "Games", "Its posterior", "Its fit p"], rows, text_columns=2
    )
    yield Paragraph("Even under the true model, about one group in 20 has a fit p below 0.05.")
