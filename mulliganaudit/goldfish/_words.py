"""What the results of ``evaluate`` and ``optimize`` say alike."""

import math
import sys
from collections.abc import Mapping, Sequence
from typing import Any

from .._report.document import Bullets, Table
from .._report.words import listed, printable
from ._format import Format
from ._ranking import PRINTED, Counts


def value(mean: float, standard_error: float | None = None, *, signed: bool = False) -> str:
    sign = "+" if signed else ""
    if standard_error is None:
        return f"{mean:{sign}z.6f}"
    if math.isinf(standard_error):
        return f"{mean:{sign}z.1f} ± unknown"
    digits = min(6, max(1, 1 - math.floor(math.log10(standard_error or 1e-3))))
    return f"{mean:{sign}z.{digits}f} ± {standard_error:.{digits}f}"


def bracket(error_bound: float) -> str:
    """What to add to a computed value, if leaving out the rarest games may show in it."""
    return f" (or at most {error_bound:.2g} worse)" if error_bound > PRINTED else ""


def verdict(
    score: str,
    keep: bool,
    if_kept: float,
    if_mulligan: float | None,
    steps: Sequence[str],
    *,
    is_ruled: bool = False,
    is_close: bool = False,
) -> str:
    """Advice on one hand. ``steps`` follow a keep, and the last hand has no ``if_mulligan``."""
    decision = ("Keep" if keep else "Mulligan") + (", by the fixed rule" if is_ruled else "")
    text = f"{decision}. The {score} is {if_kept:.3f} if you keep"
    if if_mulligan is None:
        text += "; this is the last hand allowed."
    else:
        text += f", and {if_mulligan:.3f} if you mulligan."
    if is_close:
        text += " The two are too close to tell apart."
    return f"{text} If you keep, {listed(steps)}." if steps else text


def named(format: Format, deck: Counts) -> dict[str, int]:
    return dict(zip(format.cards, map(int, deck), strict=True))


def decklist(format: Format, deck: Mapping[str, int]) -> Table:
    rows = [[name, str(copies)] for name, copies in deck.items()]
    return Table(["Card", "Copies"], rows + [[name, "1"] for name in format.always_added])


def rules(format: Format, more: Sequence[str] = ()) -> Bullets:
    return Bullets([*format.assumptions(), *more])


def format_keys(format: Format) -> dict[str, Any]:
    score = format.score
    return {
        "score": score.name,
        "higher_is_better": score.higher_is_better,
        "rules": format.rule.name,
        "assumptions": format.assumptions(),
    }


def announce(change_of_plan: str) -> None:
    """Said at once, because the slower way may take minutes."""
    print(printable(change_of_plan), file=sys.stderr, flush=True)
