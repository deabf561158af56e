"""Arena's modes, which differ in how the opening hand is dealt."""

from ...core.games import Games, Rows
from ..options import ReadLog

BEST_OF_ONE, BEST_OF_THREE = "best-of-one", "best-of-three"
SMOOTHED_ON_PURPOSE = (
    "In best-of-one games MTG Arena smooths the opening hand on purpose: it deals more than one "
    "and leans to the one whose share of lands is closest to the deck's. That is no fault of the "
    "shuffle, so judge best-of-one and best-of-three apart."
)


def warn_if_converted_best_of_one(rows: Rows, log: ReadLog) -> None:
    """A converted file needs the warning that its logs got."""
    if isinstance(rows, Games) and rows.originals is not None and "mode" in rows.labels:
        best_of_one = rows.originals[rows.labels["mode"].map(BEST_OF_ONE.__eq__, bool)]
        if any((game.game_id or "").startswith(("arena-", "17lands-")) for game in best_of_one):
            log.warn("arena-smoothing", SMOOTHED_ON_PURPOSE)
