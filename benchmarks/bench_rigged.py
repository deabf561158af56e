"""Rigged clients and honest habits, in generated London games of 60 cards with 24 lands.

Power: the median, over 21 seeds, of the games after which the audit first says biased at the
default alpha, looking after each 5% more. Beside it is that of a test which knows the fault: the
likelihood ratio of what the fault changes, at the same threshold.

False alarms: seeded fair studies of 200 games at alpha 0.05, with a look after every 40. Each picks
one of three decks, four keep policies and four rules for conceding. The audit is told
which hands were kept and which draws sorted, and takes the games as confirmed.
"""

from collections.abc import Callable, Iterator
from functools import cache

import numpy as np
from scipy.stats import hypergeom, nchypergeom_wallenius

from mulliganaudit.analyses.audit.settings import Settings
from mulliganaudit.analyses.audit.study import Study
from mulliganaudit.analyses.audit.verdict import Judgements
from mulliganaudit.core.games import Rows
from tests.audit import clients, dealers
from tests.audit.clients import Played, lands_in

from .measure import Figure

SEEDS, STUDIES = 21, 100
FAIR = hypergeom(60, 24, 7).pmf(range(8))
TILTED = nchypergeom_wallenius(60, 24, 7, clients.TILT).pmf(range(8))
TRIPLE = 0.2454  # the fair chance of three of some spell in 13 cards


def knows_the_tilt(game: Played, last: Played | None) -> float:
    ratio = np.prod([TILTED[lands_in(hand)] / FAIR[lands_in(hand)] for hand in game.hands])
    lands = 24 - lands_in(game.hands[-1])
    for drawn, card in enumerate(game.draws):
        is_land, left = card in clients.LANDS, 53 - drawn
        ratio *= clients.TILT**is_land * left / (left + (clients.TILT - 1) * lands)
        lands -= is_land
    return ratio


def knows_the_pity(game: Played, last: Played | None) -> float:
    if last is None or (before := lands_in(last.hands[0])) == 3:
        return 1.0
    hits = lands_in(game.hands[0])
    beaten = FAIR[:hits].sum() if before <= 2 else FAIR[hits + 1 :].sum()
    return 0.7 + 0.3 * (2 * beaten + FAIR[hits])


@cache
def next_eight(copies: int) -> np.ndarray:
    return hypergeom(53, copies, 8).pmf(range(6))


def knows_the_card(game: Played, last: Played | None) -> float:
    fair, drawn = next_eight(4 - game.hands[-1].count("Spell 5")), game.draws.count("Spell 5")
    return (0.6 if drawn else 1) + 0.4 * fair[drawn + 1] / fair[drawn]


def knows_the_clumps(game: Played, last: Played | None) -> float:
    return 0.273 + 0.727 * clients.has_a_triple(game.hands[-1] + game.draws) / TRIPLE


# Each with its client, the test that knows it, the most games played, and the target.
FAULTS: dict[str, tuple[Callable, Callable, int, int | None]] = {
    "a 4-of buried in 40% of games": (clients.buried, knows_the_card, 1_500, 600),
    "a pity timer": (clients.pity, knows_the_pity, 5_000, 3_000),
    "copies that clump": (clients.clumped, knows_the_clumps, 200, 60),
    "a tilt of the hand and the draws": (clients.tilted, knows_the_tilt, 3_000, None),
}


def games_to_catch(rows: Rows) -> float:
    study = Study(Settings())
    for games in np.unique(np.round(1.05 ** np.arange(200)).clip(0, len(rows)).astype(int)):
        study.add(rows.take(slice(study.games, games)))
        if Judgements.of(study).overall.is_decisive:
            return games
    return np.inf


def power() -> Iterator[Figure]:
    for name, (client, knows, most, target) in FAULTS.items():
        ours, theirs = [], []
        for seed in range(SEEDS):
            games = list(clients.play(most, seed, client))
            ours.append(games_to_catch(dealers.game_rows([g.record(lands=None) for g in games])))
            logs = np.cumsum(np.log(list(map(knows, games, [None, *games]))))
            theirs.append(min(np.flatnonzero(logs >= -np.log(Settings.alpha)) + 1, default=np.inf))
        median, known = np.median(ours), np.median(theirs)
        measured = f"{median:,.0f} (a test that knows it: {known:,.0f}, so {median / known:.1f}x)"
        met = None if target is None else median <= target
        yield Figure(f"audit: catch {name}", measured, f"at most {target:,}" if target else "", met)

    decks = clients.decklist(), [f"B{card // 3}" for card in range(36)] + ["Swamp"] * 24
    caught = []
    for seed in range(SEEDS):
        dealt = clients.matches(decks, 30, seed)
        games = [{"deck": deck, "hands": [top[:7]], "draws": top[7:15]} for deck, top in dealt]
        caught.append(np.ceil(games_to_catch(dealers.game_rows(games)) / 2))
    median = np.median(caught)
    yield Figure(
        "audit: catch two decks from one seed", f"match {median:.0f}", "at most 10", median <= 10
    )


def figures() -> Iterator[Figure]:
    yield from power()
    for habit in clients.PLAINLY | clients.HABITS:
        alarms = sum(dealers.habit_alarms(habit, seed, 200, 40, 0.05) for seed in range(STUDIES))
        what = f"audit: fair studies ever called biased, {habit}"
        yield Figure(what, f"{alarms} of {STUDIES}", "at most 5%", alarms <= 0.05 * STUDIES)
