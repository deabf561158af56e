import hashlib
from pathlib import Path

import pandas as pd
import pytest

from mulliganaudit import InputError, __version__
from mulliganaudit.cli.output import check_output, emit
from tests.report.samples import study

GAMES = b"repeats\n0\n2\n"
HASH = hashlib.sha256(GAMES).hexdigest()


@pytest.fixture(autouse=True)
def games(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("week").mkdir()
    Path("week/games.csv").write_bytes(GAMES)
    return Path("week/games.csv")


def test_a_report_ends_with_the_version_the_call_and_the_hashes(games):
    Path("mine.toml").write_bytes(b"rule")
    post = study(games, models="gwent-m1,mine.toml").to_markdown()
    assert __version__ in post
    assert "mulliganaudit.study('week/games.csv', models='gwent-m1,mine.toml')" in post
    assert f"week/games.csv: SHA-256 {HASH}" in post
    assert f"mine.toml: SHA-256 {hashlib.sha256(b'rule').hexdigest()}" in post


def test_a_folder_is_hashed_file_by_file():
    assert f"week/games.csv: SHA-256 {HASH}" in study("week").to_markdown()
    assert f"week/games.csv: SHA-256 {HASH}" in study(Path("week").glob("*")).to_markdown()


def test_a_shipped_data_set_is_hashed():
    shipped = Path(__file__).parents[2] / "datasets" / "gwent-2018.csv"
    digest = hashlib.sha256(shipped.read_bytes()).hexdigest()
    assert f"gwent-2018: SHA-256 {digest}" in study(dataset="gwent-2018").to_markdown()


def test_a_column_that_is_named_like_a_file_is_no_input():
    Path("mode").touch()
    assert "SHA-256" not in study(by="mode").to_markdown()


def test_a_file_that_has_changed_gets_no_hash(games):
    result = study(games)
    games.write_bytes(GAMES + b"1\n")
    assert "no hash, because it has changed" in result.to_markdown()


def test_a_frame_is_hashed_as_it_was(games):
    frame = pd.read_csv(games)
    result = study([frame])
    frame.loc[0, "repeats"] = 3
    assert "study([frame])" in result.to_markdown()
    assert HASH in result.to_markdown()


def test_a_report_never_replaces_an_input(games):
    Path("link.md").symlink_to(games)
    for name in (games, "link.md"):
        with pytest.raises(InputError, match="one of the inputs"):
            study("week").save_report(name)
    assert games.read_bytes() == GAMES


@pytest.mark.parametrize(
    ("report", "problem"),
    [("r.pdf", "must end in"), ("absent/r.md", "no folder"), ("./week/games.csv", "also uses")],
)
def test_a_bad_report_is_refused_before_the_work(games, report, problem):
    with pytest.raises(InputError, match=problem):
        check_output(report, ["audit", str(games), f"--report={report}"], overwrite=True)


def test_the_command_line_is_reproduced_and_json_stays_alone(capsys, games):
    emit(study(games), "json", ["audit", "my games.csv", "--report", "r.md"], "r.md", False)
    assert "mulliganaudit audit 'my games.csv' --report r.md" in Path("r.md").read_text()
    warnings = '[{"code": "sample", "text": "Sample"}]'
    assert capsys.readouterr().out == f'{{"name": "Sample", "warnings": {warnings}}}\n'
