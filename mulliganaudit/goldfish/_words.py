"""What every format says alike."""

import sys
from collections.abc import Sequence

from .._report.words import listed, printable


def decision(keep: bool, steps: Sequence[str]) -> str:
    """``steps`` are what to do with a kept hand, such as "bottom Land"."""
    if not keep:
        return "Mulligan." + (f" If you keep anyway, {listed(steps)}." if steps else "")
    return f"Keep, and {listed(steps)}." if steps else "Keep."


def stakes(score: str, if_kept: float, if_mulligan: float | None) -> str:
    """What rides on keeping a hand. The last one allowed has no ``if_mulligan``."""
    kept = f"The {score} is {if_kept:.3f} if you keep"
    if if_mulligan is None:
        return f"{kept}; this is the last hand allowed."
    return f"{kept}, and {if_mulligan:.3f} if you mulligan."


def announce(change_of_plan: str) -> None:
    """Said at once, because the slower way may take minutes."""
    print(printable(change_of_plan), file=sys.stderr, flush=True)
