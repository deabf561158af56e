"""Looking for cards under a swap rule."""

from functools import cache

from ..library import Counts, Library, changed, minus
from ..rules import SwapRule
from ..steps import after_replacing, before_replacing
from ..swap import Belief, Piles, Swap
from .seeker import Option, Search, Seeker, after_finding, parts_of

_Returned = tuple[int, ...]


class Swapper(Seeker):
    """Values are joint with the weight of the belief that they start from."""

    def __init__(self, search: Search, rule: SwapRule) -> None:
        super().__init__(search)
        self.rule = rule
        self.swap = Swap(rule, self.kinds, (frozenset(range(self.kinds)),) * search.draws)
        self.replacing = cache(self._replacing)

    def first_options(self, hand: Counts, library: Library) -> list[Option]:
        return self._options(hand, {Piles(library, self.nothing): 1.0}, ())

    def _options(self, hand: Counts, belief: Belief, returned: _Returned) -> list[Option]:
        if not any(self.missing(hand)):
            return [(sum(belief.values()), self.nothing)]
        most = self.search.most - len(returned)
        most = min(most, 1) if self.rule.one_at_a_time else most
        batches = [self.spare(hand, most), *(parts_of(hand, 0, most) if self.search.best else ())]
        return [
            (self._returning(batch, minus(hand, batch), belief, returned), batch)
            for batch in dict.fromkeys(batches)
        ]

    def _returning(self, batch: Counts, hand: Counts, belief: Belief, before: _Returned) -> float:
        self.count_step(len(belief))
        cards = [self._as_returned(card) for card, n in enumerate(batch) for _ in range(n)]
        returned, missing = (*before, *cards), self.missing(hand)
        if not cards:
            return self._finishing(belief, returned, missing)
        belief = self.swap.follow(belief, before_replacing(self.rule, cards))
        if not self.rule.one_at_a_time:
            return sum(
                chance * self.replacing(piles, missing, returned, len(cards))
                for piles, chance in belief.items()
            )
        value = 0.0
        for card, after in self.swap.replacements(belief, self._barred(returned)).items():
            after = self.swap.follow(after, after_replacing(self.rule, cards))
            value += max(self._options(changed(hand, card, 1), after, returned))[0]
        return value

    def _replacing(self, piles: Piles, missing: Counts, returned: _Returned, due: int) -> float:
        """The chance of success with so many replacements still to draw, and no choice left."""
        if not any(missing):
            return 1.0
        if sum(missing) > due + self.search.draws:
            return 0.0
        self.count_step()
        if not due:
            belief = self.swap.follow({piles: 1.0}, after_replacing(self.rule, returned))
            return self._finishing(belief, returned, missing)
        if self.rule.bars == "nothing":  # far fewer states, and nothing tells the cards apart
            settled = self.settled(missing)
            piles = piles._replace(library=piles.library.merged(settled, self.other))
            returned = tuple(sorted(self.other if card in settled else card for card in returned))
        return sum(
            chance * self.replacing(then, after_finding(missing, card), returned, due - 1)
            for card, after in self.swap.replacements({piles: 1.0}, self._barred(returned)).items()
            for then, chance in after.items()
        )

    def _finishing(self, belief: Belief, returned: _Returned, missing: Counts) -> float:
        if sum(missing) > self.search.draws:
            return 0.0
        value = 0.0
        for library, chance in self.swap.finish(belief, returned).items():
            for card in range(self.other + 1):  # nothing is barred once the game begins
                library = library.merged([self._twin(card)], card)
            value += chance * self.by_drawing(library, missing)
        return value

    def _twin(self, card: int) -> int:
        return card + self.other + 1

    def _as_returned(self, card: int) -> int:
        """The other cards count as single copies, so barring one's name bars only itself."""
        alone = self.rule.bars == "copy" or (self.rule.bars == "name" and card == self.other)
        return self._twin(card) if alone else card

    def _barred(self, returned: _Returned) -> frozenset[int]:
        return frozenset(() if self.rule.bars == "nothing" else returned)
