import gzip
import json

import pytest

from benchmarks.generated_17lands import CAMPUS, Generated
from mulliganaudit import InputError, convert
from mulliganaudit.readers import record_file
from tests.logs.arena_logs import SECRETS, Log, evening
from tests.logs.reading import games_of, numbers


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def output(tmp_path):
    return tmp_path / "games.jsonl"


def records(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_a_log_becomes_its_games_and_names_nobody(cli, tmp_path, output):
    log = evening(4).match().start().end()
    log.write(tmp_path / "Player.log")
    run = cli("convert", "Player.log", "--output", output, "--json", "--report", "a.md")
    assert (run.code, run.json["games"], run.json["skipped"]) == (0, 6, 1)
    assert list(map(numbers, games_of(output)[0])) == log.games[:-1]
    assert {"version": 1, "rules": "london", "mode": "best-of-three"}.items() <= records(output)[
        0
    ].items()
    everything = run.out + run.err + output.read_text() + (tmp_path / "a.md").read_text()
    assert not any(secret in everything for secret in (*SECRETS, log.info["matchID"]))
    assert {path.name for path in tmp_path.iterdir()} == {"Player.log", "a.md", output.name}


def test_adding_neither_doubles_nor_loses(tmp_path, output):
    log = Log().match().play().open().draw()
    early = log.write(tmp_path / "early.log")
    late = log.draw(4).end().match().play().write(tmp_path / "late.log")
    convert(early, output=output)
    first, partial = records(output)
    own = ["# my games", '{"deck": ["a", "b"], "hands": [["a"]], "tags": ["kept", 1]}']
    output.write_text("\n".join([json.dumps(first), json.dumps(partial | {"mood": 3}), *own]))

    result = convert([late, early], output=output)
    assert (result.games, result.added, result.completed, result.already_there) == (4, 1, 1, 1)
    lines = output.read_text().splitlines()
    assert json.loads(lines[0]) | {"untyped": first["untyped"]} == first
    assert lines[1:3] == own
    assert json.loads(lines[3])["mood"] == 3
    assert [numbers(game) for game in games_of(output)[0] if game.game_id] == log.games

    result = convert([early, tmp_path], output=output)
    assert (result.games, result.added, result.completed) == (4, 0, 0)
    assert output.read_text().splitlines() == lines


def test_17lands_games_keep_what_the_evidence_needs(tmp_path):
    path = Generated(200).write(tmp_path / "17lands.csv.gz")
    output = tmp_path / "games.jsonl.gz"
    assert convert(path, output=output, lands=[CAMPUS]).added == 200
    assert convert(path, output=output).to_dict()["added"] == 0
    written = [json.loads(line) for line in gzip.decompress(output.read_bytes()).splitlines()]
    assert [record["mulligans"] for record in written] == [g.mulligans for g in games_of(path)[0]]
    for record in written:
        assert (record["kept_only"], record["list_order_known"]) == (True, False)
        assert sum(card in record["lands"] for card in record["deck"]) == 17
        assert "draft_id" not in record


def test_a_sheet_that_has_grown_adds_only_its_new_games(tmp_path, output):
    sheet = tmp_path / "sheet.csv"
    sheet.write_text("deck,hands,count\na|b|c,a,1\na|b|c,a,2\n")
    assert convert(sheet, output=output).games == 3
    sheet.write_text(sheet.read_text() + "a|b|c,a,1\n")
    result = convert(sheet, output=output, replace=True)
    assert (result.games, result.added, result.already_there) == (4, 1, 3)


def test_where_and_by(tmp_path, output):
    path = evening(4).write(tmp_path / "Player.log")
    result = convert(path, output=output, where={"mode": "best-of-one"}, by="event")
    assert result.to_dict()["groups"] == {"Ladder": {"games": 2}}
    assert {record["mode"] for record in records(output)} == {"best-of-one"}
    with pytest.raises(InputError, match="depends on the cards"):
        convert(Generated(5).write(tmp_path / "a.csv"), output=output, where={"won": True})


@pytest.mark.parametrize(
    "content", ["deck,hands\na|b,a\n", evening(1).text, '{"deck": ["a"], "hands": [["a"]]}\n{"de']
)
def test_an_output_that_is_not_a_sound_games_file_is_left_alone(tmp_path, output, content):
    output.write_bytes(content.encode())
    with pytest.raises(InputError, match="Nothing was added"):
        convert(evening(1).write(tmp_path / "Player.log"), output=output)
    assert output.read_bytes() == content.encode()


def test_an_interrupted_run_leaves_the_file_as_it_was(tmp_path, output, monkeypatch):
    def interrupted(spool):
        yield b"{}\n"
        raise KeyboardInterrupt

    convert(evening(1).write(tmp_path / "Player.log"), output=output)
    before = output.read_bytes()
    monkeypatch.setattr(record_file.Spool, "lines", interrupted)
    with pytest.raises(KeyboardInterrupt):
        convert(evening(1, seed=1).write(tmp_path / "Player.log"), output=output)
    assert output.read_bytes() == before
    assert len(list(tmp_path.iterdir())) == 2


@pytest.mark.parametrize(
    ("content", "target", "message"),
    [
        ("DETAILED LOGS: DISABLED\n", "games.jsonl", "Detailed Logs (Plugin Support)"),
        ("repeats\n1\n", "games.jsonl", "does not hold whole games"),
        (evening(1).text, "input.txt", "both the log and the output"),
        (evening(1).text, "missing/games.jsonl", "Cannot write"),
        (evening(1).text, "games.CSV", "writes JSON Lines"),
        (evening(1).text, "games.csv.gz", "writes JSON Lines"),
        (evening(1).text, ".", "Cannot write"),
    ],
)
def test_refusals(cli, tmp_path, content, target, message):
    (tmp_path / "input.txt").write_text(content)
    run = cli("convert", "input.txt", "--output", target)
    assert run.code == 2
    assert message in run.err
    assert [path.name for path in tmp_path.iterdir()] == ["input.txt"]
