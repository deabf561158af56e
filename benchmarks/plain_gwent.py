"""The plain baseline for mulligans: Gwent M1 in straightforward Python."""

import random


def repeats_in_one_game(deck_size: int, hand_size: int, returned: int, top: int) -> int:
    deck = list(range(deck_size))
    random.shuffle(deck)
    hand, library = deck[:hand_size], deck[hand_size:]
    barred = set()
    for slot in range(returned):
        barred.add(hand[slot])
        library.insert(random.randint(0, len(library)), hand[slot])
        for place, card in enumerate(library):
            if card not in barred:
                hand[slot] = library.pop(place)
                break
    return sum(card in barred for card in library[:top])
