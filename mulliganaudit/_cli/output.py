"""How every command ends: its result on standard output, and a report if one was asked for."""

import json
import shlex
import sys
from pathlib import Path

from .._errors import InputError
from .._report.csv import to_csv
from .._report.document import Caution
from .._report.markdown import to_markdown
from .._report.result import Result
from .._report.saving import report_format
from .._report.words import printable


def checked_report(report: Path | None) -> Path | None:
    """Runs while the arguments are parsed, so that no long work ends in a refused report."""
    if report is not None:
        report_format(report)
        # The report is one of the words. If another is the same file, that one would be lost.
        words = [word.partition("=")[2] if word.startswith("--") else word for word in sys.argv[1:]]
        namesakes = [word for word in words if Path(word).name == report.name]
        if sum(Path(word).resolve() == report.resolve() for word in namesakes) > 1:
            raise InputError(f"The command also uses {report}. Give the report another name.")
    return report


def emit(result: Result, *, as_json: bool, report: Path | None, markup: str = "text") -> None:
    if report is not None:
        result._save_report(report, shlex.join(["mulliganaudit", *sys.argv[1:]]))
    document = result._document()
    if as_json:
        for block in document.blocks:
            if isinstance(block, Caution):
                print(f"Caution: {printable(block.text)}", file=sys.stderr)
        print(json.dumps(result.to_dict(), allow_nan=False))
    elif markup == "markdown":
        print(to_markdown(document), end="")
    elif markup == "csv":
        print(to_csv(result._records()), end="")
    else:
        from rich.console import Console

        from .._report.terminal import show

        show(document, Console(width=None if sys.stdout.isatty() else 100))
    if report is not None:
        print(f"Wrote {printable(str(report))}.", file=sys.stderr)
