"""Exact values of one deck by walking through every draw, with the plain baseline's play."""

from functools import cache
from itertools import combinations, combinations_with_replacement
from math import comb, prod

from benchmarks import plain_curve as plain

CARDS = plain.COMMANDER_CARDS


class Oracle:
    def __init__(self, cards, counts, rules):
        self.deck = tuple(dict(zip(cards, counts, strict=True)).get(card, 0) for card in CARDS)
        self.rules = rules
        self.seats = (False, True) if rules.on_the_draw is None else (rules.on_the_draw,)
        self._rest = cache(self._rest)

    def value(self, optimal=False):
        return sum(self.deal_value(0, seat, optimal) for seat in self.seats) / len(self.seats)

    def deal_value(self, mulligans, seat, optimal):
        is_last = mulligans == self.rules.free_mulligans + 3
        fresh = 0 if is_last else self.deal_value(mulligans + 1, seat, optimal)
        total = 0
        for dealt in combinations_with_replacement(CARDS, 7):
            ways = prod(map(comb, self.deck, _counts(dealt)))
            if ways and optimal:
                total += ways * max(self.best_keep(dealt, mulligans, seat), fresh)
            elif ways:
                kept = plain.kept_hand(dealt, mulligans, self.rules)
                total += ways * (self._keep(dealt, kept.values(), seat) if kept else fresh)
        return total / comb(sum(self.deck), 7)

    def best_keep(self, dealt, mulligans, seat):
        size = 7 - max(0, mulligans - self.rules.free_mulligans)
        return max(
            self._keep(dealt, _counts(kept), seat) for kept in set(combinations(dealt, size))
        )

    def _keep(self, dealt, kept, seat):
        hand = tuple(
            n + (card == self.rules.commander) for card, n in zip(CARDS, kept, strict=True)
        )
        library = tuple(a - b for a, b in zip(self.deck, _counts(dealt), strict=True))
        return self._rest(hand, 0, library, 1) if seat else self._turn(hand, 0, library, 1)

    def _rest(self, hand, sources, library, turn):
        """What is still to be scored, from just before a turn's draw."""
        if turn > self.rules.turns:
            return 0
        return sum(
            copies * self._turn(_with(hand, card, 1), sources, _with(library, card, -1), turn)
            for card, copies in enumerate(library)
            if copies
        ) / sum(library)

    def _turn(self, hand, sources, library, turn):
        held = dict(zip(CARDS, hand, strict=True))
        sources, drops = plain.take_turn(held, sources, turn, self.rules)
        worth = sum(self.rules.six_drop_worth if cost == 6 else cost for cost in drops)
        later = self._rest(tuple(held.values()), sources, library, turn + 1)
        return worth * (self.rules.turns + 1 - turn) + later


def _counts(cards):
    return tuple(map(cards.count, CARDS))


def _with(counts, card, change):
    return (*counts[:card], counts[card] + change, *counts[card + 1 :])
