import csv
import gzip
import tarfile
from collections import Counter
from math import comb

import pandas as pd
import pytest

from benchmarks.generated_17lands import BASICS, CAMPUS, Generated
from mulliganaudit import InputError
from mulliganaudit.core.statistic import HIDDEN
from mulliganaudit.readers.logs import seventeen_lands_table as blocks
from mulliganaudit.readers.logs.seventeen_lands_table import is_header
from tests.damage import damaged
from tests.logs.reading import batches_of, games_of


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 20_000)
    monkeypatch.setattr(blocks, "_FRAME_ROWS", 70)


def column(batches, name):
    tables = [rows if hasattr(rows, name) else rows.counted_hands[0] for rows in batches]
    return [value for table in tables for value in getattr(table, name).tolist()]


def by_the_csv_module(path):
    """Each row's deck, hand and mulligans."""

    def cards(row, prefix):
        counts = {n.removeprefix(prefix): int(float(row[n])) for n in row if n.startswith(prefix)}
        return +Counter(counts)

    with path.open(newline="") as file:
        return [
            (cards(row, "deck_"), cards(row, "opening_hand_"), int(float(row["num_mulligans"])))
            for row in csv.DictReader(file)
        ]


def rewritten(path, change):
    with path.open(newline="") as file:
        header, *rows = csv.reader(file)
    rows = [dict(zip(header, row, strict=True)) for row in rows]
    change(rows)
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([header, *(row.values() for row in rows)])
    return path


@pytest.mark.parametrize("old_layout", [False, True])
@pytest.mark.parametrize("lands", [None, [CAMPUS.upper()]])
def test_against_the_csv_module(tmp_path, old_layout, lands):
    path = Generated(300, old_layout=old_layout).write(tmp_path / "games.csv")
    expected, marked = by_the_csv_module(path), [*BASICS, *[CAMPUS] * bool(lands)]
    for data in (path, pd.read_csv(path)):
        batches, log = batches_of(data, lands=lands)
        assert len(batches) > 3
        assert column(batches, "hits") == [
            HIDDEN if mulligans else sum(hand[card] for card in marked)
            for _, hand, mulligans in expected
        ]
        assert set(column(batches, "marked")) == {16 + bool(lands)}
        assert all(column(batches, "kept_only"))
        assert (log.skipped, log.warnings) == (0, [])

        games, _ = games_of(data, lands=lands)
        assert [(Counter(g.deck.cards), Counter(*g.hands), g.mulligans) for g in games] == expected
        assert {(g.kept_only, g.list_order_known, g.draws) for g in games} == {(True, False, ())}
        assert len({game.game_id for game in games}) == 300


def test_packing_does_not_change_the_games_or_their_ids(tmp_path):
    path = Generated(100).write(tmp_path / "games.csv")
    with tarfile.open(tmp_path / "tar.csv.gz", "w:gz") as archive:
        archive.add(path, "games.csv")
    (tmp_path / "crlf.csv").write_bytes(path.read_bytes().replace(b"\n", b"\r\n").rstrip())
    (tmp_path / "titled.csv").write_bytes(b"sep=,\nMy export\n\n" + path.read_bytes())
    for other in (tmp_path / "tar.csv.gz", tmp_path / "crlf.csv", tmp_path / "titled.csv"):
        assert games_of(other)[0] == games_of(path)[0]
    others = games_of(Generated(100, seed=1).write(tmp_path / "other.csv"))[0]
    assert not {game.game_id for game in others} & {game.game_id for game in games_of(path)[0]}


def test_labels(tmp_path):
    path = Generated(56, old_layout=True, event="PremierDraft").write(tmp_path / "games.csv")
    first_day = {"time": "2024-08-01 12:00:00", "won": True}
    batches, log = batches_of(path, labels=["mode", "num_mulligans"], where=first_day)
    assert column(batches, "lines") == [2, 30]
    assert batches[0].labels["mode"][0] == "best-of-one"
    assert "on purpose" in log.warnings[0]
    assert "draft_id" not in batches_of(path, labels=None)[0][0].labels
    with pytest.raises(InputError, match="Did you mean 'expansion'"):
        batches_of(path, labels="expansoin")


