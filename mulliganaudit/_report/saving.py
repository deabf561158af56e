"""Which files a report may be written to."""

from pathlib import Path

from .._errors import InputError, quoted
from .._files import PathLike, check_writable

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
