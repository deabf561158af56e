"""What a kill-turn format says about a deck or a hand."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ..._models.mulligans.rules import RedrawRule
from ..._report.document import (
    BarChart,
    Block,
    Caution,
    Conclusion,
    Heading,
    Paragraph,
    Series,
    Table,
)
from ..._report.words import listed, percent
from .._format import Details
from .._ranking import TIE
from . import keep_table
from .deals import FIXED_RULE, Flags, Floats
from .exact import HIGH, LOW, Decisions, Solution
from .keep_table import spelled
from .policy import LAST_TURN, NOT_WON
from .simulator import MULLIGANS

_SHOWN = 1e-3  # turns and deals that are rarer than this are left to the JSON and the data frame


def solved(solution: Solution, cards: Sequence[str], is_land: Flags, rule: RedrawRule) -> Details:
    reached = [deal for deal in enumerate(solution.decisions) if solution.reached[deal[0]] > 0]
    lines = [line for n, deal in reached for line in keep_table.lines(deal, n, cards, is_land)]
    rows = [
        [
            f"{line.mulligans} (to {rule.cards_kept(line.mulligans)})",
            "-".join(map(str, sorted({line.lands[0], line.lands[-1]}))),
            line.decision,
            percent(line.chance),
            percent(line.kept, 0),
        ]
        for line in lines
        if solution.reached[line.mulligans] >= _SHOWN
    ]
    games = _games(solution.kill_turns, -np.diff(solution.reached, append=0))
    blocks = [
        *games.blocks,
        Heading("Which hands to keep"),
        Table(["Mulligans", "Lands", "Decision", "Chance", "Kept"], rows, text_columns=3),
        Paragraph(
            "For one hand, with what to bottom or scry away, use --hand. For every hand, write a "
            ".csv report or call to_frame()."
        ),
    ]
    records = [row for n, deal in reached for row in _hands(deal, n, cards)]
    table = [line._asdict() for line in lines]
    keys = {**games.keys, "keep_table": table}
    return Details(keys, records, blocks)


def simulated(shares: Floats, fell_back: bool) -> Details:
    games = _games(shares[:MULLIGANS], shares[MULLIGANS:])
    caution = Caution(
        "The best mulligan decisions are out of reach for this deck, so a fixed rule was played "
        f"instead. {FIXED_RULE}."
    )
    keys = {**games.keys, **({"mulligan": "fixed"} if fell_back else {})}
    return Details(keys, games.records, [*[caution] * fell_back, *games.blocks])


def advised(
    kept: Solution, rejected: Solution | None, ruled: bool | None, cards: Sequence[str]
) -> Details:
    """``ruled`` is the decision of the fixed rule, if that is being followed."""
    [hand] = _hands(kept.decisions[0], 0, cards)
    is_no_worse = rejected is None or kept.value <= rejected.value + TIE
    keep = is_no_worse if ruled is None else ruled
    text = "Keep" if keep else "Mulligan"
    text += "" if ruled is None else ", by the fixed rule"
    text += f". The mean kill turn is {kept.value:.3f} if you keep"
    text += (
        f", and {rejected.value:.3f} if you mulligan." if rejected else "; this is the last hand."
    )
    if rejected and abs(kept.value - rejected.value) <= max(kept.error, rejected.error, TIE):
        text += " The two are too close to tell apart."
    plan = [f"bottom {hand['bottom']}"] if hand["bottom"] else []
    if kept.decisions[0].leaves_top.shape[1] > 1:
        plan.append(f"scry away {hand['scry_away'] or 'nothing'}")
    text += f" If you keep, {listed(plan)}." if plan else ""
    advice = {
        "keep": keep,
        "bottom": dict(
            zip(cards, (kept.decisions[0].hands - kept.decisions[0].kept)[0], strict=True)
        ),
        "scry_away": _scried_away(kept.decisions[0], 0, cards),
        "value_if_kept": kept.value,
        "value_if_mulligan": rejected and rejected.value,
    }
    games = _games(kept.kill_turns, None)
    blocks = [Conclusion(text), Paragraph(f"The hand: {hand['hand']}."), *games.blocks]
    return Details({"hand": advice}, games.records, blocks)


def _games(kill_turns: Floats, mulligans: Floats | None) -> Details:
    by_then = np.cumsum(kill_turns)
    common = np.flatnonzero(kill_turns >= _SHOWN)
    shown = range(common[0], common[-1] + 1)
    names = [f"over {LAST_TURN}" if turn == NOT_WON else str(turn) for turn in shown]
    rows = [
        [name, percent(kill_turns[turn]), percent(round(by_then[turn], 12))]
        for name, turn in zip(names, shown, strict=True)
        if kill_turns[turn] >= _SHOWN
    ]
    blocks: list[Block] = [
        Heading("When it wins" if mulligans is not None else "When it wins, if kept"),
        Table(["Turn", "Chance", "By then"], rows),
        BarChart(
            title="The kill turn",
            x_label="Turn",
            y_label="Chance",
            categories=names,
            bars=[Series("Games", [float(kill_turns[turn]) for turn in shown])],
        ),
    ]
    if kill_turns[NOT_WON] >= _SHOWN:
        blocks.append(
            Caution(
                f"{percent(round(kill_turns[NOT_WON], 12))} of games are not won by turn "
                f"{LAST_TURN}. The mean counts them as won on turn {NOT_WON}, so it is too low."
            )
        )
    records = [{"turn": turn, "chance": chance} for turn, chance in enumerate(kill_turns) if chance]
    keys: dict[str, Any] = {"kill_turns": {row["turn"]: row["chance"] for row in records}}
    if mulligans is not None:
        keys["mulligans"] = mulligans
        shares = [
            f"{n} in {percent(share)}" for n, share in enumerate(mulligans) if share >= _SHOWN
        ]
        blocks.append(Paragraph(f"Mulligans taken: {listed(shares)} of games."))
    return Details(keys, records, blocks)


def _hands(decisions: Decisions, mulligans: int, cards: Sequence[str]) -> Iterator[dict[str, Any]]:
    """A hand that is rejected or very rare is not played out to the end, so it has two bounds."""
    for place, hand in enumerate(decisions.hands.tolist()):
        yield {
            "mulligans": mulligans,
            "hand": spelled(hand, cards),
            "chance": decisions.chances[place],
            "keep": decisions.keep[place],
            "clear": decisions.is_clear[place],
            "bottom": spelled(hand - decisions.kept[place], cards),
            "scry_away": ", ".join(_scried_away(decisions, place, cards)),
            "kill_turn_low": decisions.keep_scores[place, LOW],
            "kill_turn_high": decisions.keep_scores[place, HIGH],
        }


def _scried_away(decisions: Decisions, place: int, cards: Sequence[str]) -> list[str]:
    return [cards[card] for card in np.flatnonzero(~decisions.leaves_top[place]).tolist()]
