"""A result that uses every kind of block, with names chosen to break each format."""

from dataclasses import dataclass

from mulliganaudit.report import document as doc
from mulliganaudit.report.provenance import recorded
from mulliganaudit.report.result import Result

HOSTILE = [
    "<script>alert(1)</script>",
    "=1+1",
    "[bold]",
    "a|b",
    r"$\nonsense{$",
    "![x](y) *z* _w_ `v` &amp; ~~u~~",
    "1. # {{ 7*7 }}",
]


def document_naming(name):
    series = doc.Series(name, [1, 2, float("inf")], [0, 1, 2], [2, 3, 4])
    labels = {"title": name, "x_label": name, "y_label": name}
    return doc.Document(
        name,
        [
            doc.Conclusion(name),
            doc.Caution("sample", name),
            doc.Heading(name),
            doc.Paragraph(name),
            doc.Bullets([name]),
            doc.Code(name),
            doc.Table([name, "Games"], [[name, "-12"]]),
            doc.BarChart(**labels, categories=[name, "b", "c"], bars=[series], points=[series]),
            doc.LineChart(**labels, x=[1, 10, 100], lines=[series], levels={name: 2}, log_x=True),
            doc.HeatMap(**labels, value_label=name, values=[[1, -5], [0, float("nan")]]),
        ],
    )


@dataclass(frozen=True, repr=False)
class Named(Result):
    name: str

    def _keys(self):
        return {"name": self.name}

    def _records(self):
        return [{"name": self.name, "games": -12, "share": float("nan")}]

    def _document(self):
        return document_naming(self.name)


@recorded
def study(data=None, *, models=None, dataset=None, by=None):
    return Named("Sample")
