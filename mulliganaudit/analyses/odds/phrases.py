"""Chances and wanted cards, as every answer of ``odds`` says them."""

from math import log10

from ...report.words import counted, factor, percent
from .wants import LANDS, Want

TINIEST = 1e-300  # near the end of a float's range


def chance(share: float) -> str:
    if not 0 < share < 0.1:
        return percent(share, 4)
    if share < TINIEST:
        return f"under 1 in {rounded(1 / TINIEST)}"
    one_in = f"1 in {rounded(1 / share)}"
    return one_in if share < 1e-5 else f"{percent(share, 4)}, or {one_in}"


def rounded(number: float) -> str:
    """To three figures or more, in the way that it would be spoken."""
    figures = float(f"{number:.3g}")
    for size, word in ((1e12, "trillion"), (1e9, "billion"), (1e6, "million")):
        if size <= figures < 1e15:
            return f"{figures / size:g} {word}"
    return f"{number:,.0f}" if 100 <= number < 1e6 else factor(log10(number))


def wanted(want: Want, marked: str | None = None) -> str:
    """``marked`` is the game's own word for what stands as its lands."""
    needed, most = want.needed, want.most
    if most is None:
        bound, number = "at least", needed
    elif needed == most:
        bound, number = "exactly", most
    else:
        bound, number = f"{needed} to" if needed else "at most", most
    if want.label == LANDS and marked:
        cards = f"{bound} {number} of the {marked}" if number else f"no {marked}"
    elif want.label == LANDS:
        cards = f"{bound} {counted(number, 'land')}" if number else "no lands"
    elif most is None and needed == 1:
        cards = want.label
    else:
        cards = f"{bound} {number} of {want.label}" if number else f"none of {want.label}"
    return f"{cards} ({want.copies} in the deck)"
