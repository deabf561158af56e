"""How every result tells of the rows that it left out."""

from collections.abc import Iterator

from .._reading.options import ReadLog
from .._report.document import Block, Bullets, Heading

_SKIPS_SHOWN = 20


def skipped_blocks(log: ReadLog) -> Iterator[Block]:
    if not log.skipped:
        return
    shown = [str(row) for row in log.skipped_rows[:_SKIPS_SHOWN]]
    yield Heading(f"Skipped: {log.skipped:,}")
    yield Bullets(shown + ["and more"] * (len(log.skipped_rows) > len(shown)))
