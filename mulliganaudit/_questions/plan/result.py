"""What both kinds of plan share."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from ..._reading.blank_sheet import Settings
from ..._report.document import Block, Paragraph
from ..._report.result import Result
from ..._report.words import counted


@dataclass(frozen=True, kw_only=True, repr=False)
class Plan(Result):
    """games: how many to play; None if no number would do.
    power: the chance of a clear answer that was planned for.
    sheet: the blank sheet that was written, if one was asked for.
    """

    games: int | None
    power: float
    sheet: str | None = None
    _sheet_rows: int = 0

    @abstractmethod
    def _sheet(self) -> tuple[str, Sequence[tuple[Settings, int]]]:
        """The column to fill in, and each set-up with its number of games."""

    def _about_sheet(self, what_to_write: str, command: str) -> list[Block]:
        if self.sheet is None:
            return []
        too_few = (
            " Copy them for the further games." if self._sheet_rows < (self.games or 0) else ""
        )
        return [
            Paragraph(
                f"{self.sheet} has {counted(self._sheet_rows, 'row')} to fill in.{too_few} "
                f"{what_to_write} Log every game, not only the odd ones. {command} reads the "
                "sheet at any stage, and passes over the rows that are still empty."
            )
        ]
