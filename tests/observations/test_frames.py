import numpy as np
import pandas as pd
import pytest

from mulliganaudit import InputError
from tests.observations.reading import GWENT, Reading, saved

HANDS = pd.DataFrame(
    {
        "hits": [3, 2, np.nan, 3],
        "deck_size": pd.array([60, 40, 60, 60], "Int64"),
        "in_deck": 17,
        "hand": np.int8(7),
        "Mode": pd.Categorical(["a", "b", "a", None], categories=["z", "a", "b"]),
        "day": pd.to_datetime(["2024-03-04", "2024-03-04 10:30", None, None], format="ISO8601"),
    }
)


def test_a_frame_reads_as_its_csv_does(tmp_path):
    frame, file = (
        Reading(data, labels="mode") for data in (HANDS, saved(tmp_path, HANDS.to_csv()))
    )
    for reading in (frame, file):
        assert reading.column("outcome") == [3, 2, 3]
        assert reading.column("deck_size") == [60, 40, 60]
        assert reading.labels("mode") == ["a", "b", ""]
        assert reading.log.skipped == 1


def test_dates_and_numbers_are_labels():
    assert Reading(HANDS, labels="day").labels("day") == ["2024-03-04", "2024-03-04T10:30:00", ""]
    assert Reading(HANDS, where={"day": pd.Timestamp("2024-03-04")}).column("lines") == [1]
    assert Reading(HANDS, where={"deck_size": [40.0]}).column("lines") == [2]


def test_what_pandas_makes_of_a_column_of_repeats():
    games = pd.DataFrame({"repeats": [0, 1, 1, 3] * 10, "mode": ["a", "b"] * 20})
    wide = pd.crosstab(games["mode"], games["repeats"], margins=True).add_prefix("repeats_")
    for data in (games, games["repeats"], games.value_counts(), wide, games.to_dict("records")):
        assert Reading(data, **GWENT).tally == {0: 10, 1: 20, 3: 10}


def test_none_that_pandas_turned_into_nan_is_not_dropped(tmp_path):
    frame = pd.read_csv(saved(tmp_path, "game,repeats\n1,One\n2,None\n"))
    with pytest.raises(InputError, match=r"line 2.*keep_default_na"):
        Reading(frame)


def test_positions_without_names(tmp_path):
    frame = pd.read_csv(saved(tmp_path, "0,0,1,\n0,0,0,\n"), header=None)
    for data in (frame, np.array([[0, 0, 1], [0, 0, 0]])):
        assert Reading(data).tally == {(0, 0, 1): 1, (0, 0, 0): 1}


@pytest.mark.parametrize("through_parquet", [False, True])
def test_games_with_lists_in_their_cells(tmp_path, through_parquet):
    frame = pd.DataFrame(
        {
            "deck": [["a", "a", "b"]] * 2,
            "hands": [[["a"], ["b"]], [["a"]]],
            "bottomed": [["b"], None],
            "draws": [[], ["a", "b"]],
            "mulligans": [1, np.nan],
        }
    )
    if through_parquet:  # which turns every list into an array
        frame.to_parquet(tmp_path / "games.parquet")
        frame = pd.read_parquet(tmp_path / "games.parquet")
    reading = Reading(frame)
    assert reading.cards == [
        (("a", "a", "b"), [["a"], ["b"]], [], [], ["b"], []),
        (("a", "a", "b"), [["a"]], [], [], [], ["a", "b"]),
    ]
    assert [game.mulligans for game in reading.column("games")] == [1, None]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (pd.DataFrame({"repeats": [1, np.inf]}), "DataFrame, line 2.*'inf'"),
        (pd.DataFrame({"repeats": [True]}), "not a whole number"),
        (pd.DataFrame({"repeats": []}), "no game"),
        (pd.DataFrame({"wins": ["x"]}), "Cannot tell"),
        ([197, 217], "--in-deck"),
    ],
)
def test_a_bad_frame_is_refused(data, message):
    with pytest.raises(InputError, match=message):
        Reading(data)
