"""Looking for cards under a redraw rule."""

from collections import defaultdict
from functools import cache

from ..library import Counts, Library, counted, minus
from ..redraw import Libraries, check_cuts, offers, put_back
from ..rules import RedrawRule
from .seeker import Option, Search, Seeker, parts_of


class Redrawer(Seeker):
    """Values are joint with the weight of the libraries that they start from.

    A hand that is not shuffled back changes the deals after it. So they form a tree, with a node
    for each belief about the library, and not the chain that ``induction`` solves.
    """

    def __init__(self, search: Search, rule: RedrawRule) -> None:
        super().__init__(search)
        check_cuts(rule, search.deck_size, search.most)
        self.rule = rule
        self.next_hand = cache(self._next_hand)

    def first_options(self, hand: Counts, library: Library) -> list[Option]:
        return self._options(hand, {library: 1.0}, 0)

    def _options(self, hand: Counts, libraries: Libraries, mulligans: int) -> list[Option]:
        self.count_step(len(libraries))
        kept = self.rule.cards_kept(mulligans)
        if not any(self.missing(hand)) and sum(self.needed) <= kept:
            return [(sum(libraries.values()), self.nothing)]
        options = []
        if mulligans < self.search.most:
            rejected = put_back(libraries, hand, self.rule.rejected_to)
            weight = sum(rejected.values())
            belief = frozenset((library, chance / weight) for library, chance in rejected.items())
            options.append((weight * self.next_hand(belief, mulligans + 1), hand))
        if self.search.best or not options:
            options.append((self._keeping(hand, libraries, mulligans), self.nothing))
        return options

    def _next_hand(self, belief: frozenset[tuple[Library, float]], mulligans: int) -> float:
        hands = offers(dict(belief), self.rule.cards_dealt(mulligans), self.kinds)
        return sum(max(self._options(hand, left, mulligans))[0] for hand, left in hands.items())

    def _keeping(self, hand: Counts, libraries: Libraries, mulligans: int) -> float:
        owed = sum(hand) - self.rule.cards_kept(mulligans)
        spare = self.spare(hand, owed)
        must_choose = self.search.best or sum(spare) < owed
        values = [0.0]
        for bottomed in parts_of(hand, owed, owed) if must_choose else [spare]:
            missing = self.missing(minus(hand, bottomed))
            if sum(missing) <= self.search.draws:
                paid = put_back(libraries, bottomed, self.rule.bottomed_to)
                play = self._scrying if self.rule.scry and mulligans else self._drawing
                values.append(play(paid, missing))
        return max(values)

    def _drawing(self, libraries: Libraries, missing: Counts) -> float:
        return sum(p * self.by_drawing(library, missing) for library, p in libraries.items())

    def _scrying(self, libraries: Libraries, missing: Counts) -> float:
        under: dict[int, Libraries] = defaultdict(lambda: defaultdict(float))
        for library, chance in libraries.items():
            for card, left, share in library.draws():
                under[card][left] += chance * share
        value = 0.0
        for card, rest in under.items():
            on_top = {left._replace(run=(card,)): chance for left, chance in rest.items()}
            on_bottom = put_back(rest, counted([card], self.kinds), "bottom")
            value += max(self._drawing(on_top, missing), self._drawing(on_bottom, missing))
        return value
