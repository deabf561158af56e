"""The rules carried out on every order of a small library: the oracle for the exact laws."""

from collections import defaultdict
from fractions import Fraction
from functools import cache
from itertools import permutations

from hypothesis import strategies as st

from mulliganaudit import RedrawRule, SwapRule

swap_rules = st.builds(
    SwapRule,
    name=st.just("any"),
    hand=st.just(3),
    max_return=st.none(),
    one_at_a_time=st.booleans(),
    returned_to=st.sampled_from(["random", "bottom", "shuffle"]),
    put_back=st.sampled_from(["before-draw", "after-draw", "at-end"]),
    bars=st.sampled_from(["name", "copy", "nothing"]),
    skipped=st.sampled_from(["stay", "aside"]),
    final_shuffle=st.sampled_from([False, False, False, True]),
)
redraw_rules = st.builds(
    RedrawRule,
    name=st.just("any"),
    hand=st.integers(2, 3),
    penalty=st.sampled_from(["bottom", "fewer", "none"]),
    free_mulligans=st.integers(0, 1),
    scry=st.just(False),
    rejected_to=st.sampled_from(["cut", "shuffle", "bottom"]),
    bottomed_to=st.sampled_from(["bottom", "shuffle", "top"]),
)


def uniform(outcomes):
    outcomes = list(outcomes)
    return [(outcome, Fraction(1, len(outcomes))) for outcome in outcomes]


def orders(cards):
    return _orders(tuple(sorted(cards)))


@cache
def _orders(cards):
    return uniform(set(permutations(cards)))


def then(law, step):
    after = defaultdict(Fraction)
    for state, chance in dict(law).items():
        for outcome, share in step(state):
            after[outcome] += chance * share
    return after


def put(library, cards, way):
    cards = tuple(cards)
    if way == "shuffle":
        return orders(library + cards)
    if way == "bottom":
        return [(library + order, p) for order, p in orders(cards)]
    if way == "random":
        law = {library: Fraction(1)}
        for card in cards:
            law = then(
                law,
                lambda now, c=card: uniform((*now[:i], c, *now[i:]) for i in range(len(now) + 1)),
            )
        return law.items()
    on_top = {order + library: p for order, p in orders(cards)}
    if way == "top":
        return on_top.items()
    return then(on_top, lambda now: uniform(now[i:] + now[:i] for i in range(len(now)))).items()


def swap(rule, library, returned):
    """The law of (replacements, final library). Cards are letters; a barred copy is upper case."""
    law = {((), order, ()): p for order, p in orders(library)}
    marked = [card.upper() if rule.bars == "copy" else card for card in returned]
    groups = [[card] for card in marked] if rule.one_at_a_time else [marked]
    barred = set()

    def back(law, cards):
        if rule.returned_to == "shuffle":  # merging first saves most of the time
            law = then(law, lambda s: [((s[0], tuple(sorted(s[1])), s[2]), 1)])
        return then(
            law, lambda s: [((s[0], lib, s[2]), p) for lib, p in put(s[1], cards, rule.returned_to)]
        )

    def draw(state):
        drawn, library, aside = state
        for at, card in enumerate(library):
            if card not in barred:
                skipped, rest = library[:at], library[at + 1 :]
                if rule.skipped == "aside":
                    return [(((*drawn, card), rest, aside + skipped), 1)]
                return [(((*drawn, card), skipped + rest, aside), 1)]
        return []

    def finish(state):
        drawn, library, aside = state
        late = aside + (tuple(marked) if rule.put_back == "at-end" else ())
        final = put(library, late, rule.returned_to) if late else [(library, 1)]
        return [((drawn, tuple(card.lower() for card in order)), p) for order, p in final]

    for group in groups:
        barred |= set(group) if rule.bars != "nothing" else set()
        law = back(law, group) if rule.put_back == "before-draw" else law
        for _ in group:
            law = then(law, draw)
        law = back(law, group) if rule.put_back == "after-draw" else law
    law = then(law, finish)
    if rule.final_shuffle:
        law = then(law, lambda s: [((s[0], tuple(sorted(s[1]))), 1)])
        law = then(law, lambda s: [((s[0], order), p) for order, p in orders(s[1])])
    return law


def redraw(rule, deck, mulligans):
    """The law of (hands, library), when the player takes so many mulligans whatever they see."""

    def deal(hands, library):
        size = rule.cards_dealt(len(hands))
        return (*hands, tuple(sorted(library[:size]))), library[size:]

    law = then(orders(deck), lambda order: [(deal((), order), 1)])
    for _ in range(mulligans):
        law = then(
            law,
            lambda s: [(deal(s[0], lib), p) for lib, p in put(s[1], s[0][-1], rule.rejected_to)],
        )
    return law
