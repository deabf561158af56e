"""Other ways in which the same first hands may have come about, and how well each fits."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace
from math import inf

import numpy as np

from ...core.arrays import Floats, Integers, padded
from ...core.deck import Deck
from ...core.games import Games
from ...core.marking import MarkedDeck, MarkedDecks
from ...core.records import NO_CARD, Records
from ...errors import InputError
from ...evidence.dirichlet import log_gamma
from .bets.marking import Deal, fair_logs

Hands = Mapping[tuple[Deal, int], int]  # the games by their deal and their hits
_WORTH_A_CARD = 2.0  # in log likelihood, before a decklist is taken to have changed by one
_MOST_CHANGED = 0.25  # of a decklist
_MOST_DECKS = 20


def log_likelihood(hands: Hands, change: Callable[..., Deal] = lambda deal: deal) -> float:
    total = 0.0
    for (deal, hits), games in hands.items():
        cards, marked, dealt, _ = deal = change(deal)
        if not (0 <= marked <= cards and hits <= dealt <= cards):
            return -inf
        try:
            total += games * fair_logs(deal)[hits]
        except InputError:  # the deck cannot keep the guarantee
            return -inf
    return total


def shifted(games: Games, marked: int, dealt: int) -> Games:
    """The same counts from decks with so many more marked cards, in hands of so many more."""
    hands = tuple(
        each._replace(marked=each.marked + marked, dealt=each.dealt + dealt * (each.dealt > 0))
        for each in games.counted_hands
    )
    if draws := games.counted_draws:
        draws = draws._replace(cards=draws.cards - dealt, marked=draws.marked + marked)
    return replace(games, counted_hands=hands, counted_draws=draws)


def can_be_dealt(games: Games) -> bool:
    return not any(
        np.any((dealt > 0) & ((hits > np.minimum(marked, dealt)) | (dealt - hits > cards - marked)))
        for cards, marked, dealt, hits in filter(None, (*games.counted_hands, games.counted_draws))
    )


def best_keep_policy(hands: Hands) -> tuple[float, int]:
    """How much likelier a player's choices make these hands, and the numbers fitted to that end.

    A policy keeps some count near the average most often, and others less often the further off
    they are. Each size of hand has its own, as the smaller ones follow a mulligan.
    """
    from scipy.optimize import isotonic_regression

    seen: dict[int, Floats] = {}
    for (deal, hits), games in hands.items():
        counts = seen.setdefault(deal[2], np.zeros((2, deal[2] + 1)))
        counts[0, hits] += games
        counts[1] += games * np.exp(fair_logs(deal))
    gain, levels = 0.0, 0
    for kept, dealt in seen.values():
        kept, dealt, values = kept[dealt > 0], dealt[dealt > 0], np.flatnonzero(dealt > 0)
        fits = []
        for peak in np.flatnonzero(np.abs(values - values @ dealt / dealt.sum()) < 1.25):
            rising = isotonic_regression((kept / dealt)[: peak + 1], weights=dealt[: peak + 1]).x
            falling = isotonic_regression(
                (kept / dealt)[peak:], weights=dealt[peak:], increasing=False
            ).x
            odds = np.concatenate([rising[:-1], [max(rising[-1], falling[0])], falling[1:]])
            odds *= dealt.sum() / (odds @ dealt)
            fits.append(
                (kept[kept > 0] @ np.log(odds[kept > 0]), len(set(odds.round(9)) - {0}) - 1)
            )
        best, fitted = max(fits, default=(0.0, 0))
        gain, levels = gain + best, levels + fitted
    return gain, levels


def refitted_decks(tables: list[Games]) -> tuple[list[Games], dict[str, int], float]:
    """The games with the decklists that suit them, the copies that changed, and the log gain."""
    shown: dict[MarkedDeck, list[Records]] = defaultdict(list)
    for games in tables:
        if (records := games.records) is not None and not games.whole_decks:
            for deck in np.unique(records.deck[~games.unlisted])[: _MOST_DECKS + 1]:
                shown[records.decks.lists[deck]].append(records.take(records.deck == deck))
    if len(shown) > _MOST_DECKS:
        return tables, {}, 0.0
    lists, changes, gain = {}, dict[str, int](), 0.0
    for listed, parts in shown.items():
        copies, own_gain = _likeliest_copies(listed.deck, parts)
        counts = dict(zip(listed.deck.counts, copies.tolist(), strict=True))
        if changed := {name: n for name, n in counts.items() if n != listed.deck.counts[name]}:
            lists[listed], gain = listed._replace(deck=Deck.from_counts(counts)), gain + own_gain
            changes |= changed
    return [_with_lists(games, lists) for games in tables], changes, gain


def _likeliest_copies(deck: Deck, parts: list[Records]) -> tuple[Integers, float]:
    """Moves one copy at a time from a name that came too seldom to one that came too often."""
    copies, moves = np.array(list(deck.counts.values())), int(_MOST_CHANGED * len(deck))
    options = np.arange(copies.max() + moves + 2)
    logs = np.zeros((len(copies), len(options)))  # [name, copies]
    for records in parts:
        # Only with no mulligan do the draws come from the same shuffle as the first hand.
        plain = (records.hands == 1) & (records.size("returned") == 0)
        held = records.held(records.first_hand) + records.held(records.draws) * plain[:, None]
        needed = np.minimum(
            records.held(records.cards.astype(np.int64)).max(axis=0)[: len(copies)], copies
        )
        for name, column in enumerate(held.T[: len(copies)]):
            games = np.bincount(column)
            left = np.maximum(options[:, None] - np.arange(len(games)), 0)
            logs[name] += (log_gamma(options + 1.0)[:, None] - log_gamma(left + 1.0)) @ games
            logs[name, : needed[name]] = -inf
    names, gain = np.arange(len(copies)), 0.0
    for _ in range(moves):
        now = logs[names, copies]
        fewer = np.where(copies > 0, logs[names, copies - 1], -inf) - now
        gains = fewer[:, None] + (logs[names, copies + 1] - now)
        np.fill_diagonal(gains, -inf)
        if gains.max() < _WORTH_A_CARD:
            break
        loser, winner = np.unravel_index(np.argmax(gains), gains.shape)
        copies[[loser, winner]] += -1, 1
        gain += gains.max()
    return copies, gain


def _with_lists(games: Games, lists: Mapping[MarkedDeck, MarkedDeck]) -> Games:
    if (records := games.records) is None or games.whole_decks:
        return games
    old, new = records.decks.lists, [lists.get(each, each) for each in records.decks.lists]
    numbers = padded(
        [
            [b.deck._numbers.get(name, 0) for name in a.deck.counts]
            for a, b in zip(old, new, strict=True)
        ]
    )
    cards = np.where(
        records.cards == NO_CARD, NO_CARD, numbers[records.deck[:, None], records.cards]
    )
    return replace(
        games, records=replace(records, decks=MarkedDecks(new), cards=cards.astype(np.int16))
    )
