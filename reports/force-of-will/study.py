"""What Force of Will's mulligan is worth to a deck builder."""

from collections.abc import Iterator

import mulliganaudit as ma
from reports.page import Block, line_chart, table

SIZES = range(40, 47)
RETURNED = range(6)
PUBLISHED_GAIN = "27.83%"


def chance(want: list[int], deck_size: int = 40, most: int = 5, policy: str = "pieces") -> float:
    options = {"deck_size": deck_size, "want": want, "max_return": most, "policy": policy}
    return ma.odds(rules="force-of-will", **options).probability


def document() -> Iterator[Block]:
    one, two = ([chance(want, most=most) for most in RETURNED] for want in ([4], [4, 4]))
    by_size = {size: (chance([4], size), chance([4, 4], size)) for size in SIZES}

    yield "# Force of Will's mulligan odds"
    yield (
        "**In 40 cards, the mulligan lifts the chance to open with a playset's card from "
        f"{one[0]:.1%} to {one[-1]:.1%}, and with a two-card combination from "
        f"{two[0]:.1%} to {two[-1]:.1%}. The 41st card costs the combination "
        f"{100 * (by_size[40][1] - by_size[41][1]):.2f} points.**"
    )
    yield (
        "The rule: draw 5; once, put any cards on the bottom and draw as many. The player "
        "keeps one copy of each piece held and returns the rest. All figures are exact."
    )
    yield "## By the number of cards returned"
    yield table(
        ["Most returned", "One card", "Two cards"],
        [[most, f"{one[most]:.6f}", f"{two[most]:.6f}"] for most in RETURNED],
    )
    yield line_chart(
        "What the mulligan adds, with playsets of 4 in 40 cards",
        "Most cards returned",
        "Probability",
        RETURNED,
        {"one card": one, "two cards": two},
    )
    yield (
        f"A published analysis of this policy gives the two-card gain as {PUBLISHED_GAIN}. "
        f"It is {two[-1] - two[0]:.2%}."
    )

    yield "## What each extra card costs"
    yield table(
        ["Deck size", "One card", "Two cards"],
        [[size, *(f"{p:.6f}" for p in row)] for size, row in by_size.items()],
    )

    yield "## Is keeping the pieces best?"
    yield (
        "With two playsets it is. When one piece is common and the other rare, it pays to "
        "return the common one as well, to dig a card deeper."
    )
    yield table(
        ["Copies of the pieces", "Keeping the pieces", "Best policy"],
        [
            [f"{a} and {b}", f"{chance([a, b]):.6f}", f"{chance([a, b], policy='best'):.6f}"]
            for a, b in ((4, 4), (12, 4), (16, 2), (24, 1))
        ],
    )

    yield "## How a wrong client would show"
    yield "Return five different cards with no further copies, and draw three."
    repeats = ma.Repeats(deck_size=40, hand=5, returned=5, top=3)
    clients = [name for name in ma.model_names() if name.startswith("force-of-will")]
    yield table(
        ["Implementation", "A returned card is drawn"],
        [[name, f"{ma.model(name).law(repeats).sf(0):.1%}"] for name in clients],
    )
