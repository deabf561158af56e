import csv

import numpy as np
import pandas as pd
import pytest
from openpyxl import load_workbook

from mulliganaudit import Repeats, audit, plan
from tests.observations.reading import Reading


@pytest.mark.parametrize(("rival", "games"), [("gwent-m2", 92), ("gwent-m1b", 495)])
def test_the_independently_computed_figures(cli, rival, games):
    run = cli(
        *f"plan --models gwent-m1,{rival} --bayes-factor 100 --power 0.8 --json".split(),
        *["--deck-size", 26, "--hand", 10, "--returned", 3, "--top", 3],
    )
    assert run.json["games"] == pytest.approx(games, rel=0.02)


def test_models_that_cannot_be_told_apart_get_a_deck_that_can():
    result = plan(models="gwent-m2,gwent-m3")
    keys = result.to_dict()
    assert (keys["games"], keys["inseparable"]) == (None, ["gwent-m3"])
    assert "No number of games" in repr(result)
    better = keys["better_scenarios"][-1]
    again = plan(models="gwent-m2,gwent-m3", copies=better["copies"], top=better["top"])
    assert again.games == better["games"]["gwent-m3"] < 100


def test_each_mistake_is_watched_where_it_shows():
    keys = plan(rules="london").to_dict()
    cut, bottomed = (keys["rivals"][f"london-{name}"] for name in ("one-cut", "bottomed-shuffled"))
    assert (cut["watch"], bottomed["watch"]) == ("returned", "bottomed")
    assert bottomed["games"] == 81  # the least n with (54 / 51)^n >= 100
    assert keys["games"] == cut["games"] + bottomed["games"]
    assert len(plan(rules="london", watch="returned").to_dict()["inseparable"]) == 2


def test_a_partly_filled_sheet_is_read_back_and_never_overwritten(cli, tmp_path):
    sheet = tmp_path / "sheet.csv"
    arguments = ("plan", "--models", "gwent-m2,gwent-m3", "--copies", "2,1,0", "--sheet", sheet)
    games = cli(*arguments, "--json").json["games"]
    rows = list(csv.reader(sheet.read_text().splitlines()))
    rows[1][1], rows[2][1] = "2", "None"
    sheet.write_text(filled := "\n".join(map(",".join, rows)))
    reading = Reading(sheet)
    assert (reading.tally, reading.log.skipped, reading.warnings) == ({2: 1, 0: 1}, games - 2, "")
    assert set(reading.column("statistic")) == {Repeats(26, 10, 3, 3, (2, 1, 0))}
    assert cli(*arguments).code == 2
    assert sheet.read_text() == filled


def test_a_workbook_for_hand_counts(tmp_path):
    sheet = tmp_path / "sheet.xlsx"
    plan(tolerance=0.2, deck_size=40, in_deck=17, sheet=sheet)
    book = load_workbook(sheet)
    book.active["B2"] = 3
    book.save(sheet)
    reading = Reading(sheet)
    assert (reading.tally, reading.column("in_deck")) == ({3: 1}, [17])


@pytest.mark.parametrize("arguments", [["--rules", "london"], ["--tolerance", "0.05"]])
def test_a_report(cli, tmp_path, arguments):
    assert cli("plan", *arguments, "--report", tmp_path / "plan.md").code == 0
    assert "Assumptions" in (tmp_path / "plan.md").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--models gwent-m1", "two different models"),
        ("--power 1", "power"),
        ("--bayes-factor nan", "bayes_factor"),
        ("--deck-size 1000000000", "deck size"),
        ("--tolerance 0", "tolerance"),
        ("--tolerance 0.1 --models gwent-m1,gwent-m2", "only one"),
        ("--tolerance 0.1 --record shuffles --top 3", "do not apply"),
        ("--in-deck 24", "--tolerance"),
        ("--tolerance 0.1 --sheet sheet.pdf", ".csv or .xlsx"),
    ],
)
def test_bad_flags(cli, arguments, message):
    run = cli("plan", *arguments.split())
    assert run.code == 2
    assert message in run.err


def test_the_audit_calls_fair_studies_of_the_planned_length_fair_as_often_as_planned():
    games = plan(tolerance=0.1, in_deck=24).games
    random, verdicts = np.random.default_rng(0), []
    for _ in range(60):
        counts = np.bincount(random.hypergeometric(24, 36, 7, games), minlength=8)
        study = {"deck_size": 60, "in_deck": 24, "hand": 7, "hits": range(8), "count": counts}
        verdicts.append(audit(pd.DataFrame(study), tolerance=0.1).verdict)
    assert verdicts.count("fair") / 60 == pytest.approx(0.8, abs=0.15)
