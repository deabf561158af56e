"""The one statistic that stands for each game of a table, whether counted or shown as cards."""

from dataclasses import replace

import numpy as np

from ...core.arrays import Coded, Integers, Mask, distinct
from ...core.deck import Deck
from ...core.game import WATCHED_DRAWS
from ...core.games import Games, Trials
from ...core.marking import MarkedDeck, MarkedDecks
from ...core.records import NO_CARD, Records, Shape, each_card, size_of
from ...core.statistic import HIDDEN, Observation
from ...errors import InputError
from ..catalog import RULES
from .hand_count import hand_counts
from .repeats import Repeats

LAND, SPELL = "Land", "Spell"


def written_down(games: Games) -> Coded[Observation]:
    """Of a table without records. A kept hand beside a mulligan is not the first one dealt."""
    if games.outcomes is not None:
        return games.outcomes
    deck_size, in_deck, hand, hits = games.counted_hands[0]
    if games.kept_only.any():
        hits = np.where(games.kept_only & (games.mulligans > 0), HIDDEN, hits)
    return Coded(*hand_counts(deck_size, in_deck, hand, hits, games.kept_only))


def first_hands(games: Games, usual_hand: int) -> Coded[Observation]:
    """The lands in those of records. Where only the kept hand shows, ``usual_hand`` was dealt."""
    for name in {name.strip().lower() for name in games.rules.values} & set(RULES):
        if RULES[name].guarantee != "none":
            raise InputError(
                f"The first hands of {name} have a guarantee, and this takes them for the top "
                "of a shuffle. Use audit or compare for such games."
            )
    assert games.records is not None and games.first_hands is not None
    deck_size, in_deck, hand, hits = games.first_hands
    if (kept_only := games.kept_only | games.lacks_hands).any():
        usual = np.minimum(usual_hand, deck_size)
        rejected = (games.mulligans > 0) | (games.hands_listed > 1)
        rejected |= (hand != usual) | (games.records.size("bottomed") > 0)
        hand, hits = np.where(kept_only, usual, hand), np.where(kept_only & rejected, HIDDEN, hits)
    return Coded(*hand_counts(deck_size, in_deck, hand, hits, kept_only))


def repeats_in(records: Records) -> Coded[Observation | None]:
    """In the second hand after a redraw, or in the first draws after a swap. None if neither."""
    hand, redrawn = records.first_hand, records.hands > 1
    sent = _either(redrawn, hand, records.returned)
    seen = _either(redrawn, records.hand(1), records.draws[:, :WATCHED_DRAWS])
    in_hand, is_sent = records.held(hand), records.held(sent) > 0
    library = records.copies - in_hand
    copies = each_card(library, sent)
    # Which of the rejected cards a copy belongs to makes no difference to a redraw.
    copies[redrawn] = 0
    copies[redrawn, :1] = (library * is_sent).sum(axis=1, keepdims=True)[redrawn]
    distinct_names = (is_sent & (in_hand > 0)).sum(axis=1) == size_of(sent)  # as in a scenario
    shown = (redrawn | distinct_names) & (size_of(sent) > 0)
    shown &= (size_of(seen) > 0) & (size_of(seen) <= library.sum(axis=1))
    repeats = each_card(is_sent, seen).sum(axis=1)
    setting = records.deck_size, size_of(hand), size_of(sent), size_of(seen)
    columns = np.column_stack([repeats, *setting, copies]) * shown[:, None]
    firsts, codes = distinct(columns.T)
    found = [
        Observation(Repeats(size, held, cards, top, tuple(more[:cards])), outcome) if size else None
        for outcome, size, held, cards, top, *more in columns[firsts].tolist()
    ]
    return Coded(found, codes)


def _either(first: Mask, one: Integers, other: Integers) -> Integers:
    """Each game's cards from one of two parts of the records."""
    cards = np.full((len(first), max(one.shape[1], other.shape[1])), NO_CARD)
    cards[first, : one.shape[1]], cards[~first, : other.shape[1]] = one[first], other[~first]
    return cards


def lands_and_spells(deck_size: int, in_deck: int) -> Deck:
    return Deck((LAND,) * in_deck + (SPELL,) * (deck_size - in_deck))


def with_mulligans_as_cards(games: Games) -> Games:
    """Mulligans are scored on records, so hands counted after one become lands and spells."""
    if len(games.counted_hands) < 2 or games.kept_only.any():
        return games
    first = games.counted_hands[0]
    no_draws = Trials.of(0, 0, np.zeros_like(first.hits), 0)
    parts = [*games.counted_hands, games.counted_draws or no_draws]
    cards = np.full(
        (len(games), np.sum([part.dealt for part in parts], axis=0).max()), NO_CARD, np.int16
    )
    spell, start = first.marked[:, None] > 0, np.zeros((len(games), 1), np.int64)
    for part in parts:
        place = np.arange(cards.shape[1]) - start
        within = (place >= 0) & (place < part.dealt[:, None])
        cards[within] = (spell & (place >= part.hits[:, None]))[within]
        start += part.dealt[:, None]
    rows, deck = distinct([first.cards, first.marked])
    decks = map(lands_and_spells, first.cards[rows].tolist(), first.marked[rows].tolist())
    listed = MarkedDecks([MarkedDeck(each, frozenset([LAND])) for each in decks])
    rows, shape = distinct([part.dealt for part in parts])
    sizes = zip(*(part.dealt[rows].tolist() for part in parts), strict=True)
    shapes = [Shape(tuple(filter(None, hands)), 0, 0, 0, draws) for *hands, draws in sizes]
    records = Records(listed, deck, shapes, shape, cards)
    return replace(games, counted_hands=(), counted_draws=None, records=records)
