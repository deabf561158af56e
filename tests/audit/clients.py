"""Generated clients, honest and rigged, and the ways in which people write their games down.

They share no code with the package.
"""

import random
from dataclasses import dataclass

import pandas as pd

LANDS = ("Forest", "Island")


def decklist(size=60, lands=24):
    spells = [f"Spell {card // 4}" for card in range(size - lands)]
    return [*[LANDS[0]] * (lands // 2), *[LANDS[1]] * (lands - lands // 2), *spells]


def lands_in(cards):
    return sum(card in LANDS for card in cards)


# Clients. Each takes the deck, the dice and the first hand of the game before.


def fair(deck, dice, last=None):
    return dice.sample(deck, len(deck))


def smoothed(deck, dice, last=None):
    mean = 7 * lands_in(deck) / len(deck)
    return min((fair(deck, dice) for _ in range(3)), key=lambda o: abs(lands_in(o[:7]) - mean))


def buried(deck, dice, last=None, card="Spell 5", share=0.4):
    """A copy among the next eight cards changes places with a deeper spell."""
    order = fair(deck, dice)
    near = [place for place in range(7, 15) if order[place] == card]
    if near and dice.random() < share:
        deeper = [p for p in range(15, len(deck)) if order[p] not in (card, *LANDS)]
        one, other = dice.choice(near), dice.choice(deeper)
        order[one], order[other] = order[other], order[one]
    return order


def pity(deck, dice, last=None, merit=lands_in):
    offers = [fair(deck, dice), fair(deck, dice)]
    if last is None or lands_in(last) == 3 or dice.random() >= 0.3:
        return offers[0]
    return (max if lands_in(last) <= 2 else min)(offers, key=lambda order: merit(order[:7]))


def pity_by_balance(deck, dice, last=None):
    return pity(deck, dice, last, merit=lambda hand: -abs(lands_in(hand) - 3))


def has_a_triple(order):
    return any(order[:13].count(card) > 2 for card in set(order[:13]) - set(LANDS))


def clumped(deck, dice, last=None):
    """Three of some spell in the first 13 cards, in about four games of five."""
    order = fair(deck, dice)
    if dice.random() < 0.727:
        while not has_a_triple(order):
            order = fair(deck, dice)
    return order


TILT = 1.1


def tilted(deck, dice, last=None):
    """Each card is drawn by weight, and a land weighs more."""
    return sorted(deck, key=lambda card: dice.expovariate(TILT if card in LANDS else 1))


# Players.

KEEPS = {"2 to 4": range(2, 5), "2 to 5": range(2, 6), "only 3": range(3, 4), "any": range(8)}
STOPS = {
    "never": lambda hand, draws: False,
    "short of lands": lambda hand, draws: len(draws) >= 2 and lands_in([*hand, *draws]) < 3,
    "at five lands": lambda hand, draws: lands_in([*hand, *draws]) >= 5,
    "at a flood": lambda hand, draws: lands_in(draws[-3:]) == 3,
}


@dataclass
class Played:
    deck: list
    hands: list
    bottomed: list
    draws: list

    @property
    def mulligans(self):
        return len(self.hands) - 1

    @property
    def kept(self):
        hand = list(self.hands[-1])
        for card in self.bottomed:
            hand.remove(card)
        return hand

    def record(self, **changes):
        shown = {"hands": self.hands, "bottomed": self.bottomed, "draws": self.draws}
        record = {"deck": self.deck, "lands": list(LANDS), "rules": "london", **shown} | changes
        return {key: value for key, value in record.items() if value is not None}

    def row(self, cards, **more):
        setting = {"deck_size": len(self.deck), "in_deck": lands_in(self.deck)}
        return {**setting, "hand": len(cards), "hits": lands_in(cards), **more}


def play(games, seed=0, client=fair, deck=None, keep="2 to 4", stop="never", free=0):
    """London games. The player bottoms whichever kind of card they have too many of."""
    dice, deck, last = random.Random(seed), deck or decklist(), None
    for _ in range(games):
        order = client(deck, dice, last)
        hands = [last := order[:7]]
        while lands_in(hands[-1]) not in KEEPS[keep] and len(hands) < 3:
            order = client(deck, dice, None)
            hands.append(order[:7])
        spare = sorted(hands[-1], key=lambda card: (card in LANDS) != (lands_in(hands[-1]) > 3))
        draws = []
        while len(draws) < 8 and not STOPS[stop](hands[-1], draws):
            draws.append(order[7 + len(draws)])
        yield Played(deck, hands, spare[: max(len(hands) - 1 - free, 0)], draws)


def swapped_as_hands(game):
    """The first hand, and that hand with its spells of high number swapped for the next cards."""
    hand = game.hands[0]
    kept = [card for card in hand if card < "Spell 4"]
    library = game.deck[:]
    for card in hand:
        library.remove(card)
    new = random.Random(str(game)).sample(library, 7 - len(kept))
    return game.record(
        hands=[hand, kept + new][: 1 + bool(new)], bottomed=None, draws=None, rules=None
    )


def sorted_draws(key):
    return lambda game: game.record(draws=sorted(game.draws, key=key))


def copies_together(game):
    return game.record(draws=sorted(game.draws, key=game.draws.index))


HABITS = {
    "beside a mulligan count": lambda g: g.row(g.hands[-1], mulligans=g.mulligans),
    "beside yes or no": lambda g: g.row(g.hands[-1], **{"Mulled?": "yes" if g.mulligans else "no"}),
    "hands of six": lambda g: g.row(g.kept),
    "blank rows": lambda g: g.row(g.hands[0]) | ({"hits": None} if g.mulligans else {}),
    "cards seen": lambda g: g.row(g.hands[0] + (g.draws if not g.mulligans else [])),
    "cards seen of kept hands": lambda g: g.row(g.kept + g.draws, mulligans=g.mulligans),
    "last hand with bottomed": lambda g: g.record(hands=g.hands[-1:]),
    "last hand with a count": lambda g: g.record(
        hands=g.hands[-1:], bottomed=None, mulligans=g.mulligans
    ),
    "last hand without bottomed": lambda g: g.record(hands=[g.kept], bottomed=None, rules=None),
    "all hands without bottomed": lambda g: g.record(
        hands=[*g.hands[:-1], g.kept], bottomed=None, rules=None
    ),
    "swap as two hands": swapped_as_hands,
    "draws by name": sorted_draws(None),
    "draws by cost": sorted_draws(lambda card: sum(card.encode()) * 7 % 5),
    "lands last": sorted_draws(LANDS.__contains__),
    "copies together": copies_together,
}


# The options that say how the games were written down, where their rows do not.
_OF_KEPT_HANDS = [
    "beside a mulligan count",
    "beside yes or no",
    "hands of six",
    "blank rows",
    "cards seen of kept hands",
    "last hand with a count",
    "last hand without bottomed",
]
_OF_SORTED_DRAWS = ["draws by name", "draws by cost", "lands last", "copies together"]
WHAT_TO_SAY = {habit: {"kept_only": True} for habit in _OF_KEPT_HANDS}
WHAT_TO_SAY |= {habit: {"ignore": "draw-order"} for habit in _OF_SORTED_DRAWS}
# With no habit at all, every test has its data.
PLAINLY = {"whole records": Played.record, "first hands": lambda g: g.row(g.hands[0])}


def written(habit, games):
    return pd.DataFrame(map((HABITS | PLAINLY)[habit], games))


def records(games):
    return pd.DataFrame(game.record() for game in games)


def matches(decks, count, seed=0, shuffle=random.Random.shuffle):
    """Each deck with its order, where every match shuffles all the decks from one seed."""
    dice = random.Random(seed)
    for _ in range(count):
        match = dice.random()
        for deck in decks:
            shuffle(random.Random(match), order := list(deck))
            yield deck, order
