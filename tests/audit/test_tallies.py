"""Published tallies: places, card by position, orders, and counts beside their chances."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chisquare, multinomial

import mulliganaudit
from mulliganaudit import InputError, compare
from mulliganaudit.analyses.audit.bets.published import Tallied
from mulliganaudit.core.games import Listing
from mulliganaudit.evidence.factors import log_mean
from tests.audit import dealers
from tests.audit.reports import confirmed as audit
from tests.observations.reading import saved
from tests.observations.sheets import SAVED_AS, as_text, rows_in


def by_position(orders):
    table = np.array([np.bincount(column) for column in np.transpose(orders)]).T
    names = pd.Index([f"card {n}" for n in range(len(table))], name="card")
    return pd.DataFrame(table, names, [f"pos{n + 1}" for n in range(len(table))])


def shuffled(shuffler, cards, games):
    return np.array(dealers.dealt(shuffler, range(cards), games))


@pytest.mark.parametrize(
    ("listing", "truths"),
    [
        (Listing.of_places(3, ("",)), [[1 / 3] * 3]),
        (
            Listing(("a", "b", "c"), (0.15, 0.25, 0.45), (0.25, 0.35, 0.55)),
            [[0.15, 0.35, 0.5], [0.25, 0.3, 0.45]],
        ),
    ],
)
def test_the_factor_has_a_mean_of_at_most_1_under_every_fair_law(listing, truths):
    tallies = np.array([(a, b, 12 - a - b) for a in range(13) for b in range(13 - a)])
    factors = np.exp(log_mean(Tallied(listing, 1.0 * tallies[:, None]).finding(0).logs))
    for truth in truths:
        mean = multinomial.pmf(tallies, 12, truth) @ factors
        assert 0.3 < mean <= 1 + 1e-9
        assert listing.low != listing.high or mean == pytest.approx(1)


@pytest.mark.parametrize("first", [0, 1])
def test_places_can_be_biased_but_never_fair(first):
    games = np.random.default_rng(0).multinomial(10**7, [1 / 20] * 20)
    fair = audit(pd.DataFrame({"Position": range(first, 20 + first), "Times": games}), deck_size=20)
    assert (fair.games, fair.verdict, fair.bound) == (10**7, "inconclusive", None)
    assert fair.luck["tally"]["at_least"] == pytest.approx(chisquare(games).pvalue)
    games[0] += 10_000
    off = audit(pd.DataFrame({"position": range(first, 20 + first), "count": games}), deck_size=20)
    assert off.verdict == "biased"
    assert "The card is on top" in repr(off)


def test_a_position_beside_a_mulligans_flags_is_that_of_a_returned_card():
    table = pd.DataFrame({"position": range(4), "count": [80, 7, 6, 7]})
    assert audit(table, deck_size=26, top=3, hand=10, returned=1).stages["mulligan"]["games"] == 100


@pytest.mark.parametrize(
    "turn",
    [
        lambda t: t,
        lambda t: t.T.rename_axis("position"),
        lambda t: t.iloc[:, :3],
        lambda t: t.iloc[:2],
        lambda t: (
            t.set_axis(range(1, 9), axis=1)
            .reset_index()
            .melt("card", var_name="position", value_name="count")
            .assign(deck_size=8)
        ),
        lambda t: t.T.set_axis(list("ABCDEFGH"), axis=1).set_axis(
            pd.Index(range(1, 9), name="Place")
        ),
    ],
)
def test_card_by_position(turn):
    fair, naive = (
        audit(turn(by_position(shuffled(s, 8, 20_000)))) for s in (dealers.fair, dealers.naive)
    )
    assert (fair.games, fair.verdict, naive.verdict) == (20_000, "inconclusive", "biased")


def test_the_cells_of_card_by_position_are_not_taken_as_independent():
    """With two cards, all four cells say the same."""
    table = pd.DataFrame({"card": ["a", "b"], "pos1": [560, 440], "pos2": [440, 560]})
    alone = pd.DataFrame({"position": [1, 2], "count": [560, 440]})
    assert audit(table).log10_evidence == pytest.approx(audit(alone, deck_size=2).log10_evidence)
    assert audit(by_position(shuffled(dealers.naive, 8, 20_000))).suspect == "naive-swap"


@pytest.mark.parametrize("between", [" ", "", "-"])
def test_orders_are_judged_as_the_shuffles_that_they_count(between):
    def tally(shuffler):
        orders = Counter(between.join("ABCD"[c] for c in o) for o in shuffled(shuffler, 4, 30_000))
        return audit(pd.DataFrame(sorted(orders.items()), columns=["Permutation", "Frequency"]))

    assert (tally(dealers.fair).games, tally(dealers.fair).verdict) == (30_000, "fair")
    assert tally(dealers.sattolo).suspect == "sattolo"


@pytest.mark.parametrize(
    "chances", [["0.33", "0.67"], ["33%", "67%"], ["33,3", "66,7"], ["1/3", "2 in 3"]]
)
def test_a_rounded_chance_accuses_nobody(tmp_path, chances):
    def verdict(first):
        rows = [
            ["outcome", "count", "chance"],
            *zip("ab", (first, 3 * 10**8 - first), chances, strict=True),
        ]
        return audit(saved(tmp_path, as_text(rows, ";"))).verdict

    assert (verdict(10**8), verdict(102 * 10**6)) == ("fair", "biased")


def test_outcomes_that_are_not_all_are_weighed_against_each_other(tmp_path):
    result = audit(saved(tmp_path, "pair,count,chance\nAA,500,1/221\nKK,510,1/221\n"))
    assert result.verdict == "inconclusive"
    assert result.luck["tally"]["at_least"] == pytest.approx(chisquare([500, 510]).pvalue)
    assert result.to_dict()["warnings"][0]["code"] == "outcome-not-given"


def test_the_share_that_was_seen_is_not_the_fair_chance(tmp_path):
    table = "Side,Count,Probability{}\nHeads,700,0.70{}\nTails,300,0.30{}\n"
    assert (
        audit(saved(tmp_path, table.format(",Theoretical", ",0.50", ",0.50"))).verdict == "biased"
    )
    with pytest.raises(mulliganaudit.NeedsAnswer, match="its count's share"):
        audit(saved(tmp_path, table.format("", "", "")))
    with pytest.raises(InputError, match="both mean chance"):
        audit(saved(tmp_path, table.format(",Chance", ",0.50", ",0.50")))


def test_an_extract_of_places_accuses_nobody(tmp_path):
    table = "Position,Ace of spades\n" + "".join(f"{n},{1000 + n % 2 * 11}\n" for n in range(1, 11))
    result = audit(saved(tmp_path, table), deck_size=52)
    assert (result.games, result.verdict) == (10_055, "inconclusive")


def test_tallies_with_no_header(tmp_path):
    orders = "123: 2500\n132: 1250\n213: 2500\n231: 1250\n312: 1250\n321: 1250\n"
    square = by_position(shuffled(dealers.naive, 6, 10_000)).to_csv(header=False, index=False)
    for table in (orders, square):
        result = audit(saved(tmp_path, table))
        assert (result.games, result.verdict) == (10_000, "biased")


def test_a_row_may_hold_several_numbers_of_lands(tmp_path):
    rows = [["Lands", "Games"], ["0-1", 143], [2, 269], [3, 309], [4, 196], ["5+", 83]]
    for table in (rows, [[f"{k} lands" for k, _ in rows[1:]], [n for _, n in rows[1:]]]):
        result = audit(saved(tmp_path, as_text(table)), deck_size=60, in_deck=24)
        assert (result.games, result.luck["tally"]["at_least"] > 0.999) == (1000, True)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("position,count\n1,5\n9,5\n", "--deck-size"),
        ("x,count,chance\na,5,0.7\nb,5,0.8\n", "add up to 1.4"),
        ("x,count,games,chance\na,5,35,1/7\nb,9,90,1/9\n", "separate events"),
        ("x,count,chance\na,5,1/7\n", "lists one outcome"),
        ("x,count,chance\na,5,1/2\nb,5,half\n", "line 3.*not a chance"),
        ("order,count\n123,5\n132,5\n213,4\n122,1\n", "line 5.*not an order"),
        ("order,count\n123,5000000000\n132,5\n", "the limit"),
    ],
)
def test_a_bad_tally_is_refused(tmp_path, table, message):
    with pytest.raises(InputError, match=message):
        audit(saved(tmp_path, table))


def test_only_audit_judges_a_tally(tmp_path):
    with pytest.raises(InputError, match="only audit"):
        compare(saved(tmp_path, "x,count,chance\na,5,1/2\nb,5,1/2\n"))


@pytest.mark.parametrize("way", SAVED_AS)
def test_the_shared_tallies(cases, tmp_path, way):
    def judged(name, **flags):
        return audit(
            saved(tmp_path, SAVED_AS[way](rows_in(cases / "public" / f"{name}.csv"))), **flags
        )

    assert "on top 30.6% of the time" in repr(judged("marker-on-top", deck_size=52))
    assert judged("card-by-position").suspect == "naive-swap"
    assert judged("orders-tally").verdict == "biased"
    marker, pairs = judged("marker-fair", deck_size=52), judged("pocket-pairs")
    assert (marker.verdict, pairs.verdict) == ("inconclusive", "fair")
    chances = [result.luck["tally"]["at_least"] for result in (marker, pairs)]
    assert chances == pytest.approx([0.87, 0.27], abs=0.005)
    assert pairs.luck["rarest_outcome"]["at_most"] == pytest.approx(0.008, abs=0.0005)


def test_a_tally_of_some_orders_may_be_an_extract():
    orders = pd.DataFrame({"order": ["A B C", "B A C", "C B A"], "count": [500, 510, 490]})
    assert mulliganaudit.audit(orders).verdict == "mismatch"
    assert mulliganaudit.audit(orders, confirmed=True).verdict == "biased"
