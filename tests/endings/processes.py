"""Real runs of the command line, which wait on events and never on the clock."""

import os
import subprocess
import sys
import time
from pathlib import Path

import psutil

ROOT = Path(__file__).parents[2]
PATIENCE = 300  # seconds, reached only by a failing test
# Tests may themselves run in the background or under nohup, where signals are ignored.
_HEEDING = """
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)
"""
_SCRIPT = """
from mulliganaudit.cli.main import main
main()
"""


def start(*arguments, before="", env=(), **options):
    """``before`` is code that runs first. The run leads a group, as a terminal's job does."""
    return subprocess.Popen(
        [sys.executable, "-c", _HEEDING + before + _SCRIPT, *map(str, arguments)],
        **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "cwd": ROOT} | options,
        env=os.environ | dict(env),
        text=True,
        start_new_session=True,
    )


def ending(run):
    """The exit code, standard output and standard error."""
    try:
        said = run.communicate(timeout=PATIENCE)
    finally:
        run.kill()
    return run.returncode, *said


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()) and time.monotonic() < deadline:
        time.sleep(0.02)
    return found


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
