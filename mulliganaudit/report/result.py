"""What every command's result can do."""

import csv
import io
import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from ..files import PathLike, replacing
from .document import Code, Document
from .markdown import to_markdown
from .provenance import Provenance, without_paths
from .saving import report_format, sealed
from .words import printable

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


_FORMULA_STARTS = ("=", "+", "-", "@")


class Result(ABC):
    """Subclasses are ``@dataclass(frozen=True, repr=False)`` and supply the three private views."""

    _provenance = Provenance()  # ``@recorded`` sets it

    @abstractmethod
    def _keys(self) -> Mapping[str, Any]:
        """The JSON object."""

    @abstractmethod
    def _records(self) -> list[dict[str, Any]]:
        """The rows of the data frame."""

    @abstractmethod
    def _document(self) -> Document:
        """What people read: the conclusion, then the figures, then the assumptions."""

    def to_dict(self) -> dict[str, Any]:
        """What ``--json`` prints: plain types, with None for what is infinite or undefined."""
        return self._as_dict(self._shown())

    def _as_dict(self, document: Document) -> dict[str, Any]:
        cautions = dict.fromkeys([*self._provenance.warned, *document.cautions])
        return _strict({**self._keys(), "warnings": list(map(asdict, cautions))})

    def to_frame(self) -> "pd.DataFrame":
        """The main table as a pandas DataFrame."""
        import pandas as pd

        return pd.DataFrame(self._records())

    def to_markdown(self) -> str:
        """The report as text for a forum post, which ends with how to reproduce it."""
        return to_markdown(self._report())

    def save_report(self, path: PathLike, *, overwrite: bool = False) -> None:
        """Write a self-contained ``.html`` page, a ``.md`` post, or the main table as ``.csv``.

        overwrite: replace any file but an input, and not only our own unchanged page or post.
        """
        self._save_report(path, overwrite)

    def plot(self) -> "Figure":
        """The report's charts as one matplotlib figure, to show in a notebook or ``savefig``."""
        from .charts import to_figure

        return to_figure(self._shown())

    def _report(self, command_line: str | None = None) -> Document:
        document = self._shown()
        return Document(document.title, [*document.blocks, self._provenance.block(command_line)])

    def _shown(self) -> Document:
        """For others to see. Its commands keep only the paths within the working folder."""
        paths = self._provenance.paths

        def posted(code: Code) -> Code:
            return without_paths(code, paths, every=False)

        return without_paths(self._document(), paths, code=posted)

    def _printed(self) -> Document:
        """For the user, who may paste its commands."""
        return without_paths(self._document(), self._provenance.paths, code=lambda code: code)

    def _shown_records(self) -> list[dict[str, Any]]:
        return without_paths(_strict(self._records()), self._provenance.paths)

    def _save_report(self, path: PathLike, overwrite: bool, command: str | None = None) -> None:
        self._provenance.check_unread(path)
        markup = report_format(path, overwrite)
        if markup == "html":
            from .html import to_html

            content = sealed(to_html(self._report(command)).encode(), markup)
        elif markup == "markdown":
            content = sealed(to_markdown(self._report(command)).encode(), markup)
        else:
            content = to_csv(self._shown_records()).encode()
        with replacing(path, overwrite=overwrite or markup != "csv") as draft:
            draft.write_bytes(content)

    def _repr_html_(self) -> str:
        from .html import to_html

        return to_html(self._shown(), whole_page=False)

    def __repr__(self) -> str:
        from .terminal import to_text

        return to_text(self._printed())


def _strict(value: Any) -> Any:
    if hasattr(value, "tolist"):  # NumPy arrays and scalars
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): _strict(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_strict(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def to_csv(records: Sequence[Mapping[str, object]]) -> str:
    """CSV that a spreadsheet will not run."""
    columns = list(dict.fromkeys(column for record in records for column in record))
    page = io.StringIO()
    writer = csv.writer(page, lineterminator="\n")
    writer.writerow(map(_cell, columns))
    writer.writerows([_cell(record.get(column)) for column in columns] for record in records)
    return page.getvalue()


def _cell(value: object) -> object:
    if not isinstance(value, str):
        return value
    # A leading apostrophe is how spreadsheets mark a cell as text.
    text = printable(value)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text
