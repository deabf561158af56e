"""Indexing generated bulk card files of 500 MB, and reading a deck with the index.

The cards are made up, in the shapes of Scryfall's and MTGJSON's files. As in real ones, each of
35,000 names has many printings, most bytes are fields that are not wanted, and one of MTGJSON's
sets is far larger than the rest. Each run is a fresh process, with its imports.
"""

import os
from collections.abc import Callable, Iterator
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import orjson

from .measure import Figure, run_python

FILE_BYTES = 500 * 10**6
NAMES = 35_000
CARDS_A_SET, LARGEST_SET = 300, 5_000
_READ = (
    "import sys; from mulliganaudit.goldfish.cards import read_card_list; "
    "from mulliganaudit.readers.options import ReadLog; "
    "read_card_list('4 Generated Card 7\\n20 Island', cards=sys.argv[1], log=ReadLog())"
)
_TEXT = "When this creature enters, draw a card, then discard a card. " * 3
_LEGALITIES = {f"format{number}": "not_legal" for number in range(22)}


def _links(number: int, links: int) -> dict[str, str]:
    return {f"link{at}": f"cards/{at}/{number:064d}" for at in range(links)}


def scryfall() -> Iterator[bytes]:
    """JSON Lines, of about 4 kB a printing."""
    for number in count():
        card = {
            "name": f"Generated Card {number % NAMES}",
            "layout": "normal",
            "mana_cost": "{2}{U}",
            "type_line": "Creature",
            "oracle_text": _TEXT,
            "legalities": _LEGALITIES,
            "related_uris": _links(number, 35),
        }
        yield orjson.dumps(card) + b"\n"


def _printing(number: int) -> dict[str, object]:
    return {
        "name": f"Generated Card {number % NAMES}",
        "layout": "normal",
        "manaCost": "{2}{U}",
        "types": ["Creature"],
        "text": _TEXT,
        "legalities": _LEGALITIES,
        "identifiers": _links(number, 20),
        "foreignData": [{"language": str(at), "text": _TEXT} for at in range(9)],
    }


def mtgjson() -> Iterator[bytes]:
    """The sets of AllPrintings, of about 5 kB a printing."""
    printings = map(_printing, count())
    for number in count():
        cards = list(islice(printings, LARGEST_SET if number == 200 else CARDS_A_SET))
        opening = b"," if number else b'{"meta":{},"data":{'
        yield opening + b'"S%d":' % number + orjson.dumps({"cards": cards})


def write(path: Path, parts: Callable[[], Iterator[bytes]], ending: bytes) -> None:
    with path.open("wb") as file:
        for part in parts():
            file.write(part)
            if file.tell() >= FILE_BYTES:
                break
        file.write(ending)


def figures() -> Iterator[Figure]:
    shapes = (("Scryfall's", scryfall, b""), ("MTGJSON's", mtgjson, b"}}"))
    for whose, parts, ending in shapes:
        with TemporaryDirectory() as scratch:
            os.environ["MULLIGANAUDIT_CACHE"] = scratch
            write(path := Path(scratch, "generated.json"), parts, ending)
            first, second = (run_python("-c", _READ, path) for _ in range(2))
        yield Figure(
            f"Indexing a generated card file of 500 MB, in {whose} shape: peak memory",
            f"{first.megabytes:.0f} MB",
            "under 500 MB",
            first.megabytes < 500,
        )
        yield Figure(
            "... reading a deck with it again, against the first time",
            f"{first.wall / second.wall:.0f}x ({second.wall:.1f} s against {first.wall:.1f} s)",
        )
