"""What the studies share: Markdown, number formats and the look of a chart."""

import math
from collections.abc import Iterable, Mapping, Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure

Block = str | Figure  # Markdown, or a chart whose title is its alternative text

# Okabe and Ito's palette, which colour-blind readers can tell apart.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")


def table(columns: Sequence[str], rows: Iterable[Sequence[object]], text_columns: int = 1) -> str:
    """The first ``text_columns`` align left, and the rest right."""
    rules = [":--" if index < text_columns else "--:" for index in range(len(columns))]
    head, *body = (f"| {' | '.join(map(str, cells))} |" for cells in (columns, *rows))
    return "\n".join([head, f"|{'|'.join(rules)}|", *body])


def sections(report: str) -> dict[str, list[str]]:
    """The paragraphs and tables of a Markdown report, by heading. The first is its title."""
    found: dict[str, list[str]] = {}
    for block in report.strip().split("\n\n"):
        if block.startswith("#"):
            section = found[block.lstrip("# ")] = []
        else:
            section.append(block)
    return found


def factor(log10: float) -> str:
    """A Bayes factor from its logarithm, which may be far beyond a float's range."""
    if -3 <= log10 < 5:
        return f"{10**log10:,.0f}" if log10 >= 2 else f"{10**log10:.3g}"
    exponent = math.floor(log10)
    mantissa, carry = f"{10 ** (log10 - exponent):.2e}".split("e")
    return f"{mantissa}e{exponent + int(carry)}"


def listed(items: Sequence[str]) -> str:
    return "".join(items) if len(items) < 2 else f"{', '.join(items[:-1])} and {items[-1]}"


def chart(title: str, x_label: str, y_label: str) -> tuple[Figure, Axes]:
    """Narrow, so that its text stays legible when a phone shrinks it."""
    figure = Figure(figsize=(5.6, 3.5), dpi=150, layout="constrained")
    figure.suptitle(title, fontsize=11, fontweight="bold")
    axes = figure.add_subplot(xlabel=x_label, ylabel=y_label)
    axes.set_prop_cycle(color=_COLOURS)
    return figure, axes


def grid_and_legend(axes: Axes, columns: int) -> None:
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", color="#e8e8e8")
    axes.set_axisbelow(True)
    axes.figure.legend(
        loc="outside lower center", ncols=columns, frameon=False, fontsize=9, columnspacing=1.2
    )


def line_chart(
    title: str, x_label: str, y_label: str, x: Sequence[int], lines: Mapping[str, Sequence[float]]
) -> Figure:
    figure, axes = chart(title, x_label, y_label)
    for name, values in lines.items():
        axes.plot(x, values, marker=".", label=name)
    axes.set_xticks(x)
    grid_and_legend(axes, columns=math.ceil(len(lines) / 2) if len(lines) > 3 else len(lines))
    return figure
