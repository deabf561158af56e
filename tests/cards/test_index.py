"""A bulk file is read once, and whatever is wrong with the cache, the answer is right."""

import random

import pytest

from mulliganaudit.errors import InputError
from mulliganaudit.goldfish.cards import card_files
from tests.cards.made_up import CARDS, DECK, atomic, read, written


@pytest.fixture
def bulk(tmp_path):
    return written(tmp_path, atomic(CARDS))


@pytest.fixture
def readings(monkeypatch):
    """The files that were read in full."""
    paths, read_card_file = [], card_files.read_card_file
    monkeypatch.setattr(
        card_files, "read_card_file", lambda p: paths.append(p) or read_card_file(p)
    )
    return paths


def test_a_file_is_read_once(bulk, readings):
    assert read(DECK, cards=bulk).deck == read(DECK, cards=bulk).deck == read(DECK).deck
    assert readings == [bulk]


def test_a_remembered_file_is_named_and_may_be_gone(bulk):
    given = read(DECK, cards=bulk)
    bulk.unlink()
    remembered = read(DECK)
    assert (remembered.deck, given.log.notes) == (given.deck, [])
    assert "cards.json" in remembered.log.notes[0]


@pytest.mark.parametrize("is_named", [True, False])
def test_a_changed_file_is_read_again(bulk, cache, is_named):
    read(DECK, cards=bulk)
    bulk.write_text(atomic(CARDS).replace("{1}{G}", "{1}{G}{G}"))
    assert read(DECK, cards=bulk if is_named else None)["Plain Bear"].cost.mana == 3
    assert len(list(cache.iterdir())) == 1


def test_the_file_that_is_given_wins_over_one_remembered(bulk, tmp_path):
    read(DECK, cards=bulk)
    newer = written(tmp_path, atomic(CARDS[:1]).replace("{1}{G}", "{G}"), "newer.json")
    found = read(DECK, cards=newer)
    assert (found["Plain Bear"].cost.mana, found.lands) == (1, 36)


def test_a_table_is_not_remembered(tmp_path):
    read("4 Bear\n", cards=written(tmp_path, "name,mana_cost\nBear,1G\n", "mine.csv"))
    with pytest.raises(InputError, match="No cost or type"):
        read("4 Bear\n")


def test_a_damaged_index_is_a_miss(bulk, cache, readings):
    right, rng = read(DECK, cards=bulk).deck, random.Random(1)
    (kept,) = cache.iterdir()
    sound = kept.read_bytes()
    cuts = [sound[: rng.randrange(len(sound))] for _ in range(5)]
    for content in (b"", sound.replace(b"{1}{G}", b"{1}{R}"), *cuts):
        kept.write_bytes(content)
        assert read(DECK, cards=bulk).deck == right
    assert len(readings) == 8


def test_a_cache_that_cannot_be_written_is_a_miss(bulk, cache, readings):
    cache.write_text("a file stands where the folder would be")
    assert read(DECK, cards=bulk).deck == read(DECK, cards=bulk).deck
    assert len(readings) == 2


def test_old_indexes_go_but_the_fullest_stays(tmp_path, cache):
    many = [*CARDS, *(CARDS[0] | {"name": f"Bear {number}"} for number in range(300))]
    read(DECK, cards=written(tmp_path, atomic(many)))
    for number in range(8):
        read(DECK, cards=written(tmp_path, atomic(CARDS), f"set{number}.json"))
    assert (read("1 Bear 7\n").deck.size, len(list(cache.iterdir()))) == (1, 5)
