"""Whatever has happened to the cache, a kernel gives the right answer."""

import errno
import runpy
import shutil

import numba
import pytest
from numba.core.caching import IndexDataCacheFile

SOURCE = """
from mulliganaudit.jit import kernel
@kernel
def added(number):
    return number + {}
"""
MARK = 0x12345678  # easy to find in machine code
DAMAGE = {
    "empty": lambda content: b"",
    "cut": lambda content: content[: len(content) // 2],
    "garbage": lambda content: bytes(range(256)) * 4,
    "zeroed": lambda content: content[:40].ljust(len(content), b"\0"),
    "another pickle": lambda content: b"K\x01.",
}


@pytest.fixture
def source(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "cache"))
    (file := tmp_path / "kernels.py").write_text(SOURCE.format(MARK))
    return file


def run(source):
    """The answer of a kernel that is loaded afresh, and whether it came from the cache."""
    added = runpy.run_path(str(source), run_name="runpy")["added"]
    return added(0), bool(added.stats.cache_hits)


def cached(source, suffix):
    assert run(source) == (MARK, False)
    (file,) = source.parent.rglob(f"*.{suffix}")
    return file


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_is_a_miss_and_is_mended(source, suffix, damage):
    file = cached(source, suffix)
    file.write_bytes(DAMAGE[damage](file.read_bytes()))
    assert [run(source), run(source)] == [(MARK, False), (MARK, True)]


def test_altered_machine_code_is_not_run(source):
    file = cached(source, "nbc")
    mark = MARK.to_bytes(4, "little")
    assert mark in file.read_bytes()
    file.write_bytes(file.read_bytes().replace(mark, b"\1\0\0\0"))
    assert run(source) == (MARK, False)


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_a_file_that_can_be_neither_read_nor_replaced(source, suffix):
    file = cached(source, suffix)
    file.unlink()
    file.mkdir()
    assert run(source) == (MARK, False)


def test_a_folder_that_cannot_be_made_again(source):
    folder = cached(source, "nbi").parent
    added = runpy.run_path(str(source), run_name="runpy")["added"]
    shutil.rmtree(folder)
    folder.touch()
    assert added(0) == MARK


def test_no_folder_is_writable(source, monkeypatch):
    def refuse(*arguments, **options):
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr("tempfile.TemporaryFile", refuse)
    assert [run(source), run(source)] == [(MARK, False)] * 2


def test_a_full_disk_does_not_bring_older_code_back(source, monkeypatch):
    def refuse(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    cached(source, "nbc")
    source.write_text(SOURCE.format(7))
    monkeypatch.setattr(IndexDataCacheFile, "_save_data", refuse)
    assert [run(source), run(source)] == [(7, False)] * 2
