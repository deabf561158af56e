"""A sheet to fill in, one row a game, which the table reader takes back at any stage."""

import csv
from collections.abc import Mapping, Sequence
from pathlib import Path

from .._errors import InputError
from .._files import PathLike, replacing
from .._statistics.scenario import Scenario

Settings = Mapping[str, int | str]

MAX_SHEET_ROWS = 5_000


def scenario_settings(scenario: Scenario) -> Settings:
    return {
        "deck_size": scenario.deck_size,
        "hand": scenario.hand,
        "returned": scenario.returned,
        "top": scenario.top,
        "copies": "|".join(map(str, scenario.copies)),  # a spreadsheet would make 2,1 a number
        "watch": scenario.watch,
    }


def write_blank_sheet(path: PathLike, result: str, parts: Sequence[tuple[Settings, int]]) -> int:
    """For each part, its settings in so many rows, beside an empty ``result``. Returns the rows."""
    suffix = Path(path).suffix.lower()
    if suffix not in (".csv", ".xlsx"):
        raise InputError(f"Cannot write {path}: a sheet's name ends in .csv or .xlsx.")
    if Path(path).exists():
        raise InputError(f"{path} exists, and may hold games. Give another name, or delete it.")
    rows: list[list[object]] = [["game", result, *parts[0][0], "notes"]]
    for settings, games in parts:
        for _ in range(min(games, MAX_SHEET_ROWS // len(parts))):
            rows.append([len(rows), None, *settings.values(), None])
    with replacing(path) as draft:
        (_write_csv if suffix == ".csv" else _write_workbook)(draft, rows)
    return len(rows) - 1


def _write_csv(path: Path, rows: list[list[object]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)


def _write_workbook(path: Path, rows: list[list[object]]) -> None:
    from openpyxl import Workbook

    workbook = Workbook()
    for row in rows:
        workbook.active.append(row)
    workbook.active.freeze_panes = "A2"
    workbook.save(path)
