"""Which files a report may be written to: new ones, and our own unchanged pages."""

import hashlib
from pathlib import Path

from ..errors import InputError, quoted
from ..files import PathLike, check_writable, in_the_way, open_file

_FORMATS = {".html": "html", ".htm": "html", ".md": "markdown", ".csv": "csv"}
# The last line of a page, which no reader sees. A table has no room for one.
_SEALS = {
    "html": "<!-- mulliganaudit checksum {} -->\n",
    "markdown": "\n[//]: # (mulliganaudit checksum {})\n",
}


def report_format(path: PathLike, overwrite: bool) -> str:
    """The format that a file's name asks for. Refuses a page that may not be replaced."""
    markup = _FORMATS.get(Path(path).suffix.lower())
    if markup is None:
        raise InputError(
            f"A report's name must end in .html or .md (or .csv, for its main table), "
            f"and {quoted(Path(path).name)} does not."
        )
    check_writable(path)
    if markup in _SEALS and not overwrite and Path(path).exists():
        with open_file(path) as file:
            content = file.read()
        if content != sealed(content[: -len(sealed(b"", markup))], markup):
            raise in_the_way(path, "is not an unchanged report of ours")
    return markup


def sealed(page: bytes, markup: str) -> bytes:
    """With the checksum that later shows whether anyone has edited it."""
    return page + _SEALS[markup].format(hashlib.sha256(page).hexdigest()).encode()
