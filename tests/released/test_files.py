"""The files in ``generated/`` hold no real games. Release 0.1.0 wrote or read them, and gave the
figures below. ``sheets.jsonl`` is ann.csv's first six rows, then bob.csv, then all of ann.csv.
"""

import shutil
from pathlib import Path

import pytest

from mulliganaudit import InputError, NeedsAnswer, audit, compare, convert, goldfish, read, simulate

HERE = Path(__file__).parent


@pytest.fixture(autouse=True)
def in_a_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(HERE / "generated", tmp_path / "generated"))


def test_rules_formats_and_games_give_the_same_figures():
    mine = compare(dataset="gwent-2018", models=["gwent-m1", "mine.toml"])
    assert mine.log10_bayes_factors["gwent-m1"]["mine"] == pytest.approx(3.502159487)
    assert goldfish.evaluate("elves.toml", [8, 14, 18]).value == pytest.approx(5.117983482)
    simulated = compare("simulated.jsonl", rules="london")
    assert simulated.posteriors["london"] == pytest.approx(0.733682609)


def test_converted_games_are_known_again():
    log = HERE.parents[1] / "examples" / "generated-arena.log"
    assert convert(log, output="arena.jsonl").already_there == 6
    before = Path("sheets.jsonl").read_bytes()
    assert convert(["bob.csv", "ann.csv"], output="sheets.jsonl", deck="deck.txt").added == 0
    assert Path("sheets.jsonl").read_bytes() == before
    assert audit(["sheets.jsonl", "ann.csv", "bob.csv"], deck="deck.txt").games == 12
    convert("ann.csv", output="new.jsonl", deck="deck.txt")
    assert audit(["sheets.jsonl", "new.jsonl"]).games == 12


def test_a_converted_sheet_is_corrected():
    rows = Path("ann.csv").read_text().splitlines()
    rows[2] = rows[2].rpartition("|")[0]
    Path("ann.csv").write_text("\n".join(rows))
    with pytest.raises(NeedsAnswer):
        convert("ann.csv", output="sheets.jsonl", deck="deck.txt")
    result = convert("ann.csv", output="sheets.jsonl", deck="deck.txt", replace=True)
    assert (result.games, result.replaced, audit("sheets.jsonl").games) == (12, 8, 12)


@pytest.mark.parametrize("commit", ["d6e90b1", "5ba92ae"])
def test_a_file_that_a_release_converted_goes_on(commit):
    """It has ann.csv's first six rows, bob.csv, all of ann.csv, and then 17lands.csv."""
    store, inputs = f"{commit}.jsonl.gz", ["ann.csv", "bob.csv", "17lands.csv"]
    assert len(read(store)) == len(read([store, *inputs], deck="deck.txt")) == 17
    assert audit([store, "17lands.csv"]).games == 17
    assert convert(inputs, output=store, deck="deck.txt").already_there == 17
    Path("ann.csv").write_text(Path("ann.csv").read_text() + "Card 1|Card 2,Card 3\n")
    for added in (1, 0):
        result = convert(inputs, output=store, deck="deck.txt")
        assert (result.games, result.added) == (18, added)


def test_outputs_are_replaced_only_when_asked():
    again = {"rules": "london", "deck": "deck.txt", "games": 3, "output": "simulated.jsonl"}
    with pytest.raises(InputError, match="--overwrite"):
        simulate(**again)
    result = simulate(**again, overwrite=True)
    for name in ("report.csv", "report.md"):
        with pytest.raises(InputError, match="--overwrite"):
            result.save_report(name)
        result.save_report(name, overwrite=True)
        assert "gwent" not in Path(name).read_text()
