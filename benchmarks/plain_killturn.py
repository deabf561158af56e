"""The creatures-and-burn formats in straightforward Python, with ``random.shuffle``.

It shares no code with the package, so the tests use it as an oracle too.
"""

import random
from collections.abc import Callable
from typing import NamedTuple


class Card(NamedTuple):
    name: str
    cost: int = 0
    power: int = 0
    damage: int = 0


LAND = Card("City of Brass")
STRONG = (
    Card("Savannah Lions", 1, power=2),
    Card("Putrid Leech", 2, power=4),
    Card("Geist of Saint Traft", 3, power=6),
    Card("Lightning Bolt", 1, damage=3),
)
WEAK = (
    Card("Mons's Goblin Raiders", 1, power=1),
    Card("Grizzly Bears", 2, power=2),
    Card("Gnarled Mass", 3, power=3),
    Card("Shock", 1, damage=2),
)


def decklist(spells: tuple[Card, ...], counts: tuple[int, ...]) -> list[Card]:
    return [card for card, count in zip((*spells, LAND), counts, strict=True) for _ in range(count)]


def keeps_by_lands(hand: list[Card]) -> bool:
    return len(hand) < 5 or 2 <= hand.count(LAND) <= len(hand) - (2 if len(hand) == 7 else 1)


def play_game(
    library: list[Card], keeps: Callable[[list[Card]], bool] = keeps_by_lands, life: int = 20
) -> int:
    """The kill turn, on the play, with Paris mulligans."""
    for size in range(7, 0, -1):
        random.shuffle(library)
        hand = library[:size]
        if keeps(hand):
            break
    top, lands, power = size, 0, 0
    for turn in range(1, 51):
        if turn > 1:
            hand.append(library[top])
            top += 1
        if LAND in hand:
            hand.remove(LAND)
            lands += 1
        life -= power
        burn = sorted((card for card in hand if card.damage), key=lambda card: -card.damage)
        if life <= sum(card.damage for card in burn[:lands]):  # all burn costs one mana
            return turn
        creatures = sorted((c for c in hand if c.power), key=lambda c: (-c.cost, -c.power))
        two_drops = [card for card in creatures if card.cost == 2]
        if lands == 4 and len(two_drops) >= 2:
            creatures = two_drops
        mana = lands
        for card in creatures + burn:
            if card.cost <= mana:
                hand.remove(card)
                mana -= card.cost
                power += card.power
                life -= card.damage
    return 51
