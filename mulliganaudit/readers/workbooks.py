"""An XLSX workbook as one CSV text a sheet, so that it is read exactly as a saved table is.

openpyxl does the reading. ``pandas.read_excel`` would build each sheet whole before the limits on
its size could be checked.
"""

import csv
import io
import warnings
import zipfile
from typing import Any

from ..errors import InputError, quoted
from ..limits import MAX_COLUMNS, MAX_LINE_BYTES, MAX_WORKBOOK_BYTES, MAX_WORKBOOK_EXPANSION
from .cells import as_label
from .streams import Chunks, TextStream, as_text, chunks_of

ZIP_MARK = b"PK\x03\x04"
_EXCEL_ROWS = 2**20
_MEGABYTE = 2**20


def sheets(name: str, chunks: Chunks) -> dict[str, TextStream]:
    """The sheets that hold anything, by title. A line's number is its row's."""
    file = io.BytesIO()
    for chunk in chunks:
        file.write(chunk)
        _check_size(name, file.tell(), MAX_WORKBOOK_BYTES)
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles, which we do not read
            texts = {sheet.title: _as_csv(name, sheet) for sheet in _open(name, file).worksheets}
    except (InputError, MemoryError):
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise
        raise InputError(
            f"{name} is a zip file, but not an XLSX workbook that can be read. Save the table "
            "as CSV or XLSX again, or unpack the archive."
        ) from error
    return {
        title: as_text(f"{name}, sheet {quoted(title)}", chunks_of(io.BytesIO(text)))
        for title, text in texts.items()
        if text.strip()
    }


def _open(name: str, file: io.BytesIO) -> Any:
    from openpyxl import load_workbook

    archive = zipfile.ZipFile(file)
    _check_size(name, sum(part.file_size for part in archive.infolist()), MAX_WORKBOOK_BYTES)
    for part in archive.infolist():
        if part.file_size > _MEGABYTE and part.filename.endswith((".xml", ".rels")):
            _check_large_part(name, archive, part)
    return load_workbook(file, read_only=True, data_only=True, keep_links=False)


def _check_large_part(name: str, archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> None:
    """Parsed XML takes many times its size. A sheet is parsed by the row, other parts whole."""
    if part.file_size > MAX_WORKBOOK_EXPANSION * part.compress_size:
        raise InputError(
            f"A part of {name} unpacks to over {MAX_WORKBOOK_EXPANSION} times its size, which is "
            "the limit. Save the table as CSV."
        )
    if "worksheets/" not in part.filename:
        _check_size(name, part.file_size, MAX_LINE_BYTES)
        return
    with archive.open(part) as sheet:
        while len(xml := sheet.read(_MEGABYTE)) == _MEGABYTE:
            if b"row>" not in xml and b"row " not in xml:
                raise InputError(f"{name} has a row of over a megabyte. Save the table as CSV.")


def _as_csv(name: str, sheet: Any) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    sheet.reset_dimensions()  # some programs state a size that leaves rows out
    for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
        if number > _EXCEL_ROWS or len(row) > MAX_COLUMNS:
            raise InputError(
                f"{name}, sheet {quoted(sheet.title)} is over the limit of {_EXCEL_ROWS:,} rows "
                f"and {MAX_COLUMNS:,} columns. Copy the table to a new sheet."
            )
        cells = [as_label(cell) for cell in row]
        writer.writerow(cells if any(cells) else ())
        _check_size(name, text.tell(), MAX_WORKBOOK_BYTES)
    return text.getvalue().encode(errors="replace")


def _check_size(name: str, size: int, limit: int) -> None:
    if size > limit:
        raise InputError(
            f"{name} unpacks to more than the limit of {limit:,} bytes for a workbook or a part "
            "of one. Save the table as CSV, which may be of any size."
        )
