"""DataFrames and arrays as tables. A row's "line" is its place in the frame, from 1."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from ...core.arrays import Coded
from ...core.games import Rows
from ...limits import MAX_COLUMNS
from ..cells import as_label
from ..options import ReadLog, ReadOptions
from ..sources import Source
from .advice import is_sheet, not_understood
from .batch import TableBatch, is_blank
from .candidates import Candidate
from .header import Header, Kind
from .headerless import are_positions, positions_header
from .kinds import rows_of
from .recognition import header_of, header_of_numbers
from .values import hits

_SAMPLE_ROWS = 100
_BATCH_ROWS = 2**22
_BATCH_GAMES = 2**12  # each is a dozen Python objects
_PLAIN_TIMES = {f"datetime64[{unit}]" for unit in ("s", "ms", "us", "ns")}
_TYPED_ROWS = 10_000  # a longer frame was not typed, and is not searched for the word "Total"


def recognises_frame(frame: Any, options: ReadOptions) -> bool:
    if _headed(frame, options) is not None or options.columns:
        return True
    return hasattr(frame, "columns") and is_sheet(_first_rows(frame), options)


def read_frame(source: Source, options: ReadOptions, log: ReadLog) -> Iterator[Rows]:
    found = _headed(source.frame, options)
    if found is None:
        raise not_understood(f"the {source.name}", _first_rows(source.frame), options)
    header, frame = found
    return rows_of(header, _tables(source.name, frame, header, options), options, log)


def _headed(frame: Any, options: ReadOptions) -> tuple[Header, Any] | None:
    import pandas as pd

    frame = pd.DataFrame(frame)
    if frame.shape[1] > MAX_COLUMNS:
        return None
    if frame.columns.name == "repeats":  # a crosstab, less the margins that it may have
        frame = frame.drop(index="All", columns="All", errors="ignore")
        frame = frame.rename(columns=lambda name: re.sub("^(?=[0-9])", "repeats_", as_label(name)))
    # A named index holds data, as after groupby; an index of words may hold "Total".
    if any(frame.index.names) or not pd.api.types.is_numeric_dtype(frame.index):
        redundant = all(name in frame.columns for name in frame.index.names)
        frame = frame.reset_index(drop=redundant, allow_duplicates=True)
    headings, *below = _first_rows(frame)
    numbered = all(isinstance(name, int) for name in frame.columns)
    candidate = Candidate(headings, below, options)
    if header := header_of(candidate) or (None if numbered else header_of_numbers(candidate)):
        return header, frame
    if numbered and frame.shape[1] == 1 and hits(candidate.filled(0), options):
        counted = "repeats" if options.speaks_of_returns else "hits"
        return Header.unheaded(Kind.COUNTS, 1, {counted: 0}), frame
    if numbered:
        frame = frame.dropna(axis="columns", how="all")  # what a trailing comma leaves
        start = frame.head(100).dropna().to_numpy()
        if (
            start.dtype.kind in "iuf"
            and frame.shape[1] > 1
            and are_positions(start.tolist(), options)
        ):
            return positions_header(frame.shape[1]), frame
    return None


def _first_rows(frame: Any) -> list[list[Any]]:
    """Its headings, then enough rows to tell what each column holds."""
    import pandas as pd

    start = pd.DataFrame(frame[:_SAMPLE_ROWS]).astype(object)
    return [list(start.columns), *start.where(start.notna(), "").to_numpy().tolist()]


def _tables(name: str, frame: Any, header: Header, options: ReadOptions) -> Iterator[TableBatch]:
    needed = header.needed(name, options)
    size = _BATCH_GAMES if header.kind is Kind.GAMES else _BATCH_ROWS
    for start in range(0, len(frame), size):
        part = frame.iloc[start : start + size]
        if len(frame) <= _TYPED_ROWS:
            captions = _column(part.iloc[:, 0])
        else:
            captions = Coded.repeated(None, len(part))
        yield TableBatch(
            name,
            np.arange(start + 1, start + len(part) + 1),
            {column: _column(part.iloc[:, index]) for column, index in needed.items()},
            captions,
            is_blank(captions),
        )


def _column(series: Any) -> Coded[Any]:
    try:
        codes, distinct = series.factorize()
    except (TypeError, NotImplementedError):  # lists of cards
        cells = series.tolist()
        for row in np.flatnonzero(series.isna()):
            cells[row] = ""
        return Coded(cells, np.arange(len(cells)))
    cells = _times(distinct) if str(series.dtype) in _PLAIN_TIMES else distinct.tolist()
    if str(series.dtype).lower() == "float32":  # with no more digits than it was given
        cells = [float(str(np.float32(cell))) for cell in cells]
    if (missing := codes < 0).any():
        codes = np.where(missing, len(cells), codes)
        cells.append("")
    return Coded(cells, codes)


def _times(times: Any) -> list[str]:
    """As ``as_label`` would write them, in a third of the time that Timestamps take."""
    texts = np.datetime_as_string(times.to_numpy(), unit="us").tolist()
    return [text.removesuffix(".000000").removesuffix("T00:00:00") for text in texts]