def test_seven_cards_after_a_mulligan_are_no_first_hand(tmp_path):
    def mulligan_all(rows):
        for row in rows:
            row["num_mulligans"] = "1"

    path = rewritten(Generated(50).write(tmp_path / "games.csv"), mulligan_all)
    batches, log = batches_of(path)
    assert (column(batches, "hits"), log.skipped) == ([HIDDEN] * 50, 0)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"opening_hand_Spell 3": "5"}, "holds 5 of Spell 3"),
        ({"num_mulligans": "9"}, "after 9 mulligans"),
        ({"deck_Spell 3": "5000"}, "the deck has"),
        ({"deck_Spell 3": "2.5"}, "whole number"),
        ({"deck_Spell 3": "-1"}, "whole number"),
        ({"deck_Spell 3": "65538"}, "whole number"),
        ({"opening_hand_Spell 3": ""}, "whole number"),
        ({"num_mulligans": "inf"}, "whole number"),
        ({"surplus": "1"}, "number of columns"),
    ],
)
def test_a_bad_row_is_named_and_the_next_game_stands_in_for_it(tmp_path, change, reason):
    path = Generated(200, keeps=lambda lands: lands >= 0).write(tmp_path / "games.csv")
    hits = column(batches_of(path)[0], "hits")
    batches, log = batches_of(rewritten(path, lambda rows: rows[120].update(change)))
    assert column(batches, "hits") == [*hits[:120], HIDDEN, *hits[122:]]
    assert column(batches, "lines") == [line for line in range(2, 202) if line != 122]
    assert (log.skipped, log.skipped_rows[0].line) == (1, 122)
    assert reason in log.skipped_rows[0].reason
    assert [row for row, game in enumerate(games_of(path)[0]) if game.set_aside] == [120]


def test_rows_that_are_impossible_because_of_their_hands_inflate_no_other_hand(tmp_path):
    def spoil_poor_hands(rows):
        for row in rows:
            if sum(int(row[f"opening_hand_{basic}"]) for basic in BASICS) != 3:
                row["opening_hand_Spell 0"] = "9"

    path = Generated(6000, spells=12, keeps=lambda lands: lands >= 0).write(tmp_path / "games.csv")
    hits = column(batches_of(rewritten(path, spoil_poor_hands))[0], "hits")
    fair = comb(16, 3) * comb(24, 4) / comb(40, 7)
    assert hits.count(3) / len(hits) == pytest.approx(fair, abs=0.04)  # not 1, as if just dropped


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("num_mulligans", "tries", "no column 'num_mulligans'"),
        ("deck_Forest", "dock_Forest", "no column 'deck_Forest'"),
        ("opening_hand_Forest", "hand_Forest", "no column 'opening_hand_Forest'"),
        ("drawn_Forest", "deck_Forest", "two columns"),
    ],
)
def test_a_header_that_cannot_be_trusted(tmp_path, old, new, message):
    path = Generated(3).write(tmp_path / "games.csv")
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(InputError, match=message):
        batches_of(path)


def test_rows_that_do_not_belong_to_the_header(tmp_path):
    (tmp_path / "a.csv").write_bytes(b"".join(Generated(3).text()) + b"0,1\n" * 5000)
    with pytest.raises(InputError, match="over 1,000 rows"):
        batches_of(tmp_path / "a.csv")


def test_lands_of_another_set_are_pointed_out(tmp_path):
    _, log = batches_of(Generated(3).write(tmp_path / "games.csv"), lands=["Tolarian Academy"])
    assert "only its basic lands" in log.warnings[0]


SOUND = b"".join(Generated(40, spells=12).text())


@pytest.mark.parametrize("packed", [False, True])
def test_damaged_files_give_every_game_or_a_clear_error(tmp_path, packed):
    for content in damaged(gzip.compress(SOUND, mtime=0) if packed else SOUND, 25):
        (tmp_path / "a.csv").write_bytes(content)
        try:
            batches, log = batches_of(tmp_path / "a.csv", labels=None)
            games, _ = games_of(tmp_path / "a.csv")
        except InputError as error:
            assert "a.csv" in str(error)
            continue
        lines = (gzip.decompress(content) if packed else content).split(b"\n")
        header = next(
            place for place, line in enumerate(lines) if is_header(line.decode("latin-1"))
        )
        lines = lines[header + 1 :]
        assert len(games) == sum(map(len, batches))
        assert len(games) + log.skipped == sum(bool(line.strip(b", \t\r\x1a")) for line in lines)
        assert not any(Counter(*game.hands) - Counter(game.deck.cards) for game in games)


def test_the_current_real_layout(real_data):
    path = real_data / "17lands" / "blb-2024.csv"
    games, log = games_of(path)
    found = [(Counter(game.deck.cards), Counter(*game.hands), game.mulligans) for game in games]
    assert (found, len(found), log.skipped) == (by_the_csv_module(path), 41, 0)
