"""Hundreds of keep decisions as a few lines that a player can learn."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ..._report.words import counted, percent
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
    rules = {int(held): _rule(decisions, lands == held, cards) for held in np.unique(lands)}
    for rule, run in groupby(rules, rules.__getitem__):
        chances = decisions.chances * np.isin(lands, counts := list(run))
        kept = chances[decisions.keep].sum() / chances.sum()
        yield Line(mulligans, counts, chances.sum(), round(kept, 12), rule)


def spelled(counts: Sequence[int], cards: Sequence[str]) -> str:
    return ", ".join(f"{held} {card}" for held, card in zip(counts, cards, strict=True) if held)


def _rule(decisions: Decisions, among: Flags, cards: Sequence[str]) -> str:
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
    bottomed = (decisions.hands - decisions.kept)[among & decisions.keep]
    if bottomed.any() and rule != "mulligan":
        choices, chosen = np.unique(bottomed, axis=0, return_inverse=True)
        shares = np.bincount(chosen.ravel(), decisions.chances[among & decisions.keep])
        usual = spelled(choices[shares.argmax()], cards)
        rule += f". Bottom {usual} in {percent(shares.max() / shares.sum(), 0)} of these"
    return rule


def _exceptions(
    opening: str, hands: Hands, wanted: Flags, chances: Floats, cards: Sequence[str]
) -> tuple[float, int, str]:
    """Conditions that only wanted hands meet: the chance left uncovered, their number, the text.

    Each is a bound on the count of one card or of two, picked greedily by the chance it covers.
    """
    tests = {"": np.ones(len(hands), bool)}
    for card, held in zip(cards, hands.T, strict=True):
        for count in range(held.min(), held.max()):
            tests[f"{count + 1}+ {card}"] = held > count
            tests[f"at most {count} {card}" if count else f"no {card}"] = held <= count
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
