"""Tables of repeats or of positions."""

import numpy as np

from ...core.arrays import Coded, distinct
from ...core.games import Games
from ...core.statistic import HIDDEN, Observation
from ...models.statistics.positions import Positions
from ..cells import as_small_number
from ..options import ReadLog, ReadOptions
from .batch import TableBatch
from .header import Header
from .roles import BY_COLUMN
from .settings import settings_of


def long_rows(table: TableBatch, header: Header, options: ReadOptions, log: ReadLog) -> Games:
    """A game a row, or as many as its count says."""
    (column,) = header.outcomes
    counts = table.parse(column, as_small_number, dtype=np.int64)
    statistics = settings_of(table, BY_COLUMN[column], options, log)
    firsts, cell = distinct([statistics.codes, counts])
    seen = Coded([Observation(statistics[row], int(counts[row])) for row in firsts], cell)
    return possible(Games(**table.origins(), outcomes=seen), seen.recoded(_problem), options, log)


def position_rows(table: TableBatch, header: Header, options: ReadOptions, log: ReadLog) -> Games:
    places = np.column_stack(
        [table.parse(name, as_small_number, HIDDEN, np.int64) for name in header.outcomes]
    )
    statistics = settings_of(table, Positions, options, log, returned=places.shape[1])
    returned = statistics.map(lambda statistic: statistic.returned, np.int64)
    expected = np.arange(places.shape[1]) < returned[:, None]
    if (wrong := ((places != HIDDEN) != expected).any(axis=1) | (returned > places.shape[1])).any():
        row = np.argmax(wrong)
        raise table.error(
            row,
            f"{returned[row]} cards were returned, but the row has "
            f"{np.sum(places[row] != HIDDEN)} positions. Write one for each card, 0 if it was "
            "deeper; or set --returned, or a returned column.",
        )
    firsts, cell = distinct([statistics.codes, *places.T])
    seen = [
        Observation(statistics[row], tuple(places[row, : returned[row]].tolist())) for row in firsts
    ]
    outcomes = Coded(seen, cell)
    games = Games(**table.origins(), outcomes=outcomes)
    return possible(games, outcomes.recoded(_problem), options, log)


def _problem(seen: Observation) -> str:
    return seen.statistic._impossibility(seen.outcome)


def possible(games: Games, problems: Coded[str], options: ReadOptions, log: ReadLog) -> Games:
    """The rows that stand for any games. One with a problem is an error, or is skipped."""
    impossible, happened = problems.map(bool, bool), games.counts > 0
    for row in np.flatnonzero(impossible & happened).tolist():
        options.impossible(log, *games.place(row), problems[row], int(games.counts[row]))
    return games.take(happened & ~impossible)
