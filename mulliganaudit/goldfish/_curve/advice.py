"""Do I keep this hand, and what do I bottom?"""

from collections.abc import Mapping
from dataclasses import asdict, dataclass

import numpy as np

from ..._report.document import Block, Conclusion, Paragraph, Table
from ..._report.words import listed
from .._format import Details
from .._ranking import Counts
from .model import CurveModel, Hands
from .mulligans import dealt_hands, fixed_policy
from .optimal import Choices, solve
from .words import seat_name

_BOTTOMS_SHOWN = 5


@dataclass(frozen=True)
class _Answer:
    """For one seat. There is no ``mulligan_value`` for the last hand allowed."""

    on_the_draw: bool
    keep: bool
    bottom: Mapping[str, int]
    keep_value: float
    mulligan_value: float | None

    def __str__(self) -> str:
        kept = f"{self.keep_value:.3f}"
        if self.mulligan_value is None:
            return f"{_keeping(self.bottom)}. It is the last hand allowed, and is worth {kept}."
        fresh = f"{self.mulligan_value:.3f}"
        if self.keep:
            return f"{_keeping(self.bottom)}. The hand is worth {kept}, and a mulligan {fresh}."
        return f"Mulligan. That is worth {fresh}, and the hand {kept}."


def advise(model: CurveModel, deck: Counts, hand: Counts, mulligans: int) -> Details:
    row = int(np.flatnonzero((dealt_hands(model) == hand).all(axis=1))[0])
    answers, sentences, tables = [], [], []
    for seat, solution in zip(model.seats, solve(model, deck), strict=True):
        choices = solution.choices[mulligans]
        answer = _Answer(
            on_the_draw=seat,
            keep=bool(solution.policy.keeps[mulligans, row]),
            bottom=_named(model, np.subtract(hand, solution.policy.kept[mulligans, row])),
            keep_value=float(choices.values[row].max()),
            mulligan_value=(*solution.deal_values, None)[mulligans + 1],
        )
        where = f"{seat_name(seat)}: " if len(model.seats) > 1 else ""
        answers.append(asdict(answer))
        sentences.append(f"{where}{answer}")
        if answer.bottom:
            tables.append(Table([f"{where}Bottom", "Worth"], _best_bottoms(model, choices, row)))

    fixed = fixed_policy(model)
    bottom = _named(model, np.subtract(hand, fixed.kept[mulligans, row]))
    blocks: list[Block] = [
        Conclusion(" ".join(sentences)),
        Paragraph(
            f"The hand is {_cards(_named(model, np.array(hand)))}. Its worth is its mean "
            "compounded mana, and a mulligan's assumes the best decisions after it. The fixed "
            f"policy says: {_keeping(bottom) if fixed.keeps[mulligans, row] else 'Mulligan'}."
        ),
        *tables,
    ]
    keeps = {answer["keep"] for answer in answers}
    keep = keeps.pop() if len(keeps) == 1 else None  # None where it depends on the seat
    return Details({"keep": keep, "advice": answers}, answers, blocks)


def _best_bottoms(model: CurveModel, choices: Choices, row: int) -> list[list[str]]:
    values = choices.values[row]
    return [
        [_cards(_named(model, choices.bottoms[way])), f"{values[way]:.3f}"]
        for way in np.argsort(-values, kind="stable")[:_BOTTOMS_SHOWN]
        if np.isfinite(values[way])
    ]


def _named(model: CurveModel, counts: Hands) -> dict[str, int]:
    return {name: int(copies) for name, copies in zip(model.names, counts, strict=True) if copies}


def _cards(cards: Mapping[str, int]) -> str:
    return listed([name + (f" x{copies}" if copies > 1 else "") for name, copies in cards.items()])


def _keeping(bottom: Mapping[str, int]) -> str:
    return f"Keep, and bottom {_cards(bottom)}" if bottom else "Keep"
