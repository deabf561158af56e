"""Documents as Markdown that forums and code hosts render alike."""

import re
from collections.abc import Callable, Sequence

from .document import (
    Block,
    Bullets,
    Caution,
    Chart,
    Code,
    Conclusion,
    Document,
    Heading,
    Paragraph,
    Table,
    unfolded,
)
from .words import printable

_MARKUP = re.compile(
    r"""[\\`*\[\]|~^$#]
      | (?<![^\W_])_ | _(?![^\W_])   # inside a word, an underscore is only text
      | :(?=//) | (?<=www)\.         # would become a link
      | ^[-+>] | >(?=!)              # a list, a quotation, a spoiler""",
    re.VERBOSE,
)
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?= |$)")
_ENTITY_START = re.compile(r"&(?=#?\w+;)")


def to_markdown(document: Document, image: Callable[[Chart], str] | None = None) -> str:
    """``image`` gives each chart's address. Without it there are none: a post is only text."""
    blocks = document.illustrated if image else document.blocks
    parts = [f"# {escaped(document.title)}", *(_block(block, image) for block in unfolded(blocks))]
    return "\n\n".join(filter(None, parts)) + "\n"


def escaped(text: str) -> str:
    """One line that renders as exactly this text."""
    line = printable(" ".join(text.split()))
    # Not every forum honours a backslash before these two, and all of them read entities.
    line = _ENTITY_START.sub("&amp;", line).replace("<", "&lt;")
    return _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", line))


def _block(block: Block, image: Callable[[Chart], str] | None) -> str:
    match block:
        case Conclusion(text):
            return f"**{escaped(text)}**"
        case Caution(_, text):
            return f"> **Caution:** {escaped(text)}"
        case Heading(text):
            return f"## {escaped(text)}"
        case Paragraph(text):
            return escaped(text)
        case Bullets(items):
            return "\n".join(f"- {escaped(item)}" for item in items)
        case Code(text):
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
            return f"{fence}text\n{printable(text)}\n{fence}"
        case Table():
            return _table(block)
    if image and isinstance(block, Chart):
        return f"![{escaped(block.title)}]({image(block)})"
    return ""


def _table(table: Table) -> str:
    rules = [":--" if index < table.text_columns else "--:" for index in range(len(table.columns))]
    return "\n".join([_row(table.columns), f"|{'|'.join(rules)}|", *map(_row, table.rows)])


def _row(cells: Sequence[str]) -> str:
    # A cell holds no lists, so a negative number can keep its plain minus sign.
    return "| " + " | ".join(re.sub(r"^\\(?=[-+])", "", escaped(cell)) for cell in cells) + " |"
