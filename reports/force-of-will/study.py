"""What Force of Will's mulligan is worth to a deck builder."""

from mulliganaudit import odds, table
from mulliganaudit._report.document import (
    Block,
    Conclusion,
    Document,
    Heading,
    LineChart,
    Paragraph,
    Series,
    Table,
)
from mulliganaudit._report.words import percent

SIZES = range(40, 47)
RETURNED = range(6)
PUBLISHED_GAIN = "27.83%"


def chance(want: list[int], deck_size: int = 40, most: int = 5, policy: str = "pieces") -> float:
    options = {"deck_size": deck_size, "want": want, "max_return": most, "policy": policy}
    return odds(rules="force-of-will", **options).probability


def document() -> Document:
    one, two = ([chance(want, most=most) for most in RETURNED] for want in ([4], [4, 4]))
    by_size = [[chance(want, size) for size in SIZES] for want in ([4], [4, 4])]
    seen = table(rules="force-of-will", deck_size=40, returned=5, top=3).probabilities
    blocks: list[Block] = [
        Conclusion(
            f"In 40 cards, the mulligan lifts the chance to open with a playset's card from "
            f"{percent(one[0])} to {percent(one[-1])}, and with a two-card combination from "
            f"{percent(two[0])} to {percent(two[-1])}. The 41st card costs the combination "
            f"{100 * (by_size[1][0] - by_size[1][1]):.2f} points."
        ),
        Paragraph(
            "The rule: draw 5; once, put any cards on the bottom and draw as many. The player "
            "keeps one copy of each piece held and returns the rest. All figures are exact."
        ),
        Heading("By the number of cards returned"),
        Table(
            ["Most returned", "One card", "Two cards"],
            [[str(most), f"{one[most]:.6f}", f"{two[most]:.6f}"] for most in RETURNED],
        ),
        LineChart(
            title="What the mulligan adds, with playsets of 4 in 40 cards",
            x_label="Most cards returned",
            y_label="Probability",
            x=list(map(str, RETURNED)),
            lines=[Series("one card", one), Series("two cards", two)],
        ),
        Paragraph(
            f"A published analysis of this policy gives the two-card gain as {PUBLISHED_GAIN}. "
            f"It is {percent(two[-1] - two[0], 2)}."
        ),
        Heading("What each extra card costs"),
        Table(
            ["Deck size", "One card", "Two cards"],
            [
                [str(size), *(f"{p:.6f}" for p in row)]
                for size, *row in zip(SIZES, *by_size, strict=True)
            ],
        ),
        Heading("Is keeping the pieces best?"),
        Paragraph(
            "With two playsets it is. When one piece is common and the other rare, it pays to "
            "return the common one as well, to dig a card deeper."
        ),
        Table(
            ["Copies of the pieces", "Keeping the pieces", "Best policy"],
            [
                [f"{a} and {b}", f"{chance([a, b]):.6f}", f"{chance([a, b], policy='best'):.6f}"]
                for a, b in ((4, 4), (12, 4), (16, 2), (24, 1))
            ],
        ),
        Heading("How a wrong client would show"),
        Paragraph("Return five different cards with no further copies, and draw three."),
        Table(
            ["Implementation", "A returned card is drawn"],
            [[name, percent(1 - law[0])] for name, law in seen.items()],
        ),
    ]
    return Document("Force of Will's mulligan odds", blocks)
