"""Records as CSV that a spreadsheet will not run."""

import csv
import io
from collections.abc import Mapping, Sequence

from .words import printable

_FORMULA_STARTS = ("=", "+", "-", "@")


def to_csv(records: Sequence[Mapping[str, object]]) -> str:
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
