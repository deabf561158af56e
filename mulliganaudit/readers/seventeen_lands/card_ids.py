"""Arena's ids as the cards of a replay file's decks, through 17lands' ``cards.csv``."""

import csv
import io
import re
from collections.abc import Sequence
from pathlib import Path

from ...errors import InputError
from ..cells import as_label, column_name
from ..streams import open_text


def cards_by_id(
    file: str, card_list: Path | None, columns: Sequence[str]
) -> tuple[list[str], dict[str, str]]:
    """The name of each deck column, and that of each id. Both are spelled as in the card list."""
    names = _names_by_id(card_list) if card_list else {}
    if not names:
        raise InputError(
            f"{file} is 17lands replay data, whose hands are Arena's card numbers while its decks "
            "are names. Download cards.csv from 17lands' public data sets, and give --lands "
            "cards.csv. It needs the columns id, name and types."
        )
    spelled = {_letters(name): name for name in reversed(names.values())}
    by_id = {card: spelled[_letters(name)] for card, name in names.items()}
    return [spelled.get(_letters(column), column) for column in columns], by_id


def _names_by_id(card_list: Path) -> dict[str, str]:
    with open_text(card_list) as text:  # it has been read as the lands, so it is sound
        lines = io.TextIOWrapper(text.binary, "utf-8")
        header = [column_name(cell) for cell in next(csv.reader(lines), [])]
        if not {"id", "name"} <= set(header):
            return {}
        cards = csv.DictReader(lines, header, restval="")
        return {as_label(card["id"]): name for card in cards if (name := as_label(card["name"]))}


def _letters(name: str) -> str:
    """Of its front face. A heading may have lost its commas."""
    return re.sub(r"\W+", "", name.partition("//")[0].casefold())
