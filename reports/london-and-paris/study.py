"""Magic's London mulligan against the Paris one."""

from collections.abc import Iterator

import mulliganaudit as ma
from reports.page import Block, line_chart, table

MULLIGANS = range(4)
QUESTIONS = {"one card": [4], "two cards": [4, 4]}
KEEP_LANDS = "2-5,2-4,1-4"


def document() -> Iterator[Block]:
    found = {
        f"{rules.title()}, {question}": [
            ma.odds(rules=rules, deck_size=60, want=want, mulligans=most).probability
            for most in MULLIGANS
        ]
        for question, want in QUESTIONS.items()
        for rules in ("london", "paris")
    }

    yield "# London against Paris"
    yield (
        "**London helps a combination most. With up to three mulligans, two playsets meet in "
        f"{found['London, two cards'][-1]:.1%} of opening hands under London and "
        f"{found['Paris, two cards'][-1]:.1%} under Paris; a single playset shows in "
        f"{found['London, one card'][-1]:.1%} and {found['Paris, one card'][-1]:.1%}.**"
    )
    yield (
        "Under London each new hand has seven cards, and one goes on the bottom for each "
        "mulligan taken. Under Paris each new hand has one card fewer. The deck has 60 cards, "
        "and all figures are exact."
    )
    yield "## Mulligan until the cards are found"
    yield table(
        ["Most mulligans", *found],
        [[most, *(f"{row[most]:.6f}" for row in found.values())] for most in MULLIGANS],
    )
    yield line_chart(
        "Finding playsets of 4 in 60 cards", "Most mulligans", "Probability", MULLIGANS, found
    )

    yield "## Keeping by lands"
    yield (
        "With 24 lands, keep seven cards with 2 to 5, six with 2 to 4, five with 1 to 4, and "
        "any four. Under London, bottoming aims at three lands."
    )
    yield table(
        ["Rule", "Keeps 7", "Keeps 6", "Keeps 5 or 4", "Ends with exactly 3 lands"],
        [_kept(rules) for rules in ("london", "paris")],
    )


def _kept(rules: str) -> list[str]:
    law = ma.odds(rules=rules, deck_size=60, land_count=24, keep_lands=KEEP_LANDS).to_frame()
    cases = law.cards == 7, law.cards == 6, law.cards < 6, law.lands == 3
    return [rules.title(), *(f"{law.probability[case].sum():.2%}" for case in cases)]
