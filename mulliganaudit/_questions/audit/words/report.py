"""An audit in words: the verdict, the suspect, the tests, and what the data could not show."""

from collections.abc import Iterator
from math import log

from ...._report.document import Block, Bullets, Charts, Document, Heading, Paragraph, Table
from ...._report.words import counted, factor
from ...grouping import name_of
from ...reading_notes import skipped_blocks
from ..finding import Stage
from ..suspects import Audited
from .cautions import cautions, decisive
from .charts import charts
from .limits import assumptions, blind_spots
from .verdict import points, verdict

_MOST_GROUPS = 60


def document(audit: Audited) -> Document:
    judgement, study = audit.judgement, audit.study
    blocks = [*decisive(audit), *verdict(audit), *cautions(audit)]
    blocks += [*_groups(audit), *_stages(audit), *_tests(audit)]
    blocks.append(Charts(lambda: charts(judgement, study)))
    if not judgement.biased:
        blocks += [Heading("What this data could not have shown"), Bullets(blind_spots(judgement))]
    blocks += [Heading("Assumptions"), Bullets([*assumptions(judgement, study), *study.log.notes])]
    blocks += skipped_blocks(study.log)
    return Document(f"Audit of {counted(judgement.games, 'game')}", blocks)


def _stages(audit: Audited) -> Iterator[Block]:
    judgement = audit.judgement
    if len(judgement.stages) < 2 or judgement.seen.shuffles or judgement.impossible:
        return
    rows = [
        [
            str(name),
            f"{stage.games:,}",
            factor(stage.log_evidence / log(10)),
            "none" if stage.bound is None else f"{stage.bound:.3f}",
        ]
        for name, stage in judgement.stages.items()
    ]
    yield Heading("The stages")
    yield Table(
        ["Stage", "Games that show it", "Bayes factor against fair", "Bound per game"], rows
    )
    if (given := judgement.bound_given_mulligan) is not None:
        seen = counted(judgement.stages[Stage.MULLIGAN].games, "mulligan")
        yield Paragraph(
            f"Given a mulligan, the {seen} seen allow an error of up to {points(given)}."
        )


def _groups(audit: Audited) -> Iterator[Block]:
    if len(audit.groups) < 2:
        return
    groups = list(audit.groups.items())
    yield Heading(f"By {'/'.join(audit.study.settings.by) or 'mode'}")
    if len(groups) > _MOST_GROUPS:
        yield Paragraph(
            f"These {_MOST_GROUPS} of the {len(groups):,} groups have the most evidence."
        )
        groups = sorted(groups, key=lambda pair: -pair[1].judgement.log10_evidence)[:_MOST_GROUPS]
    rows = [
        [
            name_of(name) or "(none)",
            group.judgement.verdict,
            group.suspect or "",
            f"{group.judgement.games:,}",
            factor(group.judgement.log10_evidence),
            "none" if group.judgement.bound is None else f"{group.judgement.bound:.3f}",
        ]
        for name, group in groups
    ]
    yield Table(["Group", "Verdict", "Suspect", "Games", "Bayes factor", "Bound"], rows, 3)


def _tests(audit: Audited) -> Iterator[Block]:
    if len(audit.judgement.tests) > 1 and not (
        audit.judgement.impossible and audit.judgement.seen.misdeals
    ):
        ranked = sorted(audit.judgement.tests.items(), key=lambda pair: -pair[1])
        yield Heading("The tests")
        yield Table(
            ["Test", "Bayes factor against fair"], [[name, factor(f)] for name, f in ranked]
        )
