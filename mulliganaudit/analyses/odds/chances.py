"""The exact chances that ``odds`` gives. Each class has JSON ``keys`` and a frame's ``records``."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from math import comb
from typing import Any, Self

import numpy as np

from ...errors import InputError, whole_number
from ...limits import MAX_COUNT
from ...models.mulligans.families import Mulligan
from ...models.mulligans.finding.chance import chance_to_find, has_quick_best
from ...models.mulligans.finding.seeker import Search
from ...models.mulligans.guarantees import guaranteed_law
from ...models.mulligans.hypergeometric import hits_law, joint_law
from ...models.mulligans.keeping import LandPolicy
from ...models.mulligans.redraw import kept_hand_law
from ...models.mulligans.rules import RedrawRule, Rule
from .question import LANDS, AskedDeck, Want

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
        self.sweep = _sweep_rows(
            [(size, find(replace(search, deck_size=size))[0]) for size in sizes]
        )
        self.records = self.sweep or self.by_limit
        self.keys: dict[str, Any] = {
            "probability": self.probability,
            "policy": "best" if search.best else "pieces",
        }
        self.keys |= {"by_limit": self.by_limit, "sweep": self.sweep}


def _sweep_rows(chances: list[tuple[int, float]]) -> list[dict[str, Any]]:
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


class SeenOdds:
    """Of the wanted cards among the top ``seen`` of one shuffle. ``law`` is of a single want."""

    def __init__(
        self, deck_size: int, wants: Sequence[Want], seen: int, sizes: Sequence[int]
    ) -> None:
        self.deck_size, self.wants, self.seen = deck_size, wants, seen
        self.probability = _chance_among(deck_size, wants, seen)
        self.law = hits_law(deck_size, wants[0].copies, seen) if len(wants) == 1 else {}
        self.sweep = _sweep_rows([(size, _chance_among(size, wants, seen)) for size in sizes])
        row = {"probability": self.probability, "seen": seen}
        self.records: list[dict[str, Any]] = self.sweep or [row]
        self.keys: dict[str, Any] = row | {"sweep": self.sweep}


def _chance_among(deck_size: int, wants: Sequence[Want], seen: int) -> float:
    """The multivariate hypergeometric law, in whole numbers so that no tail loses digits."""
    others = deck_size - sum(want.copies for want in wants)
    if others < 0:
        raise InputError(f"{deck_size - others} wanted cards do not fit in a deck of {deck_size}.")
    if seen > deck_size:
        raise InputError(f"A deck of {deck_size} cannot supply {seen} cards. Look at fewer.")
    ways = [1] + [0] * seen  # by the number of wanted cards seen
    for want in wants:
        choices = {held: comb(want.copies, held) for held in want.allowed}
        ways = [
            sum(ways[total - held] * each for held, each in choices.items() if held <= total)
            for total in range(seen + 1)
        ]
    deals = sum(each * comb(others, seen - total) for total, each in enumerate(ways))
    return float(Fraction(deals, comb(deck_size, seen)))


@dataclass(frozen=True)
class Repetition:
    """At least ``times`` of ``games`` games, each shuffled afresh."""

    games: int
    times: int

    @classmethod
    def of(cls, games: int | None, times: int | None) -> Self | None:
        if games is None:
            if times is not None:
                raise InputError("--times needs --games N: all the games played, good and bad.")
            return None
        games = whole_number("--games", games, 1, MAX_COUNT)
        times = 1 if times is None else times
        return cls(games, whole_number(f"With --games {games}, --times", times, 1, games))

    def chance(self, per_game: float) -> float:
        """The binomial's upper tail, taken directly: one minus the lower would round to 0."""
        from scipy.special import betainc

        return float(betainc(self.times, self.games - self.times + 1, min(per_game, 1.0)))


def guaranteed_chance(rule: Rule, asked: AskedDeck, wants: Sequence[Want], seen: int) -> float:
    """Given how many of the cards seen are marked, those and the others are each a fair sample."""
    size = asked.size(rule.hand)
    if not rule.hand <= seen <= size:
        raise InputError(f"Under {rule.name}, look at {rule.hand} to {size} cards, not {seen}.")
    marked = asked.lands()
    inside = [_marked_copies(rule, want, marked, asked) for want in wants]
    outside = [want.copies - own for want, own in zip(wants, inside, strict=True)]
    rest = marked.copies - sum(inside), size - marked.copies - sum(outside)
    if min(rest) < 0:
        raise InputError(f"The wanted cards overlap the {rule.marked}. Name each card once.")

    by_marked = np.zeros(seen + 1)
    for held, chance in guaranteed_law(rule.guarantee, size, marked.copies, rule.hand).items():
        drawn = hits_law(size - rule.hand, marked.copies - held, seen - rule.hand)
        for more, share in drawn.items():
            by_marked[held + more] += chance * share
    for hits, chance in hits_law(size, marked.copies, seen).items():
        by_marked[hits] /= chance
    deals, ways = joint_law([*inside, rest[0], *outside, rest[1]], seen)
    own, others = np.split(deals, 2, axis=1)
    found = [np.isin(own[:, at] + others[:, at], want.allowed) for at, want in enumerate(wants)]
    chances = (ways / comb(size, seen)).astype(float) * by_marked[own.sum(axis=1)]
    return min(float(chances[np.all(found, axis=0)].sum()), 1.0)


def check_named(rule: Rule, asked: AskedDeck) -> None:
    if not (asked.tells_lands or (asked.decklist and asked.decklist.lands)):
        raise _unnamed(rule)


def _marked_copies(rule: Rule, want: Want, marked: Want, asked: AskedDeck) -> int:
    if want.label == LANDS:
        return want.copies
    if not (want.names and marked.names and asked.cards):
        raise _unnamed(rule)
    return sum(asked.cards.counts[name] for name in want.names & marked.names)


def _unnamed(rule: Rule) -> InputError:
    return InputError(
        f"Under {rule.name} the chance depends on the deck's {rule.marked}, and on whether the "
        "wanted cards are among them. Give --deck FILE, name them with --lands FILE, and --want "
        "cards by name. To count only them, give --land-count N with --at-least or --exactly."
    )
