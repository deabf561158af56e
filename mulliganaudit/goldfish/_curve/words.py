"""What a curve format has to say: its rules, how a deck's games go, and its best mulligans."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..._report.document import BarChart, Block, Conclusion, Heading, Paragraph, Series, Table
from ..._report.words import counted, listed, percent
from .._format import Details
from .._hands import Hands
from .._ranking import Counts
from .._words import decision, stakes
from .model import DEAREST, HAND, LAND, ROCK, SOL_RING, CurveModel, Outlook
from .optimal import Advice, BestMulligans

SCORE = "compounded mana"
_BOTTOMS_SHOWN = 5


def assumptions(model: CurveModel, is_optimal: bool) -> Iterator[str]:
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
    yield "Play follows Frank Karsten's policy, mostly dearest first, which need not be the best."
    free = f", after {counted(model.free_mulligans, 'free one')}" if model.free_mulligans else ""
    how = "are the best for this deck" if is_optimal else "follow his fixed policy"
    yield f"London mulligans go down to four cards{free}. Keeping and bottoming {how}."


def games(model: CurveModel, outlook: Outlook) -> Details:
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


def optimal_policy(
    model: CurveModel, seats: Sequence[BestMulligans], optimal: Outlook, fixed: Outlook
) -> Details:
    """The gain over the fixed policy, and the share of hands kept by their lands."""
    gain = max(optimal.value - fixed.value, 0.0)  # equal policies may differ by a rounding error
    blocks: list[Block] = [
        Heading("Optimal mulligans"),
        Paragraph(
            f"They add {gain:.6f} to the fixed policy's {fixed.value:.6f}. Of the hands dealt with "
            "so many lands, they keep the share below; the rest of the hand decides, so ask about "
            "one with --hand."
        ),
    ]
    dealt = seats[0].policy.dealt
    lands, rings = model.held(dealt, LAND), model.held(dealt, SOL_RING)
    deals = [
        f"Keep {HAND - cards}" + (" (free mulligan)" if taken < model.free_mulligans else "")
        for taken, cards in enumerate(model.bottomed[:-1])
    ]
    for seat, best in zip(model.seats, seats, strict=True):
        rows = []
        for ring, count in np.ndindex(2, HAND + 1):
            if (alike := (lands == count) & (rings == ring)).any():
                shares = best.shares_kept(alike)
                hand = counted(count, "land") + (", Sol Ring" if ring else "")
                rows.append([hand, *(percent(share, 0) for share in shares[:-1])])
        title = _seat_name(seat) if len(model.seats) > 1 else "Hand dealt"
        blocks.append(Table([title, *deals], rows))
    return Details(keys={"fixed_value": fixed.value, "gain": gain}, blocks=blocks)


def advised(
    model: CurveModel, hand: Counts, seats: Sequence[Advice], fixed_bottom: Hands | None
) -> Details:
    """``fixed_bottom`` is what the fixed policy bottoms, or None if it takes a mulligan."""
    answers, verdicts, tables = [], [], []
    for seat, advice in zip(model.seats, seats, strict=True):
        bottom, keep_value = advice.bottoms[0], float(advice.keep_values[0])
        answers.append(
            {
                "on_the_draw": seat,
                "keep": advice.keep,
                "bottom": _named(model, bottom),
                "keep_value": keep_value,
                "mulligan_value": advice.mulligan_value,
            }
        )
        where = f"{_seat_name(seat)}: " if len(seats) > 1 else ""
        verdicts.append(where + _decision(model, bottom if advice.keep else None))
        verdicts.append(stakes(SCORE, keep_value, advice.mulligan_value))
        if bottom.any():
            ways = zip(advice.bottoms[:_BOTTOMS_SHOWN], advice.keep_values, strict=False)
            rows = [[_spelled(model, cards), f"{value:.3f}"] for cards, value in ways]
            tables.append(Table([f"{where}Bottom", "Worth"], rows))

    blocks: list[Block] = [
        Conclusion(" ".join(verdicts)),
        Paragraph(
            f"The hand is {_spelled(model, hand)}. The figures are means, and a mulligan's assumes "
            f"the best decisions after it. The fixed policy says: {_decision(model, fixed_bottom)}"
        ),
        *tables,
    ]
    keeps = {advice.keep for advice in seats}
    keep = keeps.pop() if len(keeps) == 1 else None  # None where it depends on the seat
    return Details({"keep": keep, "advice": answers}, answers, blocks)


def _decision(model: CurveModel, bottom: Hands | None) -> str:
    if bottom is None:
        return decision(False, [])
    return decision(True, [f"bottom {_spelled(model, bottom)}"] if bottom.any() else [])


def _seat_name(draws_first: bool) -> str:
    return "On the draw" if draws_first else "On the play"


def _named(model: CurveModel, counts: Hands | Counts) -> dict[str, int]:
    return {name: int(copies) for name, copies in zip(model.names, counts, strict=True) if copies}


def _spelled(model: CurveModel, counts: Hands | Counts) -> str:
    """The copies come last, since the name of a drop starts with a number."""
    cards = _named(model, counts).items()
    return listed([name + (f" x{copies}" if copies > 1 else "") for name, copies in cards])
