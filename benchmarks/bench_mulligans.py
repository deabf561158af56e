"""The mulligan engine. Each time is the best of three, with Numba's cache warm.

- The exact table: all four Gwent models, with the law's own cache emptied each time.
- The simulator: Gwent M1 on the study's scenario, on one thread, against ``plain_gwent``.
- Start-up: two fresh processes.
- The joint law: ``joint_law`` against icepool's expansion of the same deal (timed once).
- Whole games: ``compare`` in this process on a generated log, against ``json.loads`` on its lines.
  What earlier runs computed is forgotten first.
"""

import json
import random
import tempfile
from collections.abc import Iterator
from pathlib import Path

import icepool

import mulliganaudit
from mulliganaudit.jit import cores
from mulliganaudit.models import model
from mulliganaudit.models.catalog import RULES
from mulliganaudit.models.mulligans.hypergeometric import joint_law
from mulliganaudit.models.mulligans.likelihood import barring
from mulliganaudit.models.statistics.repeat_laws.simulated import simulate_repeats

from .measure import Figure, run_python, seconds
from .plain_gwent import repeats_in_one_game

DATASETS = Path(__file__).parents[1] / "datasets"
GAMES = 100_000
GWENT_DECK = {f"Bronze {n}": 3 for n in range(5)} | {f"Gold {n}": 1 for n in range(10)}
LOGS = {
    "london": {"deck": DATASETS / "london-deck.txt", "keep_lands": "2-5,2-4"},
    "force-of-will": {"deck": DATASETS / "force-of-will-deck.txt", "want": ["Angel", "Relic"]},
    "gwent-m1": {"deck": GWENT_DECK},
}


def figures() -> Iterator[Figure]:
    yield _exact_table()
    yield from _simulator()
    yield _start_up()
    yield _joint_law()
    with tempfile.TemporaryDirectory() as folder:
        for rules, options in LOGS.items():
            log = Path(folder, f"{rules}.jsonl")
            mulliganaudit.simulate(rules=rules, games=GAMES, output=log, seed=1, **options)
            yield _whole_games(log, rules, "one deck")
        yield _whole_games(
            _with_decks_of_their_own(Path(folder, "london.jsonl")), "london", "a deck each"
        )


def _exact_table() -> Figure:
    def table() -> None:
        model._remembered.cache_clear()
        mulliganaudit.table(deck_size=100, hand=10, returned=10, top=10, copies=[3] * 10)

    taken = seconds(table)
    what = "Exact table: 100 cards, 10 returned with 3 further copies each, top 10, four models"
    return Figure(what, f"{taken:.2f} s", "under 1 s", taken < 1)


def _simulator() -> Iterator[Figure]:
    rule, many, few = RULES["gwent-m1"], 10_000_000, 100_000
    scenario = mulliganaudit.Repeats(deck_size=26, hand=10, returned=3, top=3)
    plain = few / seconds(lambda: [repeats_in_one_game(26, 10, 3, 3) for _ in range(few)])
    one, every = (
        many / seconds(lambda n=threads: simulate_repeats(rule, scenario, many, 0, n))
        for threads in (1, cores())
    )
    measured = f"{one / plain:.0f}x ({one / 1e6:.1f} million against {plain:,.0f} games/s)"
    yield Figure(
        "Mulligan simulator, one core, over the plain baseline",
        measured,
        "100x",
        one >= 100 * plain,
    )
    yield Figure(f"Mulligan simulator on {cores()} cores, over one", f"{every / one:.1f}x")


def _start_up() -> Figure:
    tally = "compare", "--tally", "197,217,73,13", "--deck-size", 26, "--hand", 10, "--top", 3
    ours = min(
        run_python("-m", "mulliganaudit", *tally, "--returned", 3, "--copies", 0)[0]
        for _ in range(3)
    )
    theirs = min(run_python("-c", "import pandas, scipy.stats")[0] for _ in range(3))
    what = "`compare --tally`, over `import pandas, scipy.stats`"
    measured = f"{ours / theirs:.2f}x ({ours:.2f} s against {theirs:.2f} s)"
    return Figure(what, measured, "under 1x", ours < theirs)


def _joint_law() -> Figure:
    copies = [6, 12, 12, 1, 12, 9, 7, 40]
    ours = seconds(lambda: joint_law(copies, 15))
    theirs = seconds(lambda: icepool.Deck(dict(enumerate(copies))).deal(15).expand(), repeats=1)
    what = "Joint law of 8 card types in 15 of 99, speed over icepool"
    measured = f"{theirs / ours:.0f}x ({1000 * ours:.1f} ms against {theirs:.2f} s)"
    return Figure(what, measured, "50x", theirs >= 50 * ours)


def _with_decks_of_their_own(log: Path) -> Path:
    luck, games = random.Random(0), list(map(json.loads, log.read_text().splitlines()))
    for game in games:
        luck.shuffle(game["deck"])
    log.write_text("".join(json.dumps(game) + "\n" for game in games))
    return log


def _whole_games(log: Path, rules: str, decks: str) -> Figure:
    lines = log.read_text().splitlines()

    def parse() -> None:
        for line in lines:
            json.loads(line)

    def compare() -> None:
        caches = barring._shuffled, barring._end_of_swap, barring._scorer, model._remembered
        for remembered in caches:
            remembered.cache_clear()
        mulliganaudit.compare(log, rules=rules)

    ours, theirs = seconds(compare), seconds(parse)
    what = f"`compare --rules {rules}` on {GAMES:,} games, {decks}, over `json.loads`"
    measured = f"{ours / theirs:.1f}x ({ours:.2f} s against {theirs:.2f} s)"
    return Figure(what, measured, "under 10x", ours < 10 * theirs)
