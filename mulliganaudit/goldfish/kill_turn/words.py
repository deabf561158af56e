"""What a kill-turn format says about its cards or a deck."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ...core.arrays import Floats, Mask
from ...models.mulligans.rules import RedrawRule
from ...report.document import (
    BarChart,
    Block,
    Caution,
    Heading,
    Paragraph,
    Series,
    Table,
)
from ...report.words import counted, listed, percent
from ..format import Details
from . import keep_table
from .deals import Plan
from .exact import HIGH, LOW, Decisions, Solution
from .keep_table import Held, KeepRule
from .policy import LAST_TURN, NOT_WON
from .toml_policy import Card

SCORE = "mean kill turn"
FIXED_RULE = (
    "Keep seven cards with at least 2 lands and 2 spells, five or six with at least 2 lands and 1 "
    "spell, and any hand that is smaller or from a format without lands. Bottom a land while lands "
    "are the majority, and else the spell held most. Scry away a land when holding over 2, and a "
    "spell when holding under 2"
)
_SHOWN = 1e-3  # turns and deals that are rarer than this are left to the JSON and the data frame


def described(cards: Sequence[Card]) -> list[str]:
    def facts(card: Card) -> str:
        named = {key: fact for key, fact in vars(card).items() if fact and key != "name"}
        words = [key if fact is True else f"{key} {fact}" for key, fact in named.items()]
        return ", ".join(words).replace("wins_with", "wins with") or "does nothing"

    return [
        "; ".join(f"{card.name}: {facts(card)}" for card in cards) + ".",
        "Each turn: play a land, attack, and win if the hand can. Otherwise cast permanents "
        "(refunds and haste first, two two-drops at exactly 4 mana, else the dearest), then burn, "
        "then spells that draw.",
    ]


def solved(solution: Solution, cards: Sequence[str], is_land: Mask, rule: RedrawRule) -> Details:
    reached = [deal for deal in enumerate(solution.decisions) if solution.reached[deal[0]] > 0]
    table, rows = [], []
    for mulligans, decisions in reached:
        for lands, chance, kept, keep_rule in keep_table.lines(decisions, is_land):
            text = _keep_rule(keep_rule, cards)
            figures = {"mulligans": mulligans, "lands": lands, "chance": chance, "kept": kept}
            table.append({**figures, "decision": text})
            if solution.reached[mulligans] >= _SHOWN:
                deal = f"{mulligans} (to {rule.cards_kept(mulligans)})"
                span = "-".join(map(str, sorted({lands[0], lands[-1]})))
                rows.append([deal, span, text, percent(chance), percent(kept, 0)])
    games = outcomes(solution.kill_turns, -np.diff(solution.reached, append=0))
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
    return Details({**games.keys, "keep_table": table}, records, blocks)


def simulated(kill_turns: Floats, mulligans: Floats, fell_back: bool) -> Details:
    games = outcomes(kill_turns, mulligans)
    caution = Caution(
        "fixed-mulligans",
        "The best mulligan decisions are out of reach for this deck, so its value is that of "
        f"a fixed rule. {FIXED_RULE}.",
    )
    keys = {**games.keys, **({"mulligan": "fixed"} if fell_back else {})}
    return Details(keys, games.records, [*[caution] * fell_back, *games.blocks])


def spelled(counts: Sequence[int], cards: Sequence[str]) -> str:
    return ", ".join(f"{held} {card}" for held, card in zip(counts, cards, strict=True) if held)


def _keep_rule(rule: KeepRule, cards: Sequence[str]) -> str:
    text = {True: "keep", False: "mulligan", None: "either"}[rule.keep]
    conditions, others, share = rule.exceptions
    if conditions or others:
        cases = [" and ".join(_held(test, cards) for test in tests) for tests in conditions]
        if others:
            cases.append(f"{counted(others, 'other hand')} ({percent(share)} of these)")
        text = ("keep, except with " if rule.keep else "keep only with ") + "; or ".join(cases)
    if rule.bottom:
        lands, spells, always = rule.bottom
        usual = [counted(n, kind) for n, kind in ((lands, "land"), (spells, "spell")) if n]
        text += f". {'Bottom' if always else 'Mostly bottom'} {listed(usual)}"
    return text


def _held(test: Held, cards: Sequence[str]) -> str:
    card, fewest, most = test
    if most is None:
        copies = f"{fewest}+"
    elif fewest == 0:
        copies = f"at most {most}" if most else "no"
    else:
        copies = f"{fewest}-{most}" if fewest < most else f"exactly {most}"
    return f"{copies} {cards[card]}"


def outcomes(kill_turns: Floats, mulligans: Floats | None) -> Details:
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
                "games-not-won",
                f"{percent(round(kill_turns[NOT_WON], 12))} of games are not won by turn "
                f"{LAST_TURN}. The mean counts them as won on turn {NOT_WON}, so it is too low.",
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
            "scry_away": ", ".join(scried_away(decisions, place, cards)),
            "kill_turn_low": decisions.keep_scores[place, LOW],
            "kill_turn_high": decisions.keep_scores[place, HIGH],
        }


def scried_away(plan: Plan, place: int, cards: Sequence[str]) -> list[str]:
    return [cards[card] for card in np.flatnonzero(~plan.leaves_top[place]).tolist()]
