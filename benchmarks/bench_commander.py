"""Commander with a four-mana commander, against the plain baseline in ``plain_curve.py``.

A proof is the whole ``goldfish.optimize`` call in a fresh process, with an empty polynomial
cache. The first one also starts with no compiled code, as a new user's does. One deck is the whole
``goldfish.evaluate`` call, on the 56 decks one swap away from the published one. Under optimal
mulligans, one more deck is the mean over those 56, as a search values them.
"""

import json
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from unittest.mock import patch

from mulliganaudit import goldfish
from mulliganaudit.goldfish.cache import FOLDER_VARIABLE
from mulliganaudit.goldfish.catalog import find_format
from mulliganaudit.goldfish.engine.decks import cross
from mulliganaudit.goldfish.engine.simulation import simulate

from . import plain_curve
from .measure import Figure, Usage, run_python, seconds

PUBLISHED = (6, 12, 13, 0, 13, 8, 7, 39)
ALL_DECKS = 22_760_723_700
PROOF_GAMES, DECK_GAMES, SPEED_UP, MEGABYTES = 600_000, 50, 250, 4096
RELEASED_OPTIMAL_SECONDS, OPTIMAL_SPEED_UP = 4, 50
OPTIMAL_PROOFS, OPTIMAL_VALUE = 20, 75.204
_OPTIMIZE = """
import json, pathlib, sys
from mulliganaudit import goldfish
best = goldfish.optimize("commander", **json.loads(sys.argv[1]))
pathlib.Path(sys.argv[2]).write_text(json.dumps(best.to_dict()))
"""


def figures() -> Iterator[Figure]:
    library = plain_curve.decklist(plain_curve.COMMANDER_CARDS, (*PUBLISHED, 1))
    rules, games = plain_curve.Rules(), 20_000
    plain = games / seconds(lambda: [plain_curve.play_game(library, rules) for _ in range(games)])
    yield Figure("Commander: plain baseline", f"{plain:,.0f} games/s")

    with tempfile.TemporaryDirectory() as scratch, patch.dict(os.environ):
        os.environ["NUMBA_CACHE_DIR"] = str(Path(scratch, "compiled"))
        yield _proof(4, plain, Path(scratch, "first"), ", compiling too")
        yield from _further(Path(scratch))
        for cost in (2, 3, 5, 6, 4):
            yield _proof(cost, plain, Path(scratch, str(cost)))
        del os.environ["NUMBA_CACHE_DIR"]

        decks = cross(PUBLISHED, find_format("commander", {}).limits)
        took = seconds(lambda: [goldfish.evaluate("commander", deck) for deck in decks])
        took /= len(decks)
        yield Figure(
            "Commander: one exact deck",
            f"{took * 1000:.1f} ms = {took * plain:.0f} baseline games",
            f"at most {DECK_GAMES}",
            took * plain <= DECK_GAMES,
        )
        yield from _optimal_mulligans(decks)

    games = 5_000_000
    rate = games / seconds(
        lambda: simulate(find_format("commander", {}), PUBLISHED, games, 0, threads=1)
    )
    yield Figure(
        "Commander: simulator, one core",
        f"{rate / 1e6:.1f} million games/s = {rate / plain:,.0f} x baseline",
        f"at least {SPEED_UP} x",
        rate >= SPEED_UP * plain,
    )
    rate = games / seconds(lambda: simulate(find_format("commander", {}), PUBLISHED, games, 0))
    yield Figure("Commander: simulator, all cores", f"{rate / 1e6:.1f} million games/s")


def _optimal_mulligans(decks: list[tuple[int, ...]]) -> Iterator[Figure]:
    took = seconds(lambda: goldfish.evaluate("commander", PUBLISHED, mulligan="optimal"), 1)
    yield Figure("Commander: optimal mulligans for a first deck", f"{took:.1f} s")
    format = find_format("commander", {"mulligan": "optimal"})
    took = seconds(lambda: list(format.values(decks))) / len(decks)
    yield Figure(
        "Commander: optimal mulligans for one more deck",
        f"{took * 1000:.1f} ms = {RELEASED_OPTIMAL_SECONDS / took:.0f} x",
        f"{OPTIMAL_SPEED_UP} x faster than {RELEASED_OPTIMAL_SECONDS} s",
        took * OPTIMAL_SPEED_UP <= RELEASED_OPTIMAL_SECONDS,
    )


def _further(scratch: Path) -> Iterator[Figure]:
    proof, _ = _optimized(scratch / "fixed")
    search, best = _optimized(scratch / "optimal", mulligan="optimal")
    yield Figure(
        "Commander: best deck under optimal mulligans, empty cache",
        f"{search.wall:.1f} s = {search.wall / proof.wall:.1f} x the proof, "
        f"{search.megabytes:,.0f} MB, worth {best['value']:.6f}",
        f"at most {OPTIMAL_PROOFS} x, at least {OPTIMAL_VALUE}",
        search.wall <= OPTIMAL_PROOFS * proof.wall and best["value"] >= OPTIMAL_VALUE,
    )
    for turns in (9, 10):
        usage, best = _optimized(scratch / f"turns-{turns}", turns=turns)
        yield Figure(
            f"Commander: proof for {turns} turns, empty cache",
            f"{usage.wall:.1f} s, {usage.megabytes:,.0f} MB",
            "certified, at most 4 GB",
            best["certified"] and usage.megabytes <= MEGABYTES,
        )


def _optimized(cache: Path, **settings: object) -> tuple[Usage, dict]:
    """Leaves the cache variable pointing at the polynomials that it has built."""
    os.environ[FOLDER_VARIABLE] = str(cache)
    output = cache.with_suffix(".json")
    usage = run_python("-c", _OPTIMIZE, json.dumps(settings), output)
    return usage, json.loads(output.read_text())


def _proof(cost: int, plain: float, cache: Path, remark: str = "") -> Figure:
    (took, megabytes, _), best = _optimized(cache, commander=cost)
    is_proven = best["certified"] and best["decks_covered"] == ALL_DECKS
    return Figure(
        f"Commander: proof for cost {cost}, empty cache{remark}",
        f"{took:.1f} s = {took * plain:,.0f} baseline games, {megabytes:,.0f} MB",
        f"certified, at most {PROOF_GAMES:,} games and 4 GB",
        is_proven and took * plain <= PROOF_GAMES and megabytes <= MEGABYTES,
    )
