"""What a kill-turn format says about one hand."""

from collections.abc import Iterator, Sequence
from typing import Any

from ...core.arrays import Floats
from ...report.document import Block, Caution, Conclusion, Paragraph
from ...report.words import counted, listed
from ..format import Details
from ..words import close_call, decision, figure, simulated_stakes, stakes
from .deals import Plan
from .simulated_advice import CLEAR, Kept, Rejected, SimulatedAdvice
from .solver import Advice
from .words import SCORE, outcomes, scried_away, spelled

_RULED = "By the fixed rule: "
_BOTTOMS_SHOWN = 3


def solved(advice: Advice, cards: Sequence[str], *, is_ruled: bool) -> Details:
    [plan], if_kept = advice.kept.decisions, advice.kept.value
    if_mulligan = advice.rejected.value if advice.rejected else None
    text = _RULED * is_ruled + decision(advice.keep, _steps(plan, cards))
    text += f" {stakes(SCORE, if_kept, if_mulligan)}"
    if advice.is_close:
        text += " The two are too close to tell apart."
    rejected = None if if_mulligan is None else (if_mulligan, 0.0)
    keys = _keys(advice, "exact", (if_kept, 0.0), rejected)
    return _details(plan, cards, keys, [Conclusion(text)], advice.kept.kill_turns)


def simulated(
    advice: SimulatedAdvice, cards: Sequence[str], why: str, *, is_ruled: bool
) -> Details:
    kept, rejected = advice.kept, advice.rejected
    if_mulligan, steps = rejected.mean if rejected else None, _steps(kept.plan, cards)
    is_open = advice.is_close and not is_ruled
    text = close_call(steps) if is_open else _RULED * is_ruled + decision(advice.keep, steps)
    text += f" {simulated_stakes(SCORE, kept.mean, if_mulligan)}"
    if advice.is_close and is_ruled:
        text += " Which is better is too close to call."
    method = (
        f"The advice is simulated. {why} The ± is one standard error, and a gap of under {CLEAR} "
        "standard errors is too close to call."
    )
    if rejected:
        method += f" {_after_a_mulligan(rejected, is_ruled)}"
    keys = {
        **_keys(advice, "simulated", kept.mean, if_mulligan),
        "floor_if_mulligan": rejected.floor.value if rejected else None,
        "close_bottoms": [dict(zip(cards, way, strict=True)) for way in kept.close_bottoms],
        "close_scries": [cards[card] for card in kept.close_scries],
    }
    blocks = [Conclusion(text), *_close_calls(kept, cards), Caution("simulated-advice", method)]
    return _details(kept.plan, cards, keys, blocks, kept.kill_turns)


def _after_a_mulligan(rejected: Rejected, is_ruled: bool) -> str:
    if is_ruled:
        return "After a mulligan, hands are kept by the fixed rule."
    return (
        "After a mulligan, each hand was played as did best in trial games. With perfect decisions "
        f"a mulligan is no faster than {figure(*rejected.floor)}, so a keep must beat that."
    )


def _steps(plan: Plan, cards: Sequence[str]) -> list[str]:
    bottom = spelled(plan.hands[0] - plan.kept[0], cards)
    steps = [f"bottom {bottom}"] if bottom else []
    if plan.leaves_top.shape[1] > 1:
        steps.append(f"scry away {', '.join(scried_away(plan, 0, cards)) or 'nothing'}")
    return steps


def _close_calls(kept: Kept, cards: Sequence[str]) -> Iterator[Block]:
    if ways := [spelled(way, cards) for way in kept.close_bottoms]:
        if len(ways) > _BOTTOMS_SHOWN + 1:
            ways[_BOTTOMS_SHOWN:] = [counted(len(ways) - _BOTTOMS_SHOWN, "other choice")]
        yield Paragraph(f"The bottom is too close to call. As good may be: {'; or '.join(ways)}.")
    if tops := [cards[card] for card in kept.close_scries]:
        yield Paragraph(f"The scry is too close to call for {listed(tops)}.")


def _keys(
    advice: Advice | SimulatedAdvice,
    method: str,
    if_kept: tuple[float, float],
    if_mulligan: tuple[float, float] | None,
) -> dict[str, Any]:
    keys: dict[str, Any] = {"keep": advice.keep, "clear": not advice.is_close, "method": method}
    keys["value_if_kept"], keys["standard_error_if_kept"] = if_kept
    keys["value_if_mulligan"], keys["standard_error_if_mulligan"] = if_mulligan or (None, None)
    return keys


def _details(
    plan: Plan, cards: Sequence[str], keys: dict[str, Any], answer: list[Block], kill_turns: Floats
) -> Details:
    steps = {
        "bottom": dict(zip(cards, plan.hands[0] - plan.kept[0], strict=True)),
        "scry_away": scried_away(plan, 0, cards),
    }
    games = outcomes(kill_turns, None)
    blocks = [*answer, Paragraph(f"The hand: {spelled(plan.hands[0], cards)}."), *games.blocks]
    return Details({"hand": keys | steps}, games.records, blocks)
