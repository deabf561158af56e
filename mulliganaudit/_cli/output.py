"""How every command ends: its result on standard output, and a report if one was asked for."""

import json
import sys
from pathlib import Path

from .._report.document import Caution
from .._report.result import Result


def emit(result: Result, *, as_json: bool, report: Path | None) -> None:
    from rich.console import Console

    from .._report.terminal import printable, show

    document = result._document()
    if as_json:
        for block in document.blocks:
            if isinstance(block, Caution):
                print(f"Caution: {printable(block.text)}", file=sys.stderr)
        print(json.dumps(result.to_dict(), allow_nan=False))
    else:
        show(document, Console(width=None if sys.stdout.isatty() else 100))
