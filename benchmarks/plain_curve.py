"""The curve formats in plain Python: the speed baseline, and an oracle for the tests.

It shares no code with the package. A drop is named by its cost.
"""

import random
from dataclasses import dataclass

ROCK, LAND, SOL_RING = "Signet", "Land", "Sol Ring"
COMMANDER_CARDS = (1, 2, 3, 4, 5, 6, ROCK, LAND, SOL_RING)
CURVE_CARDS = (1, 2, 3, 4, 5, LAND)


@dataclass(frozen=True)
class Rules:
    """Commander by default. ``on_the_draw`` is None where a coin decides."""

    commander: int | None = 4
    free_mulligans: int = 1
    pairs: bool = True
    on_the_draw: bool | None = True
    turns: int = 7
    rock_cost: int = 2
    six_drop_worth: float = 6.2


CURVE_RULES = Rules(commander=None, free_mulligans=0, pairs=False, on_the_draw=None)


def decklist(cards, counts):
    return [card for card, copies in zip(cards, counts, strict=True) for _ in range(copies)]


def kept_hand(cards, mulligans, rules):
    """The hand after bottoming, or None for a mulligan."""
    hand = dict.fromkeys(COMMANDER_CARDS, 0)
    for card in cards:
        hand[card] += 1
    paid = max(0, mulligans - rules.free_mulligans)
    if paid:
        bottom(hand, paid)
    lands = hand[LAND]
    if paid == 3 or (hand[SOL_RING] and 1 <= lands <= 5):
        return hand
    if paid:
        return hand if 2 <= lands <= 4 else None
    fewest = 3 if mulligans < rules.free_mulligans else 2
    return hand if lands >= fewest and lands + hand[ROCK] <= 5 else None


def bottom(hand, owed):
    while owed and hand[LAND] + hand[SOL_RING] > 3:
        hand[LAND] -= 1
        owed -= 1
    if hand[ROCK] >= 3 or (hand[ROCK] == 2 and hand[LAND] >= 3):
        while owed and hand[ROCK] > 1:
            hand[ROCK] -= 1
            owed -= 1
    for card in (6, 5, 4, 3, 2, 1, ROCK):
        while owed and hand[card]:
            hand[card] -= 1
            owed -= 1


def take_turn(hand, sources, turn, rules):
    """Play a turn after its draw. Returns the mana sources in play, and the drops cast."""
    if hand[LAND]:
        hand[LAND] -= 1
        sources += 1
    mana = mana_at_land_drop = sources
    rock_net = rules.rock_cost - 1
    drops = []

    if mana >= 1 and hand[SOL_RING]:
        hand[SOL_RING] -= 1
        sources += 2
        mana += 1
        if turn == 1:
            if hand[ROCK] and mana >= rules.rock_cost:
                hand[ROCK] -= 1
                sources += 1
            return sources, drops
    if turn == 2:
        rocks = min(hand[ROCK], mana // rules.rock_cost)
        hand[ROCK] -= rocks
        sources += rocks
        mana -= rocks * rock_net
    if turn in (3, 4) and hand[ROCK] and hand.get(mana - rock_net):
        hand[ROCK] -= 1
        sources += 1
        hand[mana - rock_net] -= 1
        drops.append(mana - rock_net)
        mana = 0
    if rules.pairs and 3 <= mana <= 6 and not hand[mana] and hand[2]:
        second = mana - 2
        if hand[second] >= (2 if second == 2 else 1):
            hand[2] -= 1
            hand[second] -= 1
            drops += [2, second]
            mana = 0
    for cost in (6, 5, 4, 3, 2, 1):
        while hand[cost] and mana >= cost:
            hand[cost] -= 1
            drops.append(cost)
            mana -= cost
    if hand[ROCK]:
        rocks = min(hand[ROCK], mana // rules.rock_cost)
        hand[ROCK] -= rocks
        sources += rocks
        mana -= rocks * rock_net
    if hand[ROCK] and mana == rock_net and mana_at_land_drop >= rules.rock_cost and drops:
        hand[ROCK] -= 1
        sources += 1
    return sources, drops


def play_hand(hand, draws, on_the_draw, rules):
    """The compounded mana of a kept hand."""
    hand, draws = dict(hand), iter(draws)
    if rules.commander:
        hand[rules.commander] += 1
    sources = in_play = score = 0
    for turn in range(1, rules.turns + 1):
        if on_the_draw or turn > 1:
            hand[next(draws)] += 1
        sources, drops = take_turn(hand, sources, turn, rules)
        for cost in drops:
            in_play += rules.six_drop_worth if cost == 6 else cost
        score += in_play
    return score


def play_game(library, rules):
    mulligans, hand = 0, None
    while hand is None:
        random.shuffle(library)
        hand = kept_hand(library[:7], mulligans, rules)
        mulligans += 1
    on_the_draw = random.random() < 0.5 if rules.on_the_draw is None else rules.on_the_draw
    return play_hand(hand, library[7:], on_the_draw, rules)
