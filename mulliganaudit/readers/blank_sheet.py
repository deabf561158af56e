"""A sheet to fill in, one row a game, which the table reader takes back at any stage."""

import csv
import io
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

from ..core.statistic import Statistic
from ..errors import InputError
from ..files import PathLike, replacing

MAX_SHEET_ROWS = 5_000


class Sheet(NamedTuple):
    path: str
    rows: int


def columns_of(statistic: Statistic) -> dict[str, Any]:
    """Its setting. A list has bars between its numbers: a spreadsheet would make 2,1 a number."""
    setting = asdict(statistic).items()
    return {name: "|".join(map(str, v)) if isinstance(v, tuple) else v for name, v in setting}


def write_blank_sheet(path: PathLike, games: Mapping[Any, int], overwrite: bool = False) -> Sheet:
    """Each statistic's setting in so many rows, beside an empty cell for its outcome."""
    suffix = Path(path).suffix.lower()
    if suffix not in (".csv", ".xlsx"):
        raise InputError(f"Cannot write {path}: a sheet's name ends in .csv or .xlsx.")
    first = next(iter(games))
    rows: list[list[object]] = [["game", first._column, *columns_of(first), "notes"]]
    for statistic, wanted in games.items():
        setting = columns_of(statistic).values()
        for _ in range(min(wanted, MAX_SHEET_ROWS // len(games))):
            rows.append([len(rows), None, *setting, None])
    with replacing(path, overwrite=overwrite) as draft:
        (_write_csv if suffix == ".csv" else _write_workbook)(draft, rows)
    return Sheet(str(path), len(rows) - 1)


def _write_csv(path: Path, rows: list[list[object]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)


def _write_workbook(path: Path, rows: list[list[object]]) -> None:
    from openpyxl import Workbook

    workbook = Workbook()
    for row in rows:
        workbook.active.append(row)
    workbook.active.freeze_panes = "A2"
    # A zip file that fails to write prints a traceback as it is collected.
    workbook.save(content := io.BytesIO())
    path.write_bytes(content.getvalue())
