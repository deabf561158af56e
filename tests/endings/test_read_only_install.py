"""A kernel runs whether or not its machine code can be kept."""

import errno
import runpy

import numba
import pytest

SOURCE = """
from mulliganaudit.jit import kernel
@kernel
def added(number):
    return number + 7
"""


@pytest.mark.parametrize("writable", [True, False])
def test_machine_code_is_kept_where_a_folder_is_writable(tmp_path, monkeypatch, writable):
    def refuse(*arguments, **options):
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "cache"))
    if not writable:
        monkeypatch.setattr("tempfile.TemporaryFile", refuse)
    (source := tmp_path / "kernels.py").write_text(SOURCE)
    assert runpy.run_path(str(source), run_name="runpy")["added"](1) == 8
    assert any(tmp_path.rglob("*.nbc")) == writable
