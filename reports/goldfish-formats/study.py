"""Frank Karsten's twelve kill-turn formats: his simulated figures beside proven optima."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from mulliganaudit import goldfish
from reports.page import Block, chart, grid_and_legend, listed, table

PUBLISHED = {
    "strong": 4.221,
    "weak": 5.675,
    "goblin-guide": 3.504,
    "bolts": 4.910,
    "lotus-petal": 3.925,
    "memnite": 4.000,
    "emissary": 4.194,
    "ball-lightning": 4.208,
    "splinter-twin": 4.319,
    "four-copy-limit": 5.221,
    "wolf-run": 8.017,
    "forty-life": 5.830,
}
CLOSE = 0.01
GAMES = 4_000_000
FAULTS = (
    {"shuffle": "hand-smoothing"},
    {"shuffle": "sattolo"},
    {"shuffle": "naive-swap"},
    {"shuffle": "too-few-riffles"},
    {"rules": "london-no-shuffle"},
    {"rules": "london-one-cut"},
    {"rules": "london-bottomed-on-top"},
)


def document() -> Iterator[Block]:
    best = {name: goldfish.optimize(name) for name in PUBLISHED}
    proven = [name for name in best if best[name].certified]
    far = [name for name in best if abs(best[name].value - PUBLISHED[name]) > CLOSE]

    yield "# The best goldfish decks, proven"
    yield (
        f"**{len(proven)} of the {len(best)} formats have a proven best deck. The published "
        f"figures are within {CLOSE} of ours in every format but {listed(far)}.**"
    )
    yield (
        "Frank Karsten's article Optimal Decks for Ten New Goldfish Formats (2013) simulates "
        "each deck and climbs to a local optimum. The decklists are missing from the copy of "
        "it that was at hand, so only values can be compared. All games are on the play, with "
        "the best Paris mulligans. The simulated column is a check on the exact one, from "
        f"{GAMES:,} games, with one standard error."
    )
    yield _values(best)
    yield "## The decks"
    yield table(["Format", "Deck"], [[name, _list(best[name].deck)] for name in best], 2)
    yield "## Where the play may differ"
    yield (
        f"- {_four_copy_limit(best['four-copy-limit'])}\n"
        f"- {_ball_lightning(best['ball-lightning'])}\n"
        f"- {_wolf_run(best['wolf-run'])}"
    )
    yield from _mulligans(best)
    yield from _faults(best["strong"].deck)


def _list(deck: dict[str, int]) -> str:
    return ", ".join(f"{copies} {card}" for card, copies in deck.items() if copies)


def _values(best: dict[str, goldfish.Optimum]) -> str:
    rows = []
    for name, found in best.items():
        played = goldfish.evaluate(name, found.deck, simulate=GAMES)
        rows.append(
            [
                name,
                f"{PUBLISHED[name]:.3f}",
                f"{found.value:.6f}",
                f"{found.value - PUBLISHED[name]:+z.4f}",
                f"{played.value:.4f} ± {played.standard_error:.4f}",
                f"{found.decks_covered:,} decks" if found.certified else "no: best found",
            ]
        )
    return table(["Format", "Published", "Ours", "Difference", "Simulated", "Proven over"], rows)


def _four_copy_limit(best: goldfish.Optimum) -> str:
    name, published = "four-copy-limit", PUBLISHED["four-copy-limit"]
    forced = {"Lions": 4, "Leech": 4, "Bolt": 4}
    fixed, no_geist = (
        goldfish.optimize(name, limits=limits, mulligan="fixed", method="search", runners_up=0)
        for limits in (forced, {**forced, "Geist": 0})
    )
    return (
        f"{name} is {published - best.value:.2f} faster here, and only part of that is explained. "
        "The article gives up on optimal mulligans in this format, and does not say what it keeps. "
        f"Under our own fixed rule on lands, the best deck found scores {fixed.value:.3f} "
        f"({_list(fixed.deck)}). The rest may lie in a worse keep rule, or in the Geists: the "
        "article forces four each of Lions, Leech and Bolt but not of Geist, and the best deck "
        f"found without any scores {no_geist.value:.3f} ({_list(no_geist.deck)}). These are "
        "guesses, since neither its deck nor its program was at hand."
    )


def _ball_lightning(best: goldfish.Optimum) -> str:
    late = goldfish.optimize(Path(__file__).with_name("creatures-first.toml"))
    return (
        "ball-lightning depends on the order of casting, which the article does not give. The "
        f"format casts Ball Lightning first, as the dearest card, for {best.value:.4f}. With "
        f"creatures first, the proven best deck is {_list(late.deck)}, at {late.value:.4f}. The "
        f"published {PUBLISHED['ball-lightning']} lies between the two."
    )


def _wolf_run(best: goldfish.Optimum) -> str:
    turns = goldfish.evaluate("wolf-run", best.deck).to_dict()["kill_turns"]
    golems = best.deck["Hexplate Golem"]
    return (
        "wolf-run is played from the article's outline and the cards' text as remembered, so the "
        "details may differ from its program. The article's deck has one Golem and wins on "
        f"turn 8; ours has {golems}, and does so in {turns['8']:.1%} of games."
    )


def _mulligans(best: dict[str, goldfish.Optimum]) -> Iterator[Block]:
    names = ["strong", "goblin-guide", "bolts", "lotus-petal", "splinter-twin"]
    ways = {
        "Paris, fixed rule": {"mulligan": "fixed"},
        "Paris": {},
        "Vancouver": {"rules": "vancouver"},
        "London": {"rules": "london"},
        "Paris, on the draw": {"on_the_draw": True},
    }
    values = {
        way: [goldfish.evaluate(name, best[name].deck, **settings).value for name in names]
        for way, settings in ways.items()
    }
    yield "## What the mulligan is worth"
    yield "The same decks, exactly, under other rules."
    rows = [[name, *(f"{values[way][row]:.4f}" for way in ways)] for row, name in enumerate(names)]
    yield table(["Format", *ways], rows)

    figure, axes = chart("Turns saved over the Paris mulligan", "Format", "Turns")
    places = np.arange(len(names))
    for way, shift in (("Vancouver", -0.2), ("London", 0.2)):
        axes.bar(places + shift, np.subtract(values["Paris"], values[way]), 0.4, label=way)
    axes.set_xticks(places, names, fontsize=9)
    grid_and_legend(axes, columns=2)
    yield figure


def _faults(deck: dict[str, int]) -> Iterator[Block]:
    rows = []
    for fault in FAULTS:
        played = goldfish.evaluate("strong", deck, **{"rules": "london", **fault})
        rows.append([*fault.values(), f"{played.change:+z.4f} ± {played.standard_error:.4f}"])
    yield "## What a fault costs"
    yield (
        "The best strong deck under the London mulligan. Each shuffle starts from the sorted "
        "decklist, lands last, and the player does not adapt. A negative change is a faster deck."
    )
    yield table(["Fault", "Change in mean kill turn"], rows)
