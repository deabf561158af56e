"""Which files an output may be written to: new ones, and earlier outputs of its kind.

A sheet with odd headings holds observations although no reader knows it unaided. So a file is
replaced because it is known for ours, and not because it is unknown.
"""

import re
from collections.abc import Callable
from mmap import ACCESS_READ, mmap
from pathlib import Path

from ..errors import InputError, quoted
from ..files import PathLike, check_writable, open_file

MADE_WITH = "Made with mulliganaudit"

_FORMATS = {".html": "html", ".htm": "html", ".md": "markdown", ".csv": "csv"}
_END_BYTES = 2**23  # a report ends with a line for each of its inputs
_HEAD_BYTES = 2**20
_NETCDF_MARK = b"\x89HDF"

# A table has no room for a mark, so its headings tell. Each earlier release's must stay.
_OUR_HEADINGS = re.compile(
    r"""
    (.*,)?games,skipped,verdict,log10_evidence,.*                 # audit
    | (.*,)?model,games,prior,posterior,.*                        # compare
    | games,skipped,added,completed,.*                            # convert
    | (group,)?parameter,mean,.*                                  # fit
    | rival,games,games_if_rival_true,.* | tolerance,games        # plan
    | (mulligans|returned),games                                  # simulate
    | \w+(,.+?\ (probability|expected|standard_error)"?)++        # table
    | order,probability,fraction                                  # prove
    | (mulligans|max_return),pieces(,best)?                       # odds
    | cards,lands,probability
    | probability,(seen|probability_per_game)(,.*)? | deck_size,probability,cost_per_card
    | turn,chance | turn,mana_spent,mana_in_play                  # goldfish
    | mulligans,hand,chance,keep,.* | on_the_draw,keep,.*
    | .+,value,standard_error | card,copies,mana_cost,turn,on_curve,.*
    """,
    re.VERBOSE,
)


def report_format(path: PathLike) -> str:
    """The format that a file's name asks for. Refuses a file that may not be written."""
    ending = Path(path).suffix.lower()
    if ending not in _FORMATS:
        raise InputError(
            f"A report's name must end in .html or .md (or .csv, for its main table), "
            f"and {quoted(Path(path).name)} does not."
        )
    _check_replaceable(path, "report", _is_our_table if ending == ".csv" else _is_our_page)
    return _FORMATS[ending]


def check_draws_file(path: PathLike) -> None:
    _check_replaceable(path, "file of draws", _is_our_draws)


def _check_replaceable(path: PathLike, kind: str, is_ours: Callable[[Path], bool]) -> None:
    check_writable(path)
    file = Path(path)
    if file.exists() and not is_ours(file) and _may_hold_data(file):
        raise InputError(
            f"{path} is not an earlier {kind}, and may hold games or a deck. Give another name, "
            "or delete it."
        )


def _head(path: Path) -> bytes:
    with open_file(path) as file:
        return file.read(_HEAD_BYTES)


def _is_our_table(path: Path) -> bool:
    headings = _head(path).decode("utf-8-sig", "replace").partition("\n")[0]
    if _OUR_HEADINGS.fullmatch(headings := headings.strip()):
        return True
    from ..readers.folders import head_of
    from ..readers.options import ReadOptions
    from ..readers.sheets.text import is_readable

    # Joint odds are headed by the user's own cards, and a tally may end in this column too.
    return headings.endswith(",probability") and not is_readable(head_of(path), ReadOptions())


def _is_our_draws(path: Path) -> bool:
    if not _head(path).startswith(_NETCDF_MARK):
        return False
    with open_file(path) as file, mmap(file.fileno(), 0, access=ACCESS_READ) as content:
        return content.find(b"mulliganaudit") >= 0  # the name of an attribute of the posterior


def _is_our_page(path: Path) -> bool:
    with open_file(path) as file:
        file.seek(max(path.stat().st_size - _END_BYTES, 0))
        return MADE_WITH.encode() in file.read()


def _may_hold_data(path: Path) -> bool:
    """All but an empty file, or a few plain words that hold a place and are too few for a hand."""
    return not re.fullmatch(rb"\s*+(?:[A-Za-z][a-z.!]{0,20}+ ?){0,4}+\s*+", _head(path))
