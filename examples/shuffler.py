"""A shuffler under test. Run it to print deals for ever, one whole deck a line.

mulliganaudit audit --gate --command 'python examples/shuffler.py'
mulliganaudit audit --gate --command 'python examples/shuffler.py --broken'
"""

import random
import sys


def shuffle(cards, broken=False):
    """Fisher-Yates. Broken, it is off by one: a card may not swap with itself."""
    for place in range(len(cards) - 1, 0, -1):
        partner = random.randrange(place if broken else place + 1)
        cards[place], cards[partner] = cards[partner], cards[place]


if __name__ == "__main__":
    while True:  # the audit stops this program once it has seen enough
        deck = list(range(60))  # every deal starts from the same order
        shuffle(deck, broken="--broken" in sys.argv)
        print(*deck)
