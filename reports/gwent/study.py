"""Which mulligan did Gwent use in spring 2018? Both published tallies."""

from collections.abc import Iterator

from mulliganaudit import Comparison, compare, plan
from mulliganaudit._report.document import (
    Block,
    Conclusion,
    Document,
    Heading,
    LineChart,
    Paragraph,
    Table,
)
from mulliganaudit._report.words import factor

PLAYERS_TALLY = (197, 217, 73, 13)


def document() -> Document:
    players, bot = compare(dataset="gwent-2018", by="batch"), compare(dataset="gwent-bot-2018")
    over = players.log10_bayes_factors["gwent-m1"]
    fit_p = players.to_dict()["models"]["gwent-m1"]["fit_p"]
    needed = plan(models=["gwent-m1", "gwent-m1b"]).games
    blocks: list[Block] = [
        Conclusion(
            "Returned cards came back too often for a fair shuffle. The players' 500 games favour "
            f"M1 over M2 by {factor(over['gwent-m2'])}. But M1 fits them poorly (p = {fit_p:.2g}), "
            f"and on the bot's {bot.games:,} games {bot.best} leads and "
            f"{'fits' if bot.best_fits else 'no model fits'}. The bias is real; its mechanism is "
            "not established."
        ),
        Paragraph(
            "In each game three cards were returned from a hand of 10, in a deck of 26 different "
            "cards, and the top three of the library were then looked at. A repeat is a returned "
            "card among them. The assumptions at the end say what each model does."
        ),
        Heading("The players' 500 games"),
        *_body(players),
        Heading("One card decides between M1 and M1b"),
        Paragraph(
            "The same tally, had the deck been a card smaller or larger. Telling these two apart "
            f"by a factor of 100, four times in five, takes about {needed} games."
        ),
        Table(["Deck size", "M1 over M1b", "M1 over M2"], list(map(_with_deck, (25, 26, 27)))),
        Heading(f"The bot's {bot.games:,} games"),
        *_body(bot),
        Heading("Assumptions and credits"),
        players._document().blocks[-1],
        Paragraph(" ".join(bot._log.notes)),
    ]
    return Document("Gwent's mulligan bug", blocks)


def _body(result: Comparison) -> Iterator[Block]:
    """A comparison's own findings, up to its assumptions."""
    for block in result._document().blocks[:-2]:
        if not isinstance(block, Heading | LineChart):
            yield block


def _with_deck(deck_size: int) -> list[str]:
    result = compare(tally=PLAYERS_TALLY, deck_size=deck_size, hand=10, returned=3, top=3)
    over = result.log10_bayes_factors["gwent-m1"]
    return [str(deck_size), factor(over["gwent-m1b"]), factor(over["gwent-m2"])]
