"""Whatever is wrong with the cache, the answer is right."""

import numpy as np
import pytest

from mulliganaudit.goldfish import cache as _cache


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv(_cache.FOLDER_VARIABLE, str(tmp_path / "cache"))
    return tmp_path / "cache"


def was_built(key="rules"):
    """Fetch an entry, check it, and tell whether the cache missed."""
    builds = []

    def build():
        builds.append(key)
        return {"terms": np.arange(20.0) * len(key)}

    assert _cache.cached(key, build)["terms"].tolist() == [n * len(key) for n in range(20)]
    return bool(builds)


def test_each_key_is_built_once(folder):
    assert [was_built(key) for key in ("a", "bb", "a", "bb")] == [True, True, False, False]


def test_a_cut_or_corrupted_file_never_gives_other_numbers(folder):
    was_built()
    (file,) = folder.iterdir()
    whole = file.read_bytes()
    for place in range(0, len(whole), 11):
        file.write_bytes(whole[:place] + bytes([whole[place] ^ 0x15]) + whole[place + 1 :])
        was_built()
        file.write_bytes(whole[:place])
        assert was_built()
    assert not was_built()


def test_the_file_of_other_rules_or_other_code_is_not_trusted(folder, monkeypatch):
    was_built("a")
    (first,) = folder.iterdir()
    was_built("bb")
    (second,) = set(folder.iterdir()) - {first}
    second.write_bytes(first.read_bytes())
    assert was_built("bb")
    monkeypatch.setattr(_cache, "_code_version", lambda: "a later release")
    assert was_built("a")


def test_an_unwritable_folder_costs_only_time(folder):
    folder.write_text("a file where the folder should be")
    assert was_built()
    assert was_built()


def test_old_entries_go_and_other_files_stay(folder, monkeypatch):
    monkeypatch.setattr(_cache, "_MOST_FILES", 2)
    folder.mkdir()
    (folder / "mine.npz").touch()
    for key in "abcd":
        was_built(key)
    assert len(list(folder.iterdir())) == 3
    assert (folder / "mine.npz").exists()
