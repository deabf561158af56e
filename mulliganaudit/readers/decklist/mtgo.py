"""Magic Online's ``.dek``, which is XML."""

import re
from xml.parsers import expat

from ...errors import InputError, at_line
from ..cells import as_label
from .entries import DECK, SIDEBOARD, Entry


def read(file: str, text: str) -> list[Entry] | None:
    """None for other text. It is parsed from its root on, so it can declare no entity to expand."""
    if not (root := re.search(r"(?i)<(Deck)[\s>]", text)):
        if re.match(r"(?i)\s*<(\?xml|!doctype|html)", text):
            raise InputError(f"{file} is markup, but no whole MTGO deck. Export the deck as text.")
        return None
    closing = f"</{root[1]}>"
    if (end := text.rfind(closing)) < 0:
        raise InputError(f"{file} is cut short: it has no </Deck>. Export the deck again.")
    entries, parser = [], expat.ParserCreate()

    def add(tag: str, attributes: dict[str, str]) -> None:
        if tag.lower() != "cards":
            return
        line = parser.CurrentLineNumber
        card = {key.lower(): as_label(value) for key, value in attributes.items()}
        if not card.get("name") or not re.fullmatch("[0-9]{1,9}", card.get("quantity", "")):
            raise at_line(file, line, "a card lacks its Name or Quantity. Export it again.")
        section = SIDEBOARD if card.get("sideboard", "").lower() == "true" else DECK
        entries.append(Entry(line, card["name"], int(card["quantity"]), section))

    parser.StartElementHandler = add
    above = "\n" * text.count("\n", 0, root.start())
    try:
        parser.Parse(above + text[root.start() : end] + closing, True)
    except expat.ExpatError as error:
        problem = f"the XML is damaged ({expat.ErrorString(error.code)}). Export the deck again."
        raise at_line(file, error.lineno, problem) from error
    return entries
