"""Questions are put at a terminal, and anywhere else end in a command to paste."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from mulliganaudit.report.words import shell_command

# The real command line, over a function that asks in two rounds.
PROGRAM = f"""
import sys
sys.path.insert(0, {str(Path(__file__).parents[2])!r})
import mulliganaudit as ma
from mulliganaudit.cli.main import main
real = ma.odds
def audit(data=None, *, hand: int | None = None, first_hands: bool = False,
          kept_only: bool = False, before_deal: bool = False):
    asked = [] if hand else [ma.Question("hand", "How many cards?", placeholder="CARDS")]
    if not (first_hands or kept_only):
        asked.append(ma.Question("first_hands", "Kept?", ("first_hands", "kept_only")))
    if asked or not before_deal:
        raise ma.NeedsAnswer(*asked or [ma.Question("before_deal", "Known before?")])
    return real(deck_size=60, want=4, hand=hand)
ma.audit = audit
main()
"""
COMMAND = [sys.executable, "-c", PROGRAM, "audit"]


def at_terminal(typed, *words, **streams):
    ours, theirs = pytest.importorskip("pty").openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs) | streams
    with subprocess.Popen([*COMMAND, *words], **streams) as process:
        os.close(theirs)
        os.write(ours, typed.encode())
        shown = b""
        with os.fdopen(ours, "rb", buffering=0) as screen:
            try:
                while part := screen.read(4096):
                    shown += part
            except OSError:  # how Linux says that the other end has closed
                pass
    return process.returncode, shown.decode()


def test_a_terminal_is_asked_in_rounds():
    code, shown = at_terminal("7\nwhat?\n2\ny\n", "my games.csv")
    assert code == 0
    assert "audit 'my games.csv' --hand 7 --kept-only --before-deal" in shown
    assert "39.95" in shown


@pytest.mark.parametrize("typed", ["\n", "\x04", "7\n1\nn\n"])
def test_no_answer_ends_in_the_command(typed):
    code, shown = at_terminal(typed)
    assert (code, shown.splitlines()[-1].split()[:3]) == (2, ["mulliganaudit", "audit", "--hand"])


@pytest.mark.parametrize(
    ("words", "streams"),
    [
        (["--json"], {}),
        (["-"], {}),
        (["/dev/stdin"], {}),
        ([], {"stdout": subprocess.PIPE}),
        ([], {"stdin": subprocess.DEVNULL}),
    ],
)
def test_nothing_is_asked_of_a_script(words, streams):
    code, shown = at_terminal("7\n1\ny\n", *words, **streams)
    assert (code, "Enter to stop" in shown) == (2, False)


@pytest.mark.skipif(sys.platform == "win32", reason="its quoting is tested below")
def test_each_choice_has_its_command():
    run = subprocess.run([*COMMAND, "--", "Bo's $5.csv"], capture_output=True, text=True)
    assert (run.returncode, run.stdout) == (2, "")
    assert run.stderr.startswith("Error: How many cards?\nKept?\n")
    assert [shlex.split(line) for line in run.stderr.splitlines()[-2:]] == [
        ["mulliganaudit", "audit", "--hand", "CARDS", switch, "--", "Bo's $5.csv"]
        for switch in ("--first-hands", "--kept-only")
    ]


def test_windows_gets_double_quotes(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    words = [r"C:\a.csv", "My games\\", "A|B", "1,0", "Bo's", 'a"b', ""]
    assert shell_command(words) == r'''C:\a.csv "My games\\" "A|B" "1,0" "Bo's" "a""b" ""'''
