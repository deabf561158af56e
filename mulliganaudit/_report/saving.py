"""Which files a report may be written to."""

import os
from pathlib import Path

from .._errors import InputError, quoted
from .._files import PathLike

_FORMATS = {".html": "html", ".htm": "html", ".md": "markdown", ".csv": "csv"}


def report_format(path: PathLike) -> str:
    """The format that a file's name asks for. Refuses a file that cannot be written."""
    ending = Path(path).suffix.lower()
    if ending not in _FORMATS:
        raise InputError(
            f"A report's name must end in .html or .md (or .csv, for its main table), "
            f"and {quoted(Path(path).name)} does not."
        )
    check_writable(path)
    return _FORMATS[ending]


def check_writable(path: PathLike) -> None:
    """Refuse now what would fail only when the work is done."""
    folder = Path(path).resolve().parent
    if not folder.is_dir():
        raise InputError(f"Cannot write {path}: there is no folder {Path(path).parent}.")
    if Path(path).exists() and not Path(path).is_file():
        raise InputError(f"Cannot write {path}: it is not an ordinary file. Give a file's name.")
    if not os.access(folder, os.W_OK):
        raise InputError(f"Cannot write {path}: its folder is read-only.")
