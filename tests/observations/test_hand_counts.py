"""Sheets that count lands: what the table of games holds, however large or untidy the sheet."""

import io

import numpy as np
import pytest

from mulliganaudit import InputError
from mulliganaudit.readers.arguments import read_options
from mulliganaudit.readers.options import ReadLog
from mulliganaudit.readers.reader import read_stream
from mulliganaudit.readers.streams import as_file
from tests.observations.reading import Reading, saved

DECK = {"deck_size": 60, "in_deck": 24}
HIDDEN = -1


def table_of(folder, content, **flags):
    (games,) = Reading(saved(folder, content), **DECK, **flags).batches
    return games


def test_draws_come_from_the_library_that_the_last_hand_left(tmp_path):
    sheet = "hits,Lands in second hand,lands_drawn,cards_drawn,mulligans\n"
    games = table_of(tmp_path, sheet + "3,,1,5,0\n0,3,2,4,1\n1,0,1,3,2\n")
    assert games.counted_hands[1].dealt.tolist() == [0, 7, 7]
    # The third game had a hand that is not listed, so its draws are of an unknown library.
    drawn = [[53, 21, 5, 1], [53, 21, 4, 2], [53, 24, 0, 0]]
    assert np.transpose(games.counted_draws).tolist() == drawn


def test_more_lands_drawn_than_the_deck_holds_are_refused(tmp_path):
    with pytest.raises(InputError, match="line 4: 22 lands in 25 draws"):
        table_of(tmp_path, "hits,lands_drawn,cards_drawn\n3,1,5\n2,0,3\n3,22,25\n")


@pytest.mark.parametrize(
    ("sheet", "hits"),
    [
        ("game,Lands\n1,3\n2,2\n3,\n4,4\n", [3, 2, 4]),
        ("game,Lands kept\n1,3\n2,2\n3,\n4,4\n", [3, 2, HIDDEN, 4]),
        ("Lands\n3\n2\n\n4\n", [3, 2, 4]),
        ("Lands kept\n\n3\n2\n\n4\n\n", [3, 2, HIDDEN, 4]),
        ("Lands kept\n3\n\n2\n\n4\n", [3, 2, 4]),
    ],
)
def test_a_blank_is_a_rejected_hand_only_among_kept_ones(tmp_path, sheet, hits):
    assert table_of(tmp_path, sheet).counted_hands[0].hits.tolist() == hits


def test_empty_lines_count_alike_when_a_pipe_brings_one_line_at_a_time():
    lines = iter([b"Lands kept\n3\n", b"2\n", b"\n", b"4\n\n", b"5\n", b"\n"])
    tables = read_stream("pipe", as_file(lines), read_options(**DECK), ReadLog())
    hits = [games.counted_hands[0].hits.tolist() for games in tables]
    assert hits == [[3], [2], [HIDDEN, 4], [HIDDEN, 5]]


ODD_LINES = {
    "none": [],
    "whole lines": ["", ",,,", "# new sleeves", "Game 1,Deck,Lands,Notes", "Average,,2.8,", "---"],
    "ragged": ["7,Elves,3", "8,Elves,2,good, very good", ",Elves,4,", "9,Elves,,"],
    "quoted": ['7,"Elves, green",3,"two', 'lines"', '8, "Elves, green",1,'],
}


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("odd", ODD_LINES)
def test_a_large_file_is_read_as_a_pipe_is_line_by_line(odd, ending):
    lands = np.random.default_rng(0).hypergeometric(24, 36, 7, 20_000)
    decks = ["Elves", '"Burn, red"', "elves"]
    lines = [f"Game {n},{decks[n % 3]},{hits}," for n, hits in enumerate(lands)]
    lines[5_000:5_000] = ODD_LINES[odd]
    text = ending.join(["My games", "Game 1,Deck,Lands,Notes", *lines, ""]).encode()

    lists = {"Elves": 24, "Burn, red": 24, "Elves, green": 24}

    def read(live):
        options, log = read_options(labels="deck", deck_size=60, in_deck=lists), ReadLog()
        tables = list(read_stream("sheet", io.BytesIO(text), options, log, live))
        columns = ((t.lines, t.counted_hands[0].hits, t.labels["deck"]) for t in tables)
        rows = [row for each in columns for row in zip(*each, strict=True)]
        return len(tables), rows, log.skipped_rows, set(log.notes)

    (tables, *whole), (batches, *piped) = read(live=False), read(live=True)
    assert tables == 1 < batches
    assert whole == piped
    assert whole[0][-1] == (len(lines) + 2, lands[-1], "Burn, red")
