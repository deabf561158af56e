"""Plain shufflers and players, which share no code with the package's models."""

import json
import random
from functools import cmp_to_key

import numpy as np

from mulliganaudit import Deck, Game
from mulliganaudit.analyses.audit.outcome import judged
from mulliganaudit.analyses.audit.settings import Settings
from mulliganaudit.analyses.audit.study import Study
from mulliganaudit.core.arrays import Coded
from mulliganaudit.core.games import Games, Trials
from mulliganaudit.core.marking import MarkedDeck
from mulliganaudit.core.records import Records
from mulliganaudit.readers.options import ReadLog, ReadOptions
from mulliganaudit.readers.reader import read
from mulliganaudit.readers.sources import gather
from tests.audit import clients


def fair(cards, dice):
    dice.shuffle(cards)
    return cards


def sattolo(cards, dice):
    for place in range(len(cards) - 1):
        partner = dice.randrange(place + 1, len(cards))
        cards[place], cards[partner] = cards[partner], cards[place]
    return cards


def sattolo_twice(cards, dice):
    return sattolo(sattolo(cards, dice), dice)


def naive(cards, dice):
    for place in range(len(cards)):
        partner = dice.randrange(len(cards))
        cards[place], cards[partner] = cards[partner], cards[place]
    return cards


def python_sort(cards, dice):
    return sorted(cards, key=cmp_to_key(lambda first, second: dice.random() - 0.5))


def quicksort(cards, dice):
    if len(cards) < 2:
        return cards
    sides = [], []
    for card in cards[1:]:
        dice.choice(sides).append(card)
    return [*quicksort(sides[0], dice), cards[0], *quicksort(sides[1], dice)]


def riffles(cards, dice, times=4):
    for _ in range(times):
        cut = sum(dice.random() < 0.5 for _ in cards)
        upper, lower, cards = cards[:cut], cards[cut:], []
        while upper or lower:
            from_upper = dice.random() * (len(upper) + len(lower)) < len(upper)
            cards.append((upper if from_upper else lower).pop(0))
    return cards


def small_seed(cards, dice):
    return fair(cards, random.Random(dice.randrange(2**12)))


def best_of_two(cards, dice):
    lands = set(cards[: len(cards) * 2 // 5])
    offers = fair(cards[:], dice), fair(cards[:], dice)
    return min(offers, key=lambda order: abs(sum(card in lands for card in order[:7]) - 2.8))


def favourite_card(cards, dice):
    favourite = cards[5]
    fair(cards, dice)
    if dice.random() < 0.2:
        cards.insert(0, cards.pop(cards.index(favourite)))
    return cards


def from_counter(cards, state):
    for place in range(len(cards) - 1, 0, -1):
        state = (state * 1664525 + 1013904223) % 2**32
        partner = state * (place + 1) >> 32
        cards[place], cards[partner] = cards[partner], cards[place]
    return cards


def dealt(shuffler, cards, games, seed=0):
    dice = random.Random(seed)
    return np.array([shuffler(list(cards), dice) for _ in range(games)])


def play(cards, dice, *, shuffler=fair, reshuffle=True, lands=("Forest",)):
    """A London game by a picky player, who concedes when short of lands."""
    library, hands = shuffler(list(cards), dice), []
    while True:
        hands.append(sorted(library[:7]))
        if 2 <= sum(card in lands for card in hands[-1]) <= 4 or len(hands) == 3:
            break
        library = (
            shuffler(list(cards), dice) if reshuffle else library[7:] + fair(library[:7], dice)
        )
    draws = library[7:15]
    if not any(card in lands for card in draws[:3]):
        draws = draws[:3]
    bottomed = hands[-1][: len(hands) - 1]
    return {"deck": list(cards), "hands": hands, "bottomed": bottomed, "draws": draws}


def decklist(size=40, lands=17):
    return ["Forest"] * lands + [f"Spell {card // 2}" for card in range(size - lands)]


def write_records(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def _rows(count, labels):
    return {
        "files": Coded.repeated("test", count),
        "lines": np.arange(count),
        "counts": np.ones(count, int),
        "labels": {name: Coded.of(map(str, values)) for name, values in labels.items()},
    }


def shuffle_rows(orders, cards=None, hand=None):
    deck = Deck(tuple(map(str, range(orders.shape[1]) if cards is None else cards)))
    hand = hand or (7 if len(deck) > 7 else len(deck) // 2)
    records = Records.of_shuffles(MarkedDeck(deck), orders.astype(np.int16), hand)
    return Games(**_rows(len(orders), {}), records=records, whole_decks=True, vouched=True)


def count_rows(hits, in_deck, *, kept_only=False, **labels):
    hands = (Trials.of(60, in_deck, 7, hits),)
    return Games(**_rows(len(hits), labels), counted_hands=hands, kept_only=kept_only)


def game_rows(records):
    games = [Game(**record | {"deck": Deck(record["deck"])}) for record in records]
    return Games.of(games, **_rows(len(games), {}))


def looks(rows, every=10, **settings):
    """The overall judgement and the groups', after each further few rows that are vouched for."""
    study = Study(Settings(vouched=True, **settings))
    for start in range(0, len(rows), every):
        study.add(rows.take(slice(start, start + every)))
        yield judged(study)[0]


def alarmed(rows, **settings):
    """Whether the whole, or any group, was biased at any look."""
    return any(
        part.verdict == "biased"
        for overall, groups in looks(rows, **settings)
        for part in (overall, *groups.values())
    )


def fair_counts(seed, games):
    """Hand counts of decks with 18 and 28 lands, over 50 weeks."""
    dice = np.random.default_rng(seed)
    in_deck = dice.choice([18, 28], games)
    hits = dice.hypergeometric(in_deck, 60 - in_deck, 7)
    return count_rows(hits, in_deck, week=dice.integers(50, size=games))


def fair_games(seed, games):
    dice, decks = random.Random(seed), (decklist(40, 14), decklist(60, 28))
    return game_rows([play(dice.choice(decks), dice) for _ in range(games)])


def habit_alarms(habit, seed, games, every, alpha):
    """Whether fair games were ever biased. The seed picks a deck and how the player plays."""
    dice = random.Random(seed)
    deck = clients.decklist(*dice.choice([(60, 24), (40, 17), (60, 18)]))
    keep, stop = dice.choice(list(clients.KEEPS)), dice.choice(list(clients.STOPS))
    frame = clients.written(habit, clients.play(games, seed, deck=deck, keep=keep, stop=stop))
    said = clients.WHAT_TO_SAY.get(habit, {})
    options = ReadOptions(flags={"kept_only": True} if "kept_only" in said else {}, tallies=True)
    (rows,) = read(gather(frame)[0], options, ReadLog())
    ignore = frozenset([said["ignore"]] if "ignore" in said else [])
    return alarmed(rows, every=every, alpha=alpha, ignore=ignore)
