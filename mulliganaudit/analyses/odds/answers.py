"""The odds that a deck builder asks for. Each has JSON ``keys`` and a frame's ``records``."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from math import comb
from typing import Any

import numpy as np

from ...errors import InputError
from ...models.mulligans.families import Mulligan
from ...models.mulligans.finding.chance import chance_to_find, has_quick_best
from ...models.mulligans.finding.seeker import Search
from ...models.mulligans.hypergeometric import joint_law
from ...models.mulligans.keeping import LandPolicy
from ...models.mulligans.redraw import kept_hand_law
from ...models.mulligans.rules import RedrawRule
from .wants import Want

_MOST_JOINT_OUTCOMES = 500_000


class CardOdds:
    """To hold a card or a combination. ``choices`` is None if the best policy was not sought."""

    def __init__(
        self, mulligan: Mulligan, search: Search, wants: Sequence[Want], sizes: Sequence[int]
    ) -> None:
        self.mulligan, self.search, self.wants = mulligan, search, wants
        find, both = cache(chance_to_find), search.best or has_quick_best(search)
        policies = {"pieces": False} | ({"best": True} if both else {})
        self.probability = find(search)[0]
        self.choices = find(replace(search, best=True))[1] if both else None
        self.by_limit: list[dict[str, Any]] = [
            {mulligan.limit: most}
            | {name: find(replace(search, most=most, best=b))[0] for name, b in policies.items()}
            for most in range(search.most + 1)
        ]
        self.sweep = sweep_rows(
            [(size, find(replace(search, deck_size=size))[0]) for size in sizes]
        )
        self.records = self.sweep or self.by_limit
        self.keys: dict[str, Any] = {
            "probability": self.probability,
            "policy": "best" if search.best else "pieces",
        }
        self.keys |= {"by_limit": self.by_limit, "sweep": self.sweep}


def sweep_rows(chances: list[tuple[int, float]]) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = []
    for (size, chance), (smaller, before) in zip(chances, chances[:1] + chances, strict=False):
        cost = (before - chance) / (size - smaller) if size != smaller else None
        rows.append({"deck_size": size, "probability": chance, "cost_per_card": cost})
    return rows


class JointOdds:
    """Of the wanted cards' copies among those seen with no mulligan, the likeliest first."""

    def __init__(self, deck_size: int, wants: Sequence[Want], seen: int) -> None:
        self.seen, self.labels = seen, [want.label for want in wants]
        copies = [want.copies for want in wants]
        hands, ways = joint_law((*copies, deck_size - sum(copies)), seen)
        if len(ways) > _MOST_JOINT_OUTCOMES:
            raise InputError(
                f"The joint law has {len(ways):,} outcomes. Name fewer cards or turns."
            )
        chances = (ways / comb(deck_size, seen)).astype(float)
        order = np.argsort(-chances, kind="stable")
        self.outcomes = list(zip(hands[order, :-1].tolist(), chances[order].tolist(), strict=True))
        self.keys = {"joint": [{"copies": held, "probability": p} for held, p in self.outcomes]}
        self.records = [
            dict(zip(self.labels, held, strict=True), probability=p) for held, p in self.outcomes
        ]


class LandOdds:
    """Of the hand that a Magic player ends up keeping. ``law`` is [cards][lands]."""

    def __init__(
        self, rule: RedrawRule, deck_size: int, land_count: int, policy: LandPolicy, most: int
    ) -> None:
        self.hand, self.deck_size, self.land_count = rule.hand, deck_size, land_count
        kept = kept_hand_law(rule, deck_size, land_count, policy, most).items()
        self.probability = sum(p for (taken, lands), p in kept if policy.keeps(lands, taken))
        self.law: dict[int, list[float]] = defaultdict(lambda: [0.0] * (rule.hand + 1))
        for (taken, lands), chance in kept:
            self.law[rule.cards_kept(taken)][lands] += chance
        self.mean_cards = sum(cards * sum(chances) for cards, chances in self.law.items())
        self.mean_lands = sum(lands * chance for (_, lands), chance in kept)
        self.records = [
            {"cards": cards, "lands": lands, "probability": chance}
            for cards, chances in self.law.items()
            for lands, chance in enumerate(chances[: cards + 1])
        ]
        self.keys: dict[str, Any] = {"probability": self.probability, "kept_hand": self.records}
        self.keys |= {"mean_cards": self.mean_cards, "mean_lands": self.mean_lands}
