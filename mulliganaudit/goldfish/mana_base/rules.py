"""The rules at the table: who draws on turn 1, and Frank Karsten's policy for London mulligans."""

from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache

from ...models.mulligans.hypergeometric import hits_law
from ...models.mulligans.keeping import LandPolicy

HAND = 7
MOST_BOTTOMED = 3  # any four cards are kept
_KEPT_LANDS, _BEFORE_A_FREE_MULLIGAN, _IDEAL_LANDS = ((2, 5), (2, 4)), (3, 5), 3

Keeps = dict[tuple[int, int], float]


@dataclass(frozen=True)
class TableRules:
    """mulligans: the most that are taken, a free one included."""

    free_mulligans: int
    mulligans: int
    on_the_draw: bool

    @property
    def policy(self) -> LandPolicy:
        ranges = (_BEFORE_A_FREE_MULLIGAN,) * self.free_mulligans + _KEPT_LANDS
        return LandPolicy(ranges, _IDEAL_LANDS)

    def cards_kept(self, mulligans: int) -> int:
        return HAND - max(mulligans - self.free_mulligans, 0)

    def draws(self, turn: int) -> int:
        return turn - 1 + self.on_the_draw


@lru_cache(maxsize=64)
def keeps(rules: TableRules, size: int, lands: int) -> Keeps:
    """By lands dealt and lands left after bottoming: the chance to reach a deal that keeps so.

    Times the chance to be dealt a hand, that is the chance to start the game with it.
    """
    found: Keeps = defaultdict(float)
    reached, policy = 1.0, rules.policy
    for taken in range(rules.mulligans + 1):
        cards, rejected = rules.cards_kept(taken), 0.0
        for dealt, chance in hits_law(size, lands, HAND).items():
            kept = policy.lands_kept(dealt, HAND, cards)
            if taken == rules.mulligans or policy.keeps(kept, taken):
                found[dealt, kept] += reached
            else:
                rejected += float(chance)
        reached *= rejected
    return dict(found)
