"""What the columns of a deck's table hold, by their headings."""

import re

from ..cells import column_name

# Each role's headings, the most telling first.
_ROLES = {
    "name": ("card_name", "cardname", "name", "card"),
    "copies": ("quantity", "count", "qty", "copies", "amount", "quantityx"),
    "section": ("section", "board", "zone"),
    "sideboarded": ("sideboarded", "sideboard"),
    "category": ("category", "categories"),
    "more_categories": ("secondary_categories",),
    "type_line": ("type_line", "types", "type", "card_type"),
}
_TWO_COLUMNS = re.compile(
    "(?:{0})_(?:{1})|(?:{1})_(?:{0})".format(*("|".join(_ROLES[r]) for r in ("name", "copies")))
)


def is_header(text: str) -> bool:
    """Of a count and a name alone. Its rows are a plain list, whose names need no quotes."""
    return bool(_TWO_COLUMNS.fullmatch(column_name(text)))


def columns_of(header: list[str]) -> dict[str, int]:
    """The place of each role that has a column."""
    return {
        role: header.index(found)
        for role, words in _ROLES.items()
        if (found := next((word for word in words if word in header), None))
    }
