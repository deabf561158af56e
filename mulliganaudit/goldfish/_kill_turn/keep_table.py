"""Hundreds of keep decisions as a few lines that a player can learn."""

from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement, groupby
from typing import NamedTuple

import numpy as np

from ..._report.words import counted, listed, percent
from .deals import Flags, Floats, Hands
from .exact import Decisions

_MOST_CONDITIONS = 3  # alternatives in one line


class Line(NamedTuple):
    """The hands of one deal with these numbers of lands: their chance, and the share kept."""

    mulligans: int
    lands: list[int]
    chance: float
    kept: float
    decision: str


def lines(
    decisions: Decisions, mulligans: int, cards: Sequence[str], is_land: Flags
) -> Iterator[Line]:
    lands = decisions.hands[:, is_land].sum(axis=1)
    rules = {
        int(held): _rule(decisions, lands == held, cards, is_land) for held in np.unique(lands)
    }
    for rule, run in groupby(rules, rules.__getitem__):
        chances = decisions.chances * np.isin(lands, counts := list(run))
        kept = chances[decisions.keep].sum() / chances.sum()
        yield Line(mulligans, counts, chances.sum(), round(kept, 12), rule)


def spelled(counts: Sequence[int], cards: Sequence[str]) -> str:
    return ", ".join(f"{held} {card}" for held, card in zip(counts, cards, strict=True) if held)


def _rule(decisions: Decisions, among: Flags, cards: Sequence[str], is_land: Flags) -> str:
    clear = among & decisions.is_clear
    keep, hands, chances = decisions.keep[clear], decisions.hands[clear], decisions.chances[clear]
    if not clear.any():
        return "either"
    if keep.all() or not keep.any():
        rule = "keep" if keep.all() else "mulligan"
    else:
        _, _, rule = min(
            _exceptions("keep only with", hands, keep, chances, cards),
            _exceptions("keep, except with", hands, ~keep, chances, cards),
        )
    bottomed = (decisions.hands - decisions.kept)[kept := among & decisions.keep]
    if bottomed.any() and rule != "mulligan":
        shares = np.bincount(bottomed[:, is_land].sum(axis=1), decisions.chances[kept])
        usual = {"land": int(shares.argmax()), "spell": int(bottomed[0].sum() - shares.argmax())}
        verb = "Bottom" if np.count_nonzero(shares) == 1 else "Mostly bottom"
        rule += f". {verb} {listed([counted(n, kind) for kind, n in usual.items() if n])}"
    return rule


def _exceptions(
    opening: str, hands: Hands, wanted: Flags, chances: Floats, cards: Sequence[str]
) -> tuple[float, int, str]:
    """Conditions that only wanted hands meet: the chance left uncovered, their number, the text.

    Each limits the count of one card or of two, picked greedily by the chance it covers.
    """
    tests = {"": np.ones(len(hands), bool)}
    for card, held in zip(cards, hands.T, strict=True):
        for count in range(held.min(), held.max()):
            tests[f"{count + 1}+ {card}"] = held > count
            tests[f"at most {count} {card}" if count else f"no {card}"] = held <= count
        for fewest, most in combinations_with_replacement(range(held.min() + 1, held.max()), 2):
            span = f"{fewest}-{most}" if fewest < most else f"exactly {most}"
            tests[f"{span} {card}"] = (fewest <= held) & (held <= most)
    names, passes = list(tests), np.array(list(tests.values()), float)
    is_safe = np.triu(passes[:, ~wanted] @ passes[:, ~wanted].T == 0)
    conditions: list[str] = []
    uncovered = wanted.copy()
    while len(conditions) < _MOST_CONDITIONS:
        gains = ((passes * (chances * uncovered)) @ passes.T) * is_safe
        # Of conditions that are as good, the first has one test, since the first test is empty.
        first, second = np.argwhere(gains >= gains.max() * (1 - 1e-9))[0]
        if not gains[first, second]:
            break
        conditions.append(" and ".join(filter(None, [names[first], names[second]])))
        uncovered &= passes[first] * passes[second] == 0
    if uncovered.any():
        share = percent(chances[uncovered].sum() / chances.sum())
        conditions.append(f"{counted(int(uncovered.sum()), 'other hand')} ({share} of these)")
    return chances[uncovered].sum(), len(conditions), f"{opening} {'; or '.join(conditions)}"
