"""A fault that begins after many fair games is caught, dated, and never invented."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy.stats import hypergeom

from mulliganaudit import audit
from mulliganaudit.analyses.audit.bets import late_fault
from tests.audit import dealers
from tests.audit.reports import confirmed, said

MAGIC = {"deck_size": 60, "in_deck": 24, "hand": 7}
LATE = "a fault that begins late"


def patched(seed, fair=20_000, broken=600):
    dice = np.random.default_rng(seed)
    hits = [dice.hypergeometric(lands, 60 - lands, 7, n) for lands, n in ((24, fair), (20, broken))]
    return pd.DataFrame({"hits": np.concatenate(hits)})


@pytest.mark.parametrize("seed", range(5))
def test_600_hands_after_20_000_are_caught_and_dated(seed):
    result = confirmed(patched(seed), **MAGIC)
    began = int(re.search(r"after about ([\d,]+) games", said(result))[1].replace(",", ""))
    assert (result.verdict, began) == ("biased", pytest.approx(20_000, abs=300))
    assert audit(patched(seed), **MAGIC).verdict == "mismatch"


def test_it_is_followed_across_files_and_within_groups(tmp_path):
    games = patched(0)
    for month, start in enumerate(range(0, len(games), 5_000)):
        games[start : start + 5_000].to_csv(tmp_path / f"month {month}.csv", index=False)
    assert re.search(r"near month [34].csv", said(confirmed(tmp_path, **MAGIC)))
    both = pd.concat([games.assign(player="a"), patched(1, 20_600, 0).assign(player="b")])
    groups = confirmed(both.sort_index(kind="stable"), by="player", **MAGIC).groups
    assert (groups["a"].verdict, groups["b"].verdict) == ("biased", "fair")


def test_one_bet_over_100_keeps_games_from_passing():
    results = (confirmed(patched(seed, broken=250), **MAGIC) for seed in range(30))
    doubted = next(r for r in results if r.tests[LATE] > 2 and r.log10_evidence < 3)
    assert (doubted.verdict, doubted.bound < 0.025) == ("inconclusive", True)


def test_the_factor_is_a_martingale_by_brute_force(monkeypatch):
    """Whatever came before, the next hand leaves it as it was on average."""
    monkeypatch.setattr(late_fault, "_STARTS", np.array([0, 2, 4, 5, 9]))
    monkeypatch.setattr(late_fault, "_USUAL_START", 2)

    def factor(hits):
        *_, (overall, _) = dealers.looks(dealers.count_rows(np.array(hits), 24), every=3)
        return 10 ** overall.tests.get(LATE, 0)

    played = [3, 2, 6, 5, 6, 1, 6]
    for games in range(1, len(played) + 1):
        after = [factor([*played[:games], hits]) for hits in range(8)]
        assert hypergeom.pmf(range(8), 60, 24, 7) @ after == pytest.approx(factor(played[:games]))
    assert factor(played) > 2


def test_fair_games_seldom_win_it_under_peeking():
    def most(seed):
        hits = np.random.default_rng(seed).hypergeometric(24, 36, 7, 2_000)
        looks = dealers.looks(dealers.count_rows(hits, 24), every=200)
        return max(overall.tests[LATE] for overall, _ in looks)

    assert sum(most(seed) > np.log10(5) for seed in range(40)) <= 8
