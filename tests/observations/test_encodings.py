"""Names come out as they were typed, whatever encoding their file was saved in."""

import gzip
import json
import subprocess
import sys

import pytest

from mulliganaudit import convert
from mulliganaudit.readers.decklist import read_deck
from mulliganaudit.readers.streams import as_text
from tests.observations.reading import Reading, saved
from tests.observations.test_hostile_input import Pipe, rows_in

RUSSIAN = ["Анна", "Борис", "Светлана", "Дмитрий"]
JAPANESE = ["田中", "佐藤", "鈴木", "さくら", "能登"]  # in Shift-JIS, 能 ends in a backslash
UNICODE = ["utf-8", "utf-8-sig", *(f"utf-{n}{end}" for n in (16, 32) for end in ("", "-le", "-be"))]
SAVED = [
    ("cp1250", ["Łukasz", "Paweł", "Małgorzata"]),
    ("cp1250", ["Jiří", "Tomáš", "Zdeněk"]),
    ("cp1251", RUSSIAN),
    ("cp1252", ["Jürgen", "Søren", "Inès"]),
    ("cp1252", ["Forêt"]),
    ("cp1252", ["Lórien Revealed", "Troll of Khazad-dûm"]),
    ("cp1253", ["Γιώργος", "Μαρία", "Νίκος"]),
    ("cp932", JAPANESE),
    ("gbk", ["张伟", "王芳", "李娜", "刘洋"]),
    ("gbk", ["平原", "海岛", "沼泽"]),  # the first is valid UTF-8 by chance
    ("cp949", ["김민수", "이서연", "박지훈"]),
    *((encoding, [*RUSSIAN, *JAPANESE]) for encoding in UNICODE),
]


def sheet(players):
    return "player,repeats\r\n" + "".join(f"{player},1\r\n" for player in players)


def game(player, **keys):
    record = {"deck": ["a", "b"], "hands": [["a"]], "player": player, **keys}
    return json.dumps(record, ensure_ascii=False) + "\n"


def players_in(folder, content):
    return Reading(saved(folder, content), labels=["player"]).labels("player")


@pytest.mark.parametrize(("encoding", "names"), SAVED)
def test_tables_games_and_decklists(tmp_path, encoding, names):
    assert players_in(tmp_path, sheet(names * 6).encode(encoding)) == names * 6
    assert players_in(tmp_path, "".join(map(game, names)).encode(encoding)) == names
    assert list(read_deck(saved(tmp_path, "\n".join(names).encode(encoding))).cards) == names


@pytest.mark.parametrize("encoding", ["utf-8", "cp1251"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_the_first_name_beyond_ascii_may_come_late(tmp_path, encoding, pack):
    names = ["a" * 1000] * 600 + RUSSIAN
    assert players_in(tmp_path, pack(sheet(names).encode(encoding))) == names


@pytest.mark.parametrize("encoding", [*UNICODE, "cp932"])
def test_a_letter_may_lie_across_two_chunks(encoding):
    text = (" ".join(JAPANESE) + "\n") * 3
    single_bytes = (bytes([byte]) for byte in text.encode(encoding))
    assert as_text("input", single_bytes, live=True).binary.read().decode() == text


@pytest.mark.parametrize("stray", [b"\0", b"\xe9", b"\x81\x8f", "Я".encode()[:1]])
def test_a_stray_byte_spoils_no_other_line_of_utf8(stray):
    sound = sheet([*RUSSIAN, "Île"]).encode()
    assert as_text("input", iter([sound + stray + b"\n" + sound])).binary.read().count(sound) == 2


@pytest.mark.parametrize("encoding", ["cp1251", "utf-16"])
def test_a_live_pipe_is_not_held_up_to_judge_its_encoding(encoding):
    def writer():
        yield sheet(["Светлана"]).encode(encoding)
        pytest.fail("the reader waited for a line that had not been written")

    assert list(next(rows_in(Pipe(writer()), live=True)).labels["player"]) == ["Светлана"]


@pytest.mark.parametrize(("encoding", "names"), [("cp1251", RUSSIAN), ("cp932", JAPANESE)])
def test_convert_keeps_the_bytes_of_a_file_in_a_code_page(tmp_path, encoding, names):
    kept = "".join(map(game, names[1:])).encode(encoding)
    partial = game("", game_id="1", note=names[0]).encode(encoding)
    output = saved(tmp_path, kept + partial, "games.jsonl")
    fuller = saved(tmp_path, game(names[0], game_id="1", draws=["b"]), "new.jsonl")
    assert convert(fuller, output=output).completed == 1
    assert output.read_bytes().startswith(kept)
    assert json.loads(output.read_bytes().removeprefix(kept))["note"] == names[0]
    assert players_in(tmp_path, output.read_bytes()) == [*names[1:], names[0]]


def test_utf8_is_read_without_loading_chardet(tmp_path):
    code = (
        "import sys; from mulliganaudit.files import read_small_text; "
        "assert 'Анна' in read_small_text(sys.argv[1]); print('chardet' in sys.modules)"
    )
    command = [sys.executable, "-c", code, saved(tmp_path, sheet(RUSSIAN))]
    assert subprocess.check_output(command, text=True) == "False\n"
