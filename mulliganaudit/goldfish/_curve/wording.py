"""What a curve format has to say: its rules, how a deck's games go, and which hands to keep."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..._report.document import BarChart, Block, Conclusion, Heading, Paragraph, Series, Table
from ..._report.words import counted, listed, percent
from .._format import Details
from .._ranking import Counts
from .model import DEAREST, HAND, LAND, ROCK, SOL_RING, Hands, Model, Outlook
from .mulligans import dealt_hands, fixed_policy
from .optimal import Solution, hand_chances, solve

_BOTTOMS_SHOWN = 5


def assumptions(model: Model, is_optimal: bool) -> Iterator[str]:
    yield (
        f"Compounded mana is the cost of the drops in play, summed over turns 1 to {model.turns}. "
        "The opponent does nothing, and lands come in untapped and make any colour."
    )
    if DEAREST in model.kinds:
        yield f"A 6-drop counts {model.six_drop_worth:g}."
    if ROCK in model.kinds:
        yield f"A Signet costs {model.rock_cost}, gives 1 mana at once, and scores nothing."
    commander = f" The commander costs {model.commander}." if model.commander else ""
    ring = ", one of them Sol Ring" if model.sol_ring else ""
    yield f"The deck has {model.deck_size} cards{ring}.{commander}"
    yield {
        (True,): "Turn 1 has a draw.",
        (False,): "Turn 1 has no draw.",
        (False, True): "Half of the games skip the draw on turn 1.",
    }[model.seats]
    free = f", {model.free_mulligans} of them free" if model.free_mulligans else ""
    how = "the best ones for this deck" if is_optimal else "those of Frank Karsten's fixed policy"
    yield f"London mulligans go down to four cards{free}. Keeps and bottomings are {how}."
    yield "Cards are cast by his policy, mostly dearest first, which need not be the best play."


def games(model: Model, outlook: Outlook) -> Details:
    """Mana spent by turn, and the chance of each mulligan."""
    turns = [str(turn + 1) for turn in range(model.turns)]
    spent, in_play = outlook.spent.tolist(), outlook.spent.cumsum().tolist()
    by_turn = list(zip(turns, spent, in_play, strict=True))
    mulligans = [
        [str(taken), str(HAND - model.bottomed[taken]), percent(chance, 2)]
        for taken, chance in enumerate(outlook.mulligans)
    ]
    return Details(
        keys={"mana_spent": spent, "mulligan_chances": outlook.mulligans.tolist()},
        records=[
            {"turn": int(turn), "mana_spent": cast, "mana_in_play": total}
            for turn, cast, total in by_turn
        ],
        blocks=[
            Heading("Mana spent by turn"),
            Paragraph("Means, of drops only and at their worth. The value sums the last column."),
            Table(
                ["Turn", "Spent", "In play"],
                [[turn, f"{cast:.3f}", f"{total:.3f}"] for turn, cast, total in by_turn],
            ),
            BarChart(
                title="Mana spent by turn",
                x_label="Turn",
                y_label="Mean mana spent on drops",
                categories=turns,
                bars=[Series("Spent", spent)],
            ),
            Heading("Mulligans"),
            Table(["Mulligans", "Cards kept", "Chance"], mulligans),
        ],
    )


def optimal_policy(model: Model, deck: Counts, optimal: float, fixed: float) -> Details:
    """The gain over the fixed policy, and the share of hands kept by their lands."""
    gain = max(optimal - fixed, 0.0)  # equal policies may differ by a rounding error
    blocks: list[Block] = [
        Heading("Optimal mulligans"),
        Paragraph(
            f"They add {gain:.6f} to the fixed policy's {fixed:.6f}. Of the hands dealt with so "
            "many lands, they keep the share below; the rest of the hand decides, so ask about "
            "one with --hand."
        ),
    ]
    dealt, chances = dealt_hands(model), hand_chances(model, deck)
    lands, rings = model.held(dealt, LAND), model.held(dealt, SOL_RING)
    deals = [
        f"Keep {HAND - cards}" + (" (free mulligan)" if taken < model.free_mulligans else "")
        for taken, cards in enumerate(model.bottomed[:-1])
    ]
    for seat, solution in zip(model.seats, solve(model, deck), strict=True):
        rows = []
        for ring, count in np.ndindex(2, HAND + 1):
            if total := (alike := chances * (lands == count) * (rings == ring)).sum():
                shares = [1 - alike[~keeps].sum() / total for keeps in solution.policy.keeps[:-1]]
                hand = counted(count, "land") + (", Sol Ring" if ring else "")
                rows.append([hand, *(percent(round(share, 12), 0) for share in shares)])
        title = _seat_name(seat).capitalize() if len(model.seats) > 1 else "Hand dealt"
        blocks.append(Table([title, *deals], rows))
    return Details(keys={"fixed_value": fixed, "gain": gain}, blocks=blocks)


def advice(model: Model, deck: Counts, hand: Counts, mulligans: int) -> Details:
    """Whether to keep a hand and what to bottom, in each seat."""
    row = int(np.flatnonzero((dealt_hands(model) == hand).all(axis=1))[0])
    answers, sentences = [], []
    blocks: list[Block] = [Paragraph(f"The hand: {_cards(model, np.array(hand))}.")]
    for seat, solution in zip(model.seats, solve(model, deck), strict=True):
        answer, table = _advice_in_seat(model, solution, row, mulligans)
        answers.append({"on_the_draw": seat, **answer})
        sentence = _verdict(model, solution, row, mulligans)
        where = _seat_name(seat)
        sentences.append(f"{where.capitalize()}: {sentence}" if len(model.seats) > 1 else sentence)
        if model.bottomed[mulligans]:
            title = f"Bottom, {where}" if len(model.seats) > 1 else "Bottom"
            blocks.append(Table([title, "Compounded mana"], table))
    fixed = fixed_policy(model)
    bottomed = np.array(hand) - fixed.kept[mulligans, row]
    action = _keeping(model, bottomed) if fixed.keeps[mulligans, row] else "mulligan"
    blocks.append(Paragraph(f"The fixed policy would {action}."))
    keeps = {answer["keep"] for answer in answers}
    return Details(
        keys={"keep": keeps.pop() if len(keeps) == 1 else None, "advice": answers},
        records=answers,
        blocks=[Conclusion(" ".join(sentences)), *blocks],
    )


def _advice_in_seat(
    model: Model, solution: Solution, row: int, mulligans: int
) -> tuple[dict[str, Any], list[list[str]]]:
    """The JSON answer, and the best few ways to bottom."""
    choices = solution.choices[mulligans]
    values = choices.values[row]
    ranked = np.argsort(-values, kind="stable")[: min(np.isfinite(values).sum(), _BOTTOMS_SHOWN)]
    bottom = zip(model.names, choices.bottoms[ranked[0]].tolist(), strict=True)
    answer = {
        "keep": bool(solution.policy.keeps[mulligans, row]),
        "bottom": {name: copies for name, copies in bottom if copies},
        "keep_value": float(values.max()),
        "mulligan_value": (*solution.deal_values, None)[mulligans + 1],
    }
    return answer, [[_cards(model, choices.bottoms[way]), f"{values[way]:.3f}"] for way in ranked]


def _verdict(model: Model, solution: Solution, row: int, mulligans: int) -> str:
    choices = solution.choices[mulligans]
    keeping = _keeping(model, choices.bottoms[choices.values[row].argmax()])
    kept = f"{choices.values[row].max():.3f}"
    if mulligans + 1 == len(solution.deal_values):
        return f"K{keeping[1:]}. That is worth {kept}, and this is the last hand allowed."
    fresh = f"{solution.deal_values[mulligans + 1]:.3f}"
    if solution.policy.keeps[mulligans, row]:
        return f"K{keeping[1:]}. That is worth {kept} compounded mana, and a mulligan {fresh}."
    return f"Mulligan. That is worth {fresh} compounded mana, and this hand {kept}."


def _keeping(model: Model, bottomed: Hands) -> str:
    return f"keep, and bottom {_cards(model, bottomed)}" if bottomed.any() else "keep"


def _cards(model: Model, counts: Hands) -> str:
    held = zip(model.names, counts.tolist(), strict=True)
    return listed([name + (f" x{copies}" if copies > 1 else "") for name, copies in held if copies])


def _seat_name(draws_first: bool) -> str:
    return "on the draw" if draws_first else "on the play"
