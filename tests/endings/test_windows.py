"""What ``--command`` does on Windows, as far as any system can show it."""

import shutil
import sys

import pytest

from mulliganaudit import InputError, audit
from mulliganaudit.readers import programs
from tests.endings.processes import eventually, has_ended


@pytest.fixture(autouse=True)
def _as_on_windows(monkeypatch):
    monkeypatch.setattr(programs, "_POSIX", False)


def program(command):
    return programs.Program(command, restart=False, timeout=300, time_limit=300)


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (r'"C:\Program Files\deal.exe" -n 5', [r"C:\Program Files\deal.exe", "-n", "5"]),
        (r'node --out="D:\my games\" ""', ["node", "--out=D:\\my games\\", ""]),
        (r"node 'my games\deal.js'", ["node", r"my games\deal.js"]),
        (r"C:\O'Brien\C#\deal.exe \\host\share", [r"C:\O'Brien\C#\deal.exe", r"\\host\share"]),
        ("py -c \"print('1 2')\"", ["py", "-c", "print('1 2')"]),
    ],
)
def test_quotes_go_and_backslashes_stay(command, words):
    assert program(command).words == words


def test_an_open_quote_is_an_error():
    with pytest.raises(InputError, match="No closing quotation"):
        audit(command='"C:\\Program Files')


def test_a_name_is_looked_up_as_the_shell_would(monkeypatch):
    monkeypatch.setattr(shutil, "which", {"no-such-npm": sys.executable}.get)
    assert b"".join(program('no-such-npm -c "print(1, 2)"').output()).split() == [b"1", b"2"]


def test_descendants_end_with_no_process_group():
    sleep = "import os, time; print(os.getpid(), flush=True); time.sleep(900)"
    wrapper = [sys.executable, "-c", "import subprocess, sys; subprocess.run(sys.argv[1:])"]
    output = program([*wrapper, *wrapper, sys.executable, "-c", sleep]).output()
    grandchild = int(next(output))
    output.close()
    assert eventually(lambda: has_ended(grandchild))
