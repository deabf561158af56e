"""A time for each game costs no memory, and puts no game in a wrong period."""

from functools import partial

import numpy as np
import pandas as pd
import pytest

from mulliganaudit import InputError
from mulliganaudit.analyses.fit import periods
from mulliganaudit.analyses.fit.collector import HAND_MODELS, Collector
from mulliganaudit.analyses.fit.periods import Periods
from mulliganaudit.readers.arguments import read_options
from mulliganaudit.readers.options import ReadLog
from mulliganaudit.readers.sources import gather
from mulliganaudit.readers.tallying import tally_sources

GAMES, MOST = 3_000, 200
MOMENTS = pd.date_range("2023-12-20", periods=GAMES, freq="23min")
IN_ORDER = {
    "numbers": [f"{game / 7 - 100:.3f}" for game in range(GAMES)],
    "an outlier": [*map(str, range(GAMES - 1)), "1e300"],
    "iso": MOMENTS.strftime("%Y-%m-%dT%H:%M:%S"),
    "day first": MOMENTS.strftime("%d/%m/%Y %H:%M"),
    "month first": MOMENTS.strftime("%m/%d/%Y %I:%M %p"),
    "named months": MOMENTS.strftime("%d %b %Y %H:%M"),
    "a pattern": [f"day {game // 900} game {game % 900}" for game in range(GAMES)],
}


@pytest.fixture(autouse=True)
def _small_limits(monkeypatch):
    monkeypatch.setattr(periods, "MAX_FIT_TIMES", MOST)
    monkeypatch.setattr(periods, "_FEWEST_SPANS", MOST)


def collected(times, files=1, seed=0):
    table = pd.DataFrame({"hits": np.arange(len(times)) % 5, "when": times})
    table = table.sample(frac=1, random_state=seed)
    options = read_options(labels=["when"], deck_size=60, in_deck=24, hand=7)
    collector = partial(Collector, options, (), "when", (), patterns=False)
    sources = gather([table.iloc[file::files] for file in range(files)])
    return tally_sources(sources, options, ReadLog(), collector)


def periods_of(collector):
    games = collector.tally(HAND_MODELS)
    periods = Periods.of("when", games.cells["time"], games.cells["games"], 20, games.until)
    return (
        periods.firsts,
        periods.lasts,
        np.bincount(periods.of_cell, games.cells["games"]).tolist(),
    )


@pytest.mark.parametrize("kind", IN_ORDER)
def test_each_period_holds_just_the_games_between_its_ends(kind):
    times = list(IN_ORDER[kind])
    collector = collected(times, files=3)
    assert len(collector.games.groups) <= 2 * MOST
    firsts, lasts, games = found = periods_of(collector)
    ends = np.cumsum(games).astype(int)
    assert (firsts, lasts) == (
        [times[at] for at in [0, *ends[:-1]]],
        [times[at] for at in ends - 1],
    )
    assert (len(games), ends[-1]) == (20, GAMES)
    assert max(games) < 1.3 * GAMES / 20
    assert periods_of(collected(times, files=1, seed=1)) == found


@pytest.mark.parametrize(
    ("times", "problem"),
    [
        ([*IN_ORDER["iso"], "soon"], "Cannot place 'soon'"),
        (
            [f"0{1 + at % 2}/0{2 - at % 2}/2024 {at // 60}:{at % 60:02}" for at in range(900)],
            "day or",
        ),
        ([*(f"1.{at}1" for at in range(1, GAMES)), "1.10.2"], "more than one way"),
    ],
)
def test_an_unclear_order_is_still_refused(times, problem):
    with pytest.raises(InputError, match=problem):
        periods_of(collected(times))
