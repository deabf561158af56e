"""How every command runs: its function, its result on standard output, and perhaps a report."""

import json
import os
import shlex
import sys
from collections.abc import Iterable
from dataclasses import replace
from importlib import import_module
from inspect import signature
from operator import attrgetter
from pathlib import Path
from typing import Any

from typer import Context

from ..errors import Caution, InputError
from ..report.document import Code
from ..report.markdown import to_markdown
from ..report.provenance import own_name, without_paths
from ..report.result import Result, to_csv
from ..report.saving import report_format
from ..report.words import printable
from .parsing import REPEATED
from .values import pairs, whole_numbers

_OWN_FLAGS = ("as_json", "report", "files", "gate", "format_", "limit")
_CONVERTED: dict[str, Any] = {
    "tally": whole_numbers,
    "copies": whole_numbers,
    "where": pairs,
    "column": pairs,
}


def checked_report(report: Path | None) -> Path | None:
    """Runs while the arguments are parsed, so that no long work ends in a refused report."""
    if report is not None:
        # The report is one of the words. If another is the same file, that one would be lost.
        words = [word.partition("=")[2] if word.startswith("--") else word for word in sys.argv[1:]]
        if sum(os.path.realpath(word) == os.path.realpath(report) for word in words) > 1:
            raise InputError(f"The command also uses {report}. Give the report another name.")
        report_format(report)
    return report


def run(context: Context, function: str, markup: str = "text", **converted: Any) -> Any:
    """Call a public function with each flag as the keyword of its name, and print its result."""
    flags, command = context.params, attrgetter(function)(import_module("..", __package__))
    arguments = {name: value for name, value in flags.items() if name not in _OWN_FLAGS}
    if "seed" not in signature(command).parameters:  # every command takes --seed
        del arguments["seed"]
    for name, convert in _CONVERTED.items():
        if name in arguments:
            arguments[name] = convert(f"--{name}", arguments[name])
    repeated = context.meta[REPEATED]
    _print_cautions(repeated)  # first, as one may be the cause of an error
    # A flag that was not given leaves the function's own default.
    result = command(**{k: v for k, v in (arguments | converted).items() if v is not None})
    warned = (*repeated, *result._provenance.warned)  # which the JSON lists
    object.__setattr__(result, "_provenance", replace(result._provenance, warned=warned))
    report = flags["report"] and Path(flags["report"])
    emit(result, as_json=flags["as_json"] or markup == "json", report=report, markup=markup)
    return result


def emit(result: Result, *, as_json: bool, report: Path | None, markup: str = "text") -> None:
    if report is not None:
        result._save_report(report, shlex.join(["mulliganaudit", *map(own_name, sys.argv[1:])]))
    whole = result._document()
    document = without_paths(whole, result._provenance.paths)
    if as_json:
        _print_cautions(document.cautions)
        print(json.dumps(result._as_dict(document), allow_nan=False))
    elif markup == "markdown":
        print(to_markdown(document), end="")
    elif markup == "csv":
        print(to_csv(result._records()), end="")
    else:
        from rich.console import Console

        from ..report.terminal import show

        # A command that the user is to run next needs its paths whole.
        pairs = zip(whole.blocks, document.blocks, strict=True)
        blocks = [block if isinstance(block, Code) else shown for block, shown in pairs]
        show(replace(document, blocks=blocks), Console(width=None if sys.stdout.isatty() else 100))
    if report is not None:
        print(f"Wrote {printable(str(report))}.", file=sys.stderr)


def _print_cautions(cautions: Iterable[Caution]) -> None:
    for caution in cautions:
        print(f"Caution: {printable(caution.text)}", file=sys.stderr)
