"""What ``audit`` makes of client logs, read directly and after ``convert``."""

import pytest

from benchmarks.generated_17lands import CAMPUS, Generated
from mulliganaudit import audit, convert
from tests.logs.arena_logs import SECRETS, evening

POLICIES = {
    "three lands only": lambda lands: lands == 3,
    "extremes only": lambda lands: (lands < 2) | (lands > 4),
    "everything": lambda lands: lands >= 0,
}


@pytest.mark.parametrize("policy", POLICIES)
@pytest.mark.parametrize("lands", [None, [CAMPUS]])
def test_no_keep_policy_makes_a_fair_shuffle_look_biased(tmp_path, policy, lands):
    games = Generated(4000, spells=12, old_layout=True, keeps=POLICIES[policy])
    path = games.write(tmp_path / "games.csv")
    convert(path, output=tmp_path / "games.jsonl")
    for data in (path, tmp_path / "games.jsonl"):
        result = audit(data, lands=lands).to_dict()
        assert (result["games"], result["verdict"], result["bound"]) == (4000, "inconclusive", None)
        assert result["log10_evidence"] < 1


def test_smoothing_is_found_with_the_same_evidence_after_convert(tmp_path):
    path = Generated(3000, spells=12, smoothed=True).write(tmp_path / "games.csv")
    lines = path.read_text().splitlines()
    lines[5:2000:20] = ["damaged"] * 100
    path.write_text("\n".join(lines))
    convert(path, output=tmp_path / "games.jsonl")
    direct, converted = (audit(data).to_dict() for data in (path, tmp_path / "games.jsonl"))
    assert (direct["verdict"], direct["suspect"]) == ("biased", "hand-smoothing")
    assert (direct["games"], direct["skipped"]) == (2900, 100)
    assert (converted["games"], converted["suspect"]) == (2900, "hand-smoothing")
    assert converted["log10_evidence"] == pytest.approx(direct["log10_evidence"], abs=1)


def test_arena_modes_are_kept_apart_and_nobody_is_named(cli, tmp_path):
    path = evening(20).write(tmp_path / "Player.log")
    convert(path, output=tmp_path / "games.jsonl")
    for data in (path, tmp_path / "games.jsonl"):
        groups = cli("audit", data, "--json").json["groups"]
        assert {mode: group["games"] for mode, group in groups.items()} == {
            "best-of-one": 10,
            "best-of-three": 20,
        }
        run = cli("audit", data)
        assert "on purpose" in run.prose
        assert not any(secret in run.out + run.err for secret in SECRETS)


@pytest.mark.parametrize("lands", [None, "stx-lands.txt"])
def test_real_17lands_games_show_the_smoothing(real_data, lands):
    folder = real_data / "17lands"
    result = audit(folder / "stx-2021.csv.gz", lands=lands and folder / lands).to_dict()
    assert (result["verdict"], result["suspect"]) == ("biased", "hand-smoothing")
    assert (result["games"], result["skipped"], result["bound"]) == (28_962, 2, None)


def test_no_real_arena_log_is_called_biased(cli, real_data):
    result = cli("audit", real_data / "arena-logs", "--by", "file", "--json").json
    assert (result["games"], result["skipped"], len(result["groups"])) == (20, 1, 7)
    assert {part["verdict"] for part in (result, *result["groups"].values())} == {"inconclusive"}
    run = cli("audit", real_data / "arena-logs" / "detailed-logs-off.log.gz")
    assert (run.code, "Detailed Logs (Plugin Support)" in run.err) == (2, True)
