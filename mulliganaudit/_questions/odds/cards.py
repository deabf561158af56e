"""The chance to hold a card or a combination."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from math import comb
from typing import Any

import numpy as np

from ..._core.deck import Deck
from ..._errors import InputError
from ..._models.mulligans.families import Mulligan
from ..._models.mulligans.finding.chance import Choice, Search, chance_to_find, has_quick_best
from ..._models.mulligans.hypergeometric import joint_law
from ..._report.document import (
    Block,
    Caution,
    Conclusion,
    Heading,
    LineChart,
    Paragraph,
    Series,
    Table,
)
from ..._report.words import counted, listed, percent
from .result import Answer
from .wants import Want

_POLICIES = {"pieces": "Keeping the pieces", "best": "Best policy"}
_MOST_ROWS = 15
_MOST_JOINT_OUTCOMES = 500_000


def card_odds(
    mulligan: Mulligan,
    search: Search,
    wants: Sequence[Want],
    when: str,
    sizes: Sequence[int],
    deck: Deck | None,
) -> Answer:
    find = cache(chance_to_find)
    probability, limit = find(search)[0], mulligan.limit
    policies = list(_POLICIES) if search.best or has_quick_best(search) else ["pieces"]
    by_limit = [
        {limit: most}
        | {
            policy: find(replace(search, most=most, best=policy == "best"))[0]
            for policy in policies
        }
        for most in range(search.most + 1)
    ]
    sweep = _sweep([(size, find(replace(search, deck_size=size))[0]) for size in sizes])

    if not search.most:
        how = "with no mulligan"
    elif limit == "mulligans":
        how = f"with up to {counted(search.most, 'mulligan')}"
    else:
        how = f"returning up to {counted(search.most, 'card')}"
    held = listed(list(map(str, wants)))
    blocks: list[Block] = [
        Conclusion(f"The chance to hold {held} {when}, {how}, is {percent(probability, 4)}."),
        *(_barring_caution(wants, deck) if mulligan.bars_names and search.most else ()),
    ]
    if search.most:
        blocks += _by_limit(by_limit, limit, policies)
        if "best" in policies:
            blocks += _choices(find(replace(search, best=True))[1], wants, limit)
    blocks += _sweep_blocks(sweep)
    keys = {
        "probability": probability,
        "policy": "best" if search.best else "pieces",
        "by_limit": by_limit,
        "sweep": sweep,
    }
    return Answer(keys, sweep or by_limit, blocks, list(_assumptions(mulligan, search)))


def _sweep(chances: list[tuple[int, float]]) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = []
    for (size, chance), (smaller, before) in zip(chances, chances[:1] + chances, strict=False):
        cost = (before - chance) / (size - smaller) if size != smaller else None
        rows.append({"deck_size": size, "probability": chance, "cost_per_card": cost})
    return rows


def _by_limit(rows: list[dict[str, Any]], limit: str, policies: list[str]) -> Iterator[Block]:
    heading = "Most mulligans" if limit == "mulligans" else "Most cards returned"
    yield Table(
        [heading, *(_POLICIES[policy] for policy in policies)],
        [[str(row[limit]), *(f"{row[policy]:.6f}" for policy in policies)] for row in rows],
    )
    yield LineChart(
        title="What the mulligan adds",
        x_label=heading,
        y_label="Probability",
        x=[str(row[limit]) for row in rows],
        lines=[Series(_POLICIES[policy], [row[policy] for row in rows]) for policy in policies],
    )


def _choices(choices: list[Choice], wants: Sequence[Want], limit: str) -> Iterator[Block]:
    if not choices:
        yield Paragraph("On the first hand, no choice does better than keeping the pieces.")
        return
    labels = [*(want.label for want in wants), "other"]

    def cards(counts: Sequence[int]) -> str:
        return ", ".join(f"{n} {name}" for n, name in zip(counts, labels, strict=True) if n)

    def play(choice: Choice) -> str:
        if not any(choice.returned):
            return "keep"
        return "mulligan" if limit == "mulligans" else f"return {cards(choice.returned)}"

    yield Heading("First hands that the best policy plays differently")
    yield Table(
        ["Hand", "Best play", "Dealt", "Gain"],
        [
            [cards(choice.hand), play(choice), percent(choice.chance), f"{choice.gain:+.4f}"]
            for choice in sorted(choices, key=lambda c: -c.chance * c.gain)[:_MOST_ROWS]
        ],
        text_columns=2,
    )
    if len(choices) > _MOST_ROWS:
        yield Paragraph(f"And {counted(len(choices) - _MOST_ROWS, 'hand')} that matter less.")


def _sweep_blocks(sweep: list[dict[str, Any]]) -> Iterator[Block]:
    if not sweep:
        return
    yield Heading("What each extra card costs")
    yield Table(
        ["Deck size", "Probability", "Points lost a card"],
        [
            [str(size), f"{chance:.6f}", "" if cost is None else f"{100 * cost:.2f}"]
            for size, chance, cost in map(dict.values, sweep)
        ],
    )
    yield LineChart(
        title="The chance by deck size",
        x_label="Deck size",
        y_label="Probability",
        x=[row["deck_size"] for row in sweep],
        lines=[Series("probability", [row["probability"] for row in sweep])],
    )


def _barring_caution(wants: Sequence[Want], deck: Deck | None) -> Iterator[Block]:
    if deck is not None:
        wanted = frozenset().union(*(want.names for want in wants))
        twins = any(copies > 1 for name, copies in deck.counts.items() if name not in wanted)
        if twins or any(len(want.names) > 1 for want in wants):
            yield Caution(
                "These odds treat each wanted card as one name and every other card as a single "
                "copy. In this deck a returned card may bar other copies, so yours will differ."
            )


def _assumptions(mulligan: Mulligan, search: Search) -> Iterator[str]:
    if search.best:
        yield "The player makes the choices that give the highest chance."
    elif search.most and mulligan.limit == "mulligans":
        yield "The player mulligans until the hand holds every piece, and bottoms other cards."
    elif search.most:
        yield "The player keeps the pieces held, as many as are needed, and returns the rest."
    if mulligan.bars_names:
        yield "The cards that are not wanted have no duplicates."
    if search.draws:
        yield f"{counted(search.draws, 'card')} drawn after the mulligan, one a turn."


def joint_odds(search: Search, wants: Sequence[Want]) -> Answer:
    seen = search.rule.hand + search.draws
    hands, ways = joint_law((*search.copies, search.deck_size - sum(search.copies)), seen)
    if len(ways) > _MOST_JOINT_OUTCOMES:
        raise InputError(f"The joint law has {len(ways):,} outcomes. Name fewer cards or turns.")
    chances = (ways / comb(search.deck_size, seen)).astype(float)
    order = np.argsort(-chances, kind="stable")
    outcomes = list(zip(hands[order, :-1].tolist(), chances[order].tolist(), strict=True))
    labels = [want.label for want in wants]
    blocks: list[Block] = [
        Heading(f"Copies among the first {seen} cards, with no mulligan"),
        Table(
            [*labels, "Probability"],
            [[*map(str, counts), f"{chance:.6f}"] for counts, chance in outcomes[:_MOST_ROWS]],
            text_columns=0,
        ),
    ]
    if len(outcomes) > _MOST_ROWS:
        blocks.append(Paragraph(f"The likeliest of {len(outcomes):,} outcomes; --json has all."))
    return Answer(
        {"joint": [{"copies": counts, "probability": chance} for counts, chance in outcomes]},
        [dict(zip(labels, counts, strict=True), probability=chance) for counts, chance in outcomes],
        blocks,
    )
