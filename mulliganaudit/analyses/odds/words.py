"""Odds in words."""

from collections.abc import Iterator, Sequence
from typing import Any

from ...core.deck import Deck
from ...models.mulligans.families import Mulligan
from ...models.mulligans.finding.chance import Choice, Search
from ...report.document import (
    BarChart,
    Block,
    Caution,
    Heading,
    LineChart,
    Paragraph,
    Series,
    Table,
)
from ...report.words import counted, listed, percent
from .answers import CardOdds, JointOdds, LandOdds
from .phrases import wanted
from .wants import Want

_POLICIES = {"pieces": "Keeping the pieces", "best": "Best policy"}
_MOST_ROWS = 15


def card_event(odds: CardOdds, when: str) -> str:
    most = odds.search.most
    if not most:
        how = "with no mulligan"
    elif odds.mulligan.limit == "mulligans":
        how = f"with up to {counted(most, 'mulligan')}"
    else:
        how = f"returning up to {counted(most, 'card')}"
    return f"to hold {listed([wanted(want) for want in odds.wants])} {when}, {how},"


def card_blocks(odds: CardOdds, deck: Deck | None) -> list[Block]:
    mulligan, search, wants, limit = odds.mulligan, odds.search, odds.wants, odds.mulligan.limit
    blocks = list(_barring_caution(wants, deck) if mulligan.bars_names and search.most else ())
    if search.most:
        blocks += _by_limit(odds.by_limit, limit, [p for p in _POLICIES if p in odds.by_limit[0]])
        blocks += () if odds.choices is None else _choices(odds.choices, wants, limit)
    return [*blocks, *sweep_blocks(odds.sweep)]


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


def sweep_blocks(sweep: list[dict[str, Any]]) -> Iterator[Block]:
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
                "copies-ignored",
                "These odds treat each wanted card as one name and every other card as a single "
                "copy. In this deck a returned card may bar other copies, so yours will differ.",
            )


def card_assumptions(mulligan: Mulligan, search: Search) -> Iterator[str]:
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


def joint_blocks(odds: JointOdds) -> list[Block]:
    labels, outcomes, seen = odds.labels, odds.outcomes, odds.seen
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
    return blocks


def land_summary(odds: LandOdds) -> str:
    return (
        f"With {odds.land_count} lands in {odds.deck_size}, the player keeps {odds.hand} cards in "
        f"{percent(sum(odds.law.get(odds.hand, ())), 2)} of games, and ends with a hand worth "
        f"keeping in {percent(odds.probability, 2)}. The kept hand averages "
        f"{odds.mean_cards:.3f} cards and {odds.mean_lands:.3f} lands."
    )


def land_blocks(odds: LandOdds) -> list[Block]:
    law, hand = odds.law, odds.hand
    return [
        Table(
            ["Lands", *(counted(cards, "card") for cards in law), "Any size"],
            [
                [str(lands), *(f"{chance:.6f}" for chance in (*chances, sum(chances)))]
                for lands, chances in enumerate(zip(*law.values(), strict=True))
                if any(chances)
            ]
            + [["Any", *(f"{sum(chances):.6f}" for chances in law.values()), ""]],
        ),
        BarChart(
            title="The kept hand",
            x_label="Lands",
            y_label="Probability",
            categories=[str(lands) for lands in range(hand + 1)],
            bars=[Series(counted(cards, "card"), chances) for cards, chances in law.items()],
        ),
    ]
