"""A gallery of the known shuffle faults: what each looks like, and what the audit makes of it."""

from collections.abc import Iterator
from dataclasses import replace

from mulliganaudit import Audit, audit
from mulliganaudit._jit import new_stream
from mulliganaudit._models.shuffles.faults import FAULTS, deal
from mulliganaudit._report.document import (
    Block,
    Conclusion,
    Document,
    Heading,
    HeatMap,
    Paragraph,
    Table,
)
from mulliganaudit._report.words import factor, listed

CARDS, GAMES, SEED = 60, 20_000, 1
DECISIVE = 3  # the log10 Bayes factor of the default false-alarm rate


def by_position(result: Audit) -> float:
    return result.tests["card by position"]


def portrait(name: str, result: Audit) -> Iterator[Block]:
    report = result._document()
    yield Heading(name)
    if name in FAULTS:
        fault, verdict = FAULTS[name], next(b for b in report.blocks if isinstance(b, Conclusion))
        yield Paragraph(fault.mechanism)
        yield Paragraph(f"The audit says: {verdict.text}")
        yield Paragraph(f"Look for {fault.look_for}.")
    else:
        yield Paragraph(f"Fisher-Yates, for comparison. The bound is {result.bound:.3f}.")
    if name == "fair" or by_position(result) >= DECISIVE:
        (heat_map,) = (chart for chart in report.charts if isinstance(chart, HeatMap))
        yield replace(heat_map, title=f"Card by position: {name}")
    else:
        yield Paragraph("No card or place stands out in its map of card by position.")


def document() -> Document:
    results = {
        name: audit(deal(name, CARDS, GAMES, new_stream(SEED))) for name in ("fair", *FAULTS)
    }
    named = sum(results[name].suspect == name for name in FAULTS)
    unseen = [name for name in FAULTS if by_position(results[name]) < DECISIVE]
    rows = [
        [
            name,
            result.verdict,
            result.suspect or "",
            max(result.tests, key=result.tests.__getitem__) if result.suspect else "",
            factor(result.log10_evidence),
        ]
        for name, result in results.items()
    ]
    blocks: list[Block] = [
        Conclusion(
            f"The audit names {named} of these {len(FAULTS)} faults. Looking at card by position "
            f"alone misses {listed(unseen)}."
        ),
        Paragraph(
            f"Each shuffler dealt {GAMES:,} generated decks of {CARDS} distinct cards, with the "
            "first 24 as lands. These are the package's own models, which the audit also uses to "
            "name suspects, so this shows what the faults look like, not how often a name is right."
        ),
        Table(["Shuffler", "Verdict", "Suspect", "Strongest test", "Bayes factor"], rows, 4),
    ]
    for name, result in results.items():
        blocks += portrait(name, result)
    return Document("A gallery of shuffle faults", blocks)
