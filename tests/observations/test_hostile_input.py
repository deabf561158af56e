"""Whatever a file holds, the outcome is rows or an ``InputError``, soon and in little memory."""

import gzip
import io
import json
import random
import tracemalloc
import zipfile
from contextlib import suppress
from itertools import chain, repeat

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mulliganaudit import InputError, audit, goldfish, model
from mulliganaudit.readers.options import ReadLog, ReadOptions
from mulliganaudit.readers.reader import read_stream
from mulliganaudit.readers.streams import unpacked
from tests.observations.reading import GWENT, Reading, saved
from tests.observations.test_games import LONDON, SWAP
from tests.observations.test_tables import SAVED_AS

JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["Ox", "", "a|b"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("Ox"), inner),
    max_leaves=4,
)


def rows_in(file, live=False):
    return read_stream("input", file, ReadOptions(flags=GWENT, labels=None), ReadLog(), live)


@given(st.dictionaries(st.sampled_from([*LONDON, *SWAP, "lands", "mulligans", "count"]), JSON))
def test_any_json_in_a_game_gives_cards_or_a_clear_error(changes):
    with suppress(InputError):
        for rows in rows_in(io.BytesIO(json.dumps(SWAP | changes).encode())):
            game = rows.game(0)
            assert set(chain(*game.hands, game.returned, game.replacements)) <= set(game.deck.cards)


class Pipe(io.RawIOBase):
    def __init__(self, chunks):
        self.chunks = iter(chunks)

    def read1(self, size):
        return next(self.chunks, b"")


def with_sheet(rows):
    """The sample workbook with other XML for its rows."""
    file = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(SAVED_AS["xlsx"])) as old,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"</sheetData>", rows + b"</sheetData>"))
    return [file.getvalue()]


def many_cells():
    return b"".join(b"<c><v>%d</v></c>" % number for number in range(150_000))


ENDLESS = {
    "line": (lambda: repeat(b"1," * 2**16), "line 1|Cannot tell"),
    "row": (lambda: chain([b"repeats\n1\n"], repeat(b"1" * 2**17)), "line 3: the line is over"),
    "game": (lambda: chain([b'{"deck":["'], repeat(b"a" * 2**17)), "line 1: the line is over"),
    "nesting": (lambda: [b'{"hands":' + b"[" * 50_000 + b"]" * 50_000 + b"}"], "line 1"),
    "cells": (lambda: [b"repeats\n" + b"," * 2**21 + b"\n"], "line 2"),
    "blank lines": (lambda: repeat(b"\n" * 2**17), "nothing but blank lines"),
    "gzip bomb": (
        lambda: chain([gzip.compress(b"repeats\n1\n")], repeat(gzip.compress(b"0\n" * 2**21))),
        "500 times its size",
    ),
    "xlsx bomb": (lambda: with_sheet(b"<row/>" * 2**19), "100 times its size"),
    "xlsx row": (lambda: with_sheet(b"<row>%b</row>" % many_cells()), "a row of"),
    "far column": (lambda: with_sheet(b'<row r="9"><c r="XFD9"><v>1</v></c></row>'), "columns"),
    "nothing": (lambda: [], "empty"),
}


@pytest.mark.parametrize("kind", ENDLESS)
def test_absurd_input_is_refused_in_little_memory(kind):
    chunks, message = ENDLESS[kind]
    pipe = Pipe(chunks())
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=message):
            list(rows_in(pipe))
        assert tracemalloc.get_traced_memory()[1] < 64 * 2**20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("size", [10, 2**18, 2**20 + 1])
def test_gzip_members_and_padding_unpack_as_the_gzip_module_has_them(size):
    packed = gzip.compress(b"a" * size) + gzip.compress(random.Random(0).randbytes(size)) + bytes(9)
    assert b"".join(unpacked("input", io.BytesIO(packed))) == gzip.decompress(packed)


def test_a_cut_gzip_file_is_not_taken_for_a_whole_one(tmp_path):
    with pytest.raises(InputError, match="cut short"):
        Reading(saved(tmp_path, gzip.compress(b"repeats\n" + b"1\n" * 100)[:-4]))


@pytest.mark.parametrize("lines", [b"repeats\n1\n", json.dumps(LONDON).encode() + b"\n"])
def test_the_rows_of_a_live_pipe_do_not_wait_for_more(lines):
    def writer():
        yield from lines.splitlines(keepends=True)
        pytest.fail("the reader waited for a line that had not been written")

    assert len(next(rows_in(Pipe(writer()), live=True))) == 1


@pytest.mark.parametrize(
    "arguments",
    [
        {"tally": [0, 0]},
        {"tally": [1, -1]},
        {"tally": [1, 10**30]},
        {"tally": [1, 1, 1, 1, 1]},
        {"tally": [1, 1], "deck_size": 10**12},
        {"tally": [1, 1], "dataset": "gwent-2018"},
        {"data": "x" * 5000},
        {},
    ],
)
def test_absurd_arguments_are_refused(arguments):
    with pytest.raises(InputError):
        Reading(**arguments)


@pytest.mark.parametrize(
    ("old", "new", "missing"),
    [("4 lands", "4 lnads", 4), ("0 lands", "O lands", 0), ("7 lands", "7 lnads", 7)],
)
def test_a_mistyped_heading_does_not_lose_an_outcome(tmp_path, old, new, missing):
    sheet = f"Week,{','.join(f'{n} lands' for n in range(8))},Total\n1,11,60,135,154,98,35,6,1,500"
    with pytest.raises(InputError, match=f"no column for lands_{missing}.*'{new}'"):
        Reading(saved(tmp_path, sheet.replace(old, new)), deck_size=60, in_deck=24)


@pytest.mark.parametrize(
    "headings",
    [
        "Week,1 land,2 lands,3 lands,4 lands,Total lands",
        "Week,0-1 lands,2 lands,3 lands,4+ lands,Wins",
    ],
)
def test_labels_beside_a_short_tally_are_no_mistyped_headings(tmp_path, headings):
    result = audit(saved(tmp_path, f"{headings}\n1,2,5,6,3,42\n"), deck_size=60, in_deck=24)
    assert result.to_dict()["games"] == 16


DEEP = "[" * 1000 + "]" * 1000
ONCE_FAILED = {
    "a huge number among outcomes": f"repeats,x\n0,1\n1,2\n{10**12},3\n",
    "a digit that is no number": "lands_❶,repeats\n1,x\n",
    "a deep card": f'{{"deck": ["a", "b"], "hands": [["a", {DEEP}]]}}\n',
    "a deep shuffle": f"[[1,2,3], [3,2,1], {DEEP}]",
    "an odd space before an array": "\xa0[[1,2,3], [3,2,1], [",
}


@pytest.mark.parametrize("kind", ONCE_FAILED)
def test_rare_damage_is_refused(tmp_path, kind):
    with pytest.raises(InputError, match=r"games\.csv"):
        Reading(saved(tmp_path, ONCE_FAILED[kind]))


@pytest.mark.parametrize("key", ["version", "game", "rules", "name"])
@pytest.mark.parametrize("read", [model, lambda path: goldfish.evaluate(path, [1])])
def test_a_toml_number_too_long_to_print_is_refused(tmp_path, read, key):
    with pytest.raises(InputError, match=r"mine\.toml"):
        read(saved(tmp_path, f"{key} = 0x{'f' * 5000}", "mine.toml"))
