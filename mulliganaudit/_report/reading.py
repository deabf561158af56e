"""What a document says about how its input was read."""

from typing import TYPE_CHECKING

from .document import Block, Bullets, Caution, Heading
from .words import counted

if TYPE_CHECKING:
    from .._observations.options import ReadLog

_LISTED_SKIPS = 10


def reading_cautions(log: "ReadLog") -> list[Block]:
    """These belong just after the conclusion."""
    return list(map(Caution, log.warnings))


def skipped_rows(log: "ReadLog") -> list[Block]:
    if not log.skipped:
        return []
    items = list(map(str, log.skipped_rows[:_LISTED_SKIPS]))
    if len(log.skipped_rows) > _LISTED_SKIPS:
        items.append("and others")
    return [Heading(f"Skipped: {counted(log.skipped, 'game')}"), Bullets(items)]
