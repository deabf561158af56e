"""A table of expected repeats in words."""

from collections.abc import Iterator

from ...core.law import Law
from ...models.mulligans.words import what_separates
from ...models.statistics.hand_count import HandCount
from ...report import document as doc
from ...report.words import column_names, counted, listed, percent
from .expectations import Expectations


def document(table: Expectations) -> doc.Document:
    none = {name: law.pmf(0) for name, law in table.laws.items()}
    # Only a chance of 0 makes a repeat certain.
    seen = [f"{percent(1 - (p and max(p, 1e-9)))} under {name}" for name, p in none.items()]
    said, of_hands = f"The chance of at least one repeat is {listed(seen)}.", _is_of_hands(table)
    if of_hands:
        means = [f"{law.mean():.3f} under {name}" for name, law in table.laws.items()]
        said = f"The marked cards in a hand average {listed(means)}."
    blocks = [doc.Conclusion(said), *_figures(table)]
    blocks += _figures(table.bottomed) if table.bottomed else ()
    for one, other in table.lookalikes():
        advice = "" if of_hands else what_separates(one.rule, other.rule)
        blocks.append(
            doc.Paragraph(f"These counts cannot separate {one.name} from {other.name}. {advice}")
        )
    method = "exact"
    if not table.is_exact:
        games = {name: law._simulated_games for name, law in table.laws.items() if not law.exact}
        each = listed([f"{played:,} games for {name}" for name, played in games.items()])
        each = f"{table.simulate:,} games" if set(games.values()) == {table.simulate} else each
        method = f"simulated from {each} with seed {table.seed}; ± is a standard error"
    assumptions = [table.repeats._assumption, f"The probabilities are {method}."]
    assumptions += [model.description for model in table.models]
    return doc.Document(
        f"Expected {table.repeats._heading.lower()}", [*blocks, *doc.assumptions(assumptions)]
    )


def _is_of_hands(table: Expectations) -> bool:
    return isinstance(table.repeats, HandCount)


def _figures(table: Expectations) -> Iterator[doc.Block]:
    repeats, laws = table.repeats, table.laws
    if _is_of_hands(table):
        what = f"Marked cards in a hand of {repeats.hand}"
    elif repeats.watch == "bottomed":
        what = f"Bottomed cards (of {repeats.returned}) in the first {repeats.top} draws"
    elif all(model._mulligan.limit == "mulligans" for model in table.models):
        what = f"Cards of the rejected hand in the next {repeats.top} dealt"
    else:
        what = f"Cards with a returned card's name in the top {repeats.top}"
    yield doc.Heading(f"{what}: probability, and expected in {counted(table.games, 'game')}")
    yield doc.Table(
        [repeats._heading, *column_names(list(laws))],
        [
            [str(n), *(_cell(law, n, table.games) for law in laws.values())]
            for n in repeats.outcomes
        ],
    )
    yield doc.BarChart(
        title=what,
        x_label=repeats._heading,
        y_label="Probability",
        categories=list(map(str, repeats.outcomes)),
        bars=[_series(name, law) for name, law in laws.items()],
    )


def _cell(law: Law, repeats: int, games: int) -> str:
    chance = law.pmf(repeats)
    shown = f"{chance:.6f}" if chance >= 1e-5 or not chance else f"{chance:.1e}"
    if not law.exact:
        shown += f" ± {law._standard_errors[repeats]:.6f}"
    return f"{shown} {f'({games * chance:,.2f})':>{len(f'({games:,.2f})')}}"


def _series(name: str, law: Law) -> doc.Series:
    ends = (
        [] if law.exact else [law.probabilities + z * law._standard_errors for z in (-1.96, 1.96)]
    )
    return doc.Series(name, law.probabilities, *ends)
