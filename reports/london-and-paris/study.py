"""Magic's London mulligan against the Paris one."""

from mulliganaudit import odds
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

MULLIGANS = range(4)
QUESTIONS = {"one card": [4], "two cards": [4, 4]}
KEEP_LANDS = "2-5,2-4,1-4"


def document() -> Document:
    found = {
        f"{rules.title()}, {question}": [
            odds(rules=rules, deck_size=60, want=want, mulligans=most).probability
            for most in MULLIGANS
        ]
        for question, want in QUESTIONS.items()
        for rules in ("london", "paris")
    }
    blocks: list[Block] = [
        Conclusion(
            "London helps a combination most. With up to three mulligans, two playsets meet in "
            f"{percent(found['London, two cards'][-1])} of opening hands under London and "
            f"{percent(found['Paris, two cards'][-1])} under Paris; a single playset shows in "
            f"{percent(found['London, one card'][-1])} and {percent(found['Paris, one card'][-1])}."
        ),
        Paragraph(
            "Under London each new hand has seven cards, and one goes on the bottom for each "
            "mulligan taken. Under Paris each new hand has one card fewer. The deck has 60 cards, "
            "and all figures are exact."
        ),
        Heading("Mulligan until the cards are found"),
        Table(
            ["Most mulligans", *found],
            [[str(most), *(f"{row[most]:.6f}" for row in found.values())] for most in MULLIGANS],
        ),
        LineChart(
            title="Finding playsets of 4 in 60 cards",
            x_label="Most mulligans",
            y_label="Probability",
            x=list(map(str, MULLIGANS)),
            lines=[Series(name, row) for name, row in found.items()],
        ),
        Heading("Keeping by lands"),
        Paragraph(
            "With 24 lands, keep seven cards with 2 to 5, six with 2 to 4, five with 1 to 4, and "
            "any four. Under London, bottoming aims at three lands."
        ),
        Table(
            ["Rule", "Keeps 7", "Keeps 6", "Keeps 5 or 4", "Ends with exactly 3 lands"],
            [_kept(rules) for rules in ("london", "paris")],
        ),
    ]
    return Document("London against Paris", blocks)


def _kept(rules: str) -> list[str]:
    law = odds(rules=rules, deck_size=60, land_count=24, keep_lands=KEEP_LANDS).to_frame()
    cases = law.cards == 7, law.cards == 6, law.cards < 6, law.lands == 3
    return [rules.title(), *(percent(law.probability[case].sum(), 2) for case in cases)]
