import numpy as np
import pandas as pd
import pytest

from mulliganaudit import InputError
from mulliganaudit.analyses.fit.periods import Periods


def periods(times, column="time", most=100):
    return Periods.of(column, pd.Series(times), pd.Series([1] * len(times)), most)


@pytest.mark.parametrize(
    ("column", "in_order"),
    [
        ("week", ["-1", "0.25", "0.5", "9", "10"]),
        ("patch", ["1.9", "1.10", "1.10.2", "2"]),
        ("week", ["week 9", "Week 10", "week 11"]),
        ("week", ["2019-W52", "2020-W01", "2020-W10"]),
        ("week", ["W52 2019", "W01 2020"]),
        ("date", ["2024-01-02T01:00:00+09:00", "2024-01-01T20:00:00Z", "2024-01-03"]),
        ("date", ["30/12/2023", "02/01/2024", "01/02/2024"]),
        ("date", ["12/30/23", "1/2/24", "2/1/24"]),
        ("date", ["1/2/2024 9:00 AM", "1/2/2024 1:00 PM"]),
        ("month", ["Dec 2023", "Jan 2024", "April 2024"]),
    ],
)
def test_times_are_put_in_order(column, in_order):
    assert periods(in_order[::-1], column).firsts == in_order


def test_two_spellings_of_a_time_are_one_period():
    assert periods(["2024-01-02", "2024-01-02T00:00:00", "2024-01-01"]).of_cell.tolist() == [
        1,
        1,
        0,
    ]


@pytest.mark.parametrize(
    ("times", "problem"),
    [
        (["01/02/2024", "02/01/2024"], "the day or the month"),
        (["13/01/2024", "01/13/2024"], "Not every value"),
        (["before", "after"], "Cannot place"),
        (["2024-01-01", "2024-01-02", "soon"], "Cannot place 'soon'"),
        (["3 Jan", "1 Feb"], "Cannot place"),
        (["30/12", "02/01"], "Cannot place"),
    ],
)
def test_an_unclear_order_is_refused(times, problem):
    with pytest.raises(InputError, match=problem):
        periods(times)


def test_many_times_are_gathered_into_even_periods():
    gathered = periods(list(map(str, range(1000))), most=10)
    assert np.bincount(gathered.of_cell).tolist() == [100] * 10
    assert (gathered.firsts[3], gathered.lasts[3]) == ("300", "399")
