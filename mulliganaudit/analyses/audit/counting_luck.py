"""What is counted for a player's luck, beside what the tests count."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np

from ...core.arrays import Floats, Integers, Mask
from ...core.marking import Marks
from ...core.records import NO_CARD, Records, each_card, size_of
from ...core.tally import Tally
from .views import View

TURNS = (3, 4, 5)  # whose land drops are followed

_MOST_IN_A_ROW = 20_000  # games; a longer study is no one's run of luck


class Held(NamedTuple):
    """A hand as it stands in its row. Of its deck, ``untyped`` more cards may be lands."""

    deck_size: int
    in_deck: int
    size: int
    hits: int
    untyped: int
    fate: int
    kept_only: int


class Lands(NamedTuple):
    """With hindsight, for each game: its lands [game, name], and the cards that may be more."""

    known: Mask
    chosen: Mask
    untyped: Integers

    @classmethod
    def of(cls, records: Records, marks: Marks) -> Self:
        known, chosen = marks.has_lands[records.deck], marks.likely_lands[records.deck]
        untyped = np.zeros(len(records), np.int64)
        learned = [row for row, g in enumerate(records.games) if g.lands_learned or g.untyped]
        for row in learned:
            game, names = records.games[row], records.decks[records.deck[row]][0].counts
            known[row], chosen[row, : len(names)] = True, [n in (game.lands or ()) for n in names]
            untyped[row] = sum(names.get(name, 0) for name in game.untyped)
        return cls(known, chosen, untyped)


@dataclass
class InARow:
    """Successive games, as each one's group and the place of what it showed in ``seen``."""

    batches: list[tuple[Integers, list[Any], Integers]] = field(default_factory=list)
    games: int = 0
    whole: bool = True

    def add(self, seen: list[Any], cell: Integers, group: Integers, ordered: bool) -> None:
        self.games += len(cell)
        self.whole &= ordered and self.games <= _MOST_IN_A_ROW
        self.batches = [*self.batches, (group, seen, cell)] if self.whole else []

    def merge(self, other: Self, rows: Integers) -> None:
        self.whole &= other.whole
        for group, seen, cell in other.batches:
            self.add(seen, cell, rows[group], True)

    def of_group(self, row: int) -> "InARow":
        own = InARow(whole=self.whole)
        for group, seen, cell in self.batches:
            own.add(seen, cell[group == row], 0 * group[group == row], True)
        return own

    @property
    def shown(self) -> list[Any]:
        every = self.batches if self.whole else []
        return [seen[place] for _, seen, cell in every for place in cell.tolist()]


def held_in(records: Records, marks: Marks) -> tuple[Mask, list[Any]]:
    """The games whose lands are known, and for all games the first fields of ``Held``."""
    lands, hands = Lands.of(records, marks), records.hand(0)
    in_deck, hits = (records.copies * lands.chosen).sum(axis=1), each_card(lands.chosen, hands)
    return lands.known, [
        records.deck_size,
        in_deck,
        size_of(hands),
        hits.sum(axis=1),
        lands.untyped,
    ]


def count_drawn(
    tallies: tuple[Tally, Tally],
    records: Records,
    marks: Marks,
    in_library: Integers,
    games: Integers,
    group: Integers,
) -> None:
    """Into the tallies of draws that are in order, and of those that are sorted.

    Each sum is the games, the draws, their lands, those expected, the excess over the fewest and
    over the most lands that the deck may have, and the sum of the squared stakes on the draws.
    """
    lands = Lands.of(records, marks)
    library, left = in_library.sum(axis=1), (in_library * lands.chosen).sum(axis=1)
    cards = np.maximum(library[:, None] - np.arange(records.draws.shape[1]), 0)
    drawn = (records.draws != NO_CARD) & (cards > 0)
    is_land = each_card(lands.chosen, records.draws) & drawn
    draws, hits, weight = drawn.sum(axis=1), is_land.sum(axis=1), (games * lands.known)[:, None]

    each = drawn / np.maximum(cards, 1)
    expected = (each * (left[:, None] - is_land.cumsum(axis=1) + is_land)).sum(axis=1)
    excess = hits - expected, hits - expected - lands.untyped * each.sum(axis=1)
    sums = np.column_stack([draws > 0, draws, hits, expected, *excess, draws])
    tallies[0].add_sums(View.LANDS_DRAWN, sums * weight, group)
    kept = records.held(records.hand(records.hands - 1)) + records.held(records.replacements)
    kept = kept - records.held(records.returned) - records.held(records.bottomed)
    held = (kept * lands.chosen).sum(axis=1)
    drops = [_missed(turn, held, left, library, is_land, draws, lands.untyped) for turn in TURNS]
    tallies[0].add_sums(View.LAND_DROPS, np.stack(drops, axis=1) * weight[..., None], group)

    # In any order, the excess over the cards that are left is a martingale (Serfling 1974).
    share, stake = draws / np.maximum(library, 1), library / np.maximum(library - draws, 1)
    excess = (hits - left * share) * stake, (hits - (left + lands.untyped) * share) * stake
    stakes = (drawn * (library[:, None] / np.maximum(cards - 1, 1)) ** 2).sum(axis=1)
    sums = np.column_stack([draws > 0, draws, hits, left * share, *excess, stakes])
    tallies[1].add_sums(View.LANDS_DRAWN, sums * weight, group)


def _missed(
    turn: int,
    held: Integers,
    left: Integers,
    library: Integers,
    is_land: Mask,
    draws: Integers,
    untyped: Integers,
) -> Floats:
    """[game, sum]: whether the drop on the play was open, and the chances of missing it.

    Those are given the hand and given all that was seen, with the fewest and with the most lands.
    """
    seen, hits = np.minimum(draws, turn - 1), is_land[:, : turn - 1].sum(axis=1)
    is_open = (held < turn) & (held > 0) & (library >= turn)
    chances: list[Floats] = []
    for lands in (left, left + untyped)[: 1 + untyped.any()]:
        chances.append(_fewer(turn - held, lands, library, turn - 1 + 0 * seen))
        chances.append(_fewer(turn - held - hits, lands - hits, library - seen, turn - 1 - seen))
    return np.column_stack([is_open, *(chances * 2)[:4]]) * is_open[:, None]


def _fewer(needed: Integers, lands: Integers, library: Integers, draws: Integers) -> Floats:
    """The chance of fewer lands than are needed in so many draws."""
    found = np.arange(draws.max(initial=0) + 1)[:, None]
    law = 1.0 * (found == 0 * needed)
    for draw in range(len(found) - 1):
        hit = law * (draw < draws) * np.maximum(lands - found, 0) / np.maximum(library - draw, 1)
        law += np.roll(hit, 1, axis=0) - hit
    return (law * (found < needed)).sum(axis=0)
