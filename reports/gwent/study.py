"""Which mulligan did Gwent use in spring 2018? Both published tallies."""

from collections.abc import Iterator

import numpy as np
from matplotlib.figure import Figure

import mulliganaudit as ma
from reports.page import Block, chart, factor, grid_and_legend, sections, table

PLAYERS_TALLY = (197, 217, 73, 13)


def document() -> Iterator[Block]:
    players = ma.compare(dataset="gwent-2018", by="batch")
    bot = ma.compare(dataset="gwent-bot-2018")
    over = players.log10_bayes_factors["gwent-m1"]
    fit_p = players.to_dict()["models"]["gwent-m1"]["fit_p"]
    needed = ma.plan(models=["gwent-m1", "gwent-m1b"]).games

    yield "# Gwent's mulligan bug"
    yield (
        "**Returned cards came back too often for a fair shuffle. The players' 500 games favour "
        f"M1 over M2 by {factor(over['gwent-m2'])}. But M1 fits them poorly (p = {fit_p:.2g}), "
        f"and on the bot's {bot.games:,} games {bot.best} leads and "
        f"{'fits' if bot.best_fits else 'no model fits'}. The bias is real; its mechanism is "
        "not established.**"
    )
    yield (
        "In each game three cards were returned from a hand of 10, in a deck of 26 different "
        "cards, and the top three of the library were then looked at. A repeat is a returned "
        "card among them. The assumptions at the end say what each model does."
    )
    yield "## The players' 500 games"
    yield from _findings(players)

    yield "## One card decides between M1 and M1b"
    yield (
        "The same tally, had the deck been a card smaller or larger. Telling these two apart "
        f"by a factor of 100, four times in five, takes about {needed} games."
    )
    yield table(["Deck size", "M1 over M1b", "M1 over M2"], map(_with_deck, (25, 26, 27)))

    yield f"## The bot's {bot.games:,} games"
    yield from _findings(bot)

    yield "## Assumptions and credits"
    assumed, bot_assumed = (_assumptions(result) for result in (players, bot))
    yield "\n".join(assumed)
    yield " ".join(line.removeprefix("- ") for line in bot_assumed if line not in assumed)


def _findings(result: ma.Comparison) -> Iterator[Block]:
    """A comparison's own report, up to its assumptions, with a chart under its counts."""
    for heading, blocks in sections(result.to_markdown()).items():
        if heading == "Assumptions":
            return
        yield from blocks
        if heading.startswith("Repeats"):
            yield _counts_chart(result)


def _assumptions(result: ma.Comparison) -> list[str]:
    return sections(result.to_markdown())["Assumptions"][0].splitlines()


def _counts_chart(result: ma.Comparison) -> Figure:
    (repeats,) = result.to_dict()["summaries"]
    figure, axes = chart("Repeats, with each model's 95% range", "Repeats", "Games")
    places = np.arange(len(repeats["outcomes"]))
    shifts = np.linspace(-0.225, 0.225, len(repeats["expected"]))
    axes.bar(places, repeats["observed"], color="#c4cbd2", label="Observed")
    for (name, expected), shift in zip(repeats["expected"].items(), shifts, strict=True):
        ranges = [_binomial_range(result.games, mean / result.games) for mean in expected]
        whiskers = np.abs(np.transpose(ranges) - expected)
        axes.errorbar(places + shift, expected, whiskers, fmt="o", ms=4, capsize=2, label=name)
    axes.set_xticks(places, repeats["outcomes"])
    grid_and_legend(axes, columns=3)
    return figure


def _binomial_range(games: int, chance: float) -> np.ndarray:
    """The 2.5% and 97.5% quantiles of the games with an outcome of this chance."""
    hits = np.arange(games + 1)
    log_ways = np.append(0, np.log((games - hits[:-1]) / hits[1:]).cumsum())
    chances = np.exp(log_ways + hits * np.log(chance) + (games - hits) * np.log1p(-chance))
    return np.searchsorted(chances.cumsum(), [0.025, 0.975])


def _with_deck(deck_size: int) -> list[object]:
    repeats = ma.Repeats(deck_size, hand=10, returned=3, top=3)
    m1, m1b, m2 = (
        ma.model(name).law(repeats).logpmf(repeats.outcomes) @ PLAYERS_TALLY / np.log(10)
        for name in ("gwent-m1", "gwent-m1b", "gwent-m2")
    )
    return [deck_size, factor(m1 - m1b), factor(m1 - m2)]
