"""What a result says, before it has a format.

Every string here is plain text. Only the renderers add markup, and they escape all of it, so a
card's name can never turn into a tag, a formula or a table cell.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from ..errors import Caution as Caution

Numbers = Collection[float]  # a list or a NumPy array


@dataclass(frozen=True)
class Conclusion:
    """The answer in a player's words. It comes first."""

    text: str


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: str


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Code:
    """Text shown as it is, such as a command or a decklist."""

    text: str


@dataclass(frozen=True)
class Table:
    """Cells are already formatted. The first ``text_columns`` align left, the rest right."""

    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    text_columns: int = 1


@dataclass(frozen=True)
class Series:
    name: str
    values: Numbers
    low: Numbers | None = None  # an interval around each value
    high: Numbers | None = None


@dataclass(frozen=True, kw_only=True)
class BarChart:
    """Bars by category, with expectations drawn over them as points with intervals."""

    title: str
    x_label: str
    y_label: str
    categories: Sequence[str]
    bars: Sequence[Series]
    points: Sequence[Series] = ()
    levels: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class LineChart:
    """Curves over a shared x, with named horizontal levels such as a threshold."""

    title: str
    x_label: str
    y_label: str
    x: Numbers | Sequence[str]
    lines: Sequence[Series]
    levels: Mapping[str, float] = field(default_factory=dict)
    log_x: bool = False


@dataclass(frozen=True, kw_only=True)
class HeatMap:
    """Signed values, such as standard deviations from fair, a row of cells a row of values."""

    title: str
    x_label: str
    y_label: str
    value_label: str
    values: Sequence[Numbers]


Chart = BarChart | LineChart | HeatMap  # the terminal leaves these out


@dataclass(frozen=True)
class Charts:
    """Charts that take work, which is done only for a format that shows them."""

    work_out: Callable[[], Iterable[Chart]]


@dataclass(frozen=True)
class Folded:
    """What a page hides until it is asked for. Other formats print it under its summary.

    cautions: those that its blocks sum up, for the JSON.
    """

    summary: str
    blocks: Sequence["Block"]
    cautions: Sequence[Caution] = ()


Block = (
    Conclusion | Caution | Heading | Paragraph | Bullets | Code | Table | Chart | Charts | Folded
)


@dataclass(frozen=True)
class Document:
    title: str
    blocks: Sequence[Block]

    @cached_property
    def illustrated(self) -> list[Block]:
        """The blocks, with every chart worked out."""
        return _worked_out(self.blocks)

    @property
    def charts(self) -> list[Chart]:
        return [block for block in unfolded(self.illustrated) if isinstance(block, Chart)]

    @property
    def cautions(self) -> list[Caution]:
        folded = (c for block in self.blocks if isinstance(block, Folded) for c in block.cautions)
        return [*(block for block in self.blocks if isinstance(block, Caution)), *folded]


def unfolded(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        yield from (Heading(block.summary), *block.blocks) if isinstance(block, Folded) else [block]


def _worked_out(blocks: Iterable[Block]) -> list[Block]:
    done: list[Block] = []
    for block in blocks:
        if isinstance(block, Folded):
            block = replace(block, blocks=_worked_out(block.blocks))
        done += block.work_out() if isinstance(block, Charts) else [block]
    return done


def assumptions(items: Iterable[str]) -> list[Block]:
    """How every report ends."""
    return [Heading("Assumptions"), Bullets(list(items))]
