"""A Magic player's policy by land count: which hands to keep, and what to put on the bottom."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from ...errors import InputError, quoted, whole_number
from ...limits import MAX_DECK_SIZE

LandRanges = str | Sequence[tuple[int, int]]


@dataclass(frozen=True)
class LandPolicy:
    """``keep`` holds the fewest and most lands to keep, after bottoming, for the first hand, the
    second and so on; the last range serves all later hands. Bottoming aims at ``ideal`` lands.
    """

    keep: tuple[tuple[int, int], ...]
    ideal: int

    @classmethod
    def of(cls, keep: LandRanges, ideal: int) -> Self:
        ranges = [_range(text) for text in keep.split(",")] if isinstance(keep, str) else keep
        if not ranges:
            raise InputError("keep_lands needs at least one range of land counts, such as 2-5.")
        for fewest, most in ranges:
            whole_number("The fewest lands to keep", fewest, 0, MAX_DECK_SIZE)
            whole_number(f"From {fewest} lands up, the most to keep", most, fewest, MAX_DECK_SIZE)
        ideal = whole_number("ideal_lands", ideal, 0, MAX_DECK_SIZE)
        return cls(tuple((fewest, most) for fewest, most in ranges), ideal)

    def lands_kept(self, lands: int, dealt: int, kept: int) -> int:
        """The lands left in a hand of ``dealt`` cards that is cut down to ``kept``."""
        return min(max(self.ideal, lands - (dealt - kept)), lands, kept)

    def keeps(self, lands: int, mulligans: int) -> bool:
        fewest, most = self.keep[min(mulligans, len(self.keep) - 1)]
        return fewest <= lands <= most

    def __str__(self) -> str:
        ranges = ", then ".join(f"{fewest} to {most}" for fewest, most in self.keep)
        return f"keep {ranges} lands, counted after bottoming towards {self.ideal} lands"


def _range(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"\s*([0-9]{1,4})\s*(?:-\s*([0-9]{1,4})\s*)?", text)
    if not found:
        raise InputError(f"A range of lands is written like 2-5, not {quoted(text)}.")
    return int(found[1]), int(found[2] or found[1])
