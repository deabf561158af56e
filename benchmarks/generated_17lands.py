"""Generated files in the layouts of 17lands game data, for the benchmark and the tests."""

import csv
import gzip
import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

BASICS = ("Forest", "Island", "Mountain", "Plains", "Swamp")
CAMPUS = "Campus, Generated"  # a land that is not basic, and a name that needs quotes
_BATCH = 1_000


@dataclass(frozen=True)
class Generated:
    """Forty-card decks with 16 basics and one other land, in one of the two layouts.

    old_layout: columns grouped by kind, counts like ``1.0`` and an unnamed index.
    keeps: whether each first hand is kept, from its lands. A second hand always is.
    smoothed: the first hand is that one of two which is nearer to three lands.
    """

    games: int
    spells: int = 30
    old_layout: bool = False
    keeps: Callable[[np.ndarray], np.ndarray] = lambda lands: (lands >= 2) & (lands <= 5)
    smoothed: bool = False
    event: str = "TradDraft"
    seed: int = 0

    @property
    def cards(self) -> list[str]:
        return [*BASICS, CAMPUS, *(f"Spell {number}" for number in range(self.spells))]

    def write(self, path: Path) -> Path:
        with gzip.open(path, "wb", 1) if path.suffix == ".gz" else path.open("wb") as file:
            for text in self.text():
                file.write(text)
        return path

    def text(self) -> Iterator[bytes]:
        """The header, and then runs of rows."""
        kinds = ["opening_hand_", "drawn_", "tutored_", "deck_", "sideboard_"]
        facts = ["draft_id", "expansion", "event_type", "draft_time", "num_mulligans", "won"]
        if self.old_layout:
            kinds.remove("tutored_")
            names = ["", *facts, *(kind + card for kind in kinds for card in self.cards)]
        else:
            names = [*facts, *(kind + card for card in self.cards for kind in kinds)]
        header = io.StringIO()
        csv.writer(header, lineterminator="\n").writerow(names)
        yield header.getvalue().encode()
        rng = np.random.default_rng(self.seed)
        for start in range(0, self.games, _BATCH):
            size = min(_BATCH, self.games - start)
            mulligans, counts = self._play(rng, size)
            blank = np.zeros_like(counts["deck_"])
            cells = np.stack([counts.get(k, blank) for k in kinds], 1 if self.old_layout else 2)
            yield b"".join(self._rows(start, mulligans, cells.reshape(size, -1), rng))

    def _play(self, rng: np.random.Generator, size: int) -> tuple[np.ndarray, dict]:
        colour = rng.integers(len(BASICS), size=(size, 1))
        basics = (colour + np.repeat([0, 1], 8)) % len(BASICS)
        spells = rng.integers(self.spells, size=(size, 1)) + np.arange(23) // 2
        spells = len(BASICS) + 1 + spells % self.spells
        decks = np.hstack([basics, np.full((size, 1), len(BASICS)), spells])
        first, rival, second = (rng.permuted(decks, axis=1) for _ in range(3))
        if self.smoothed:
            better = abs(_lands(rival) - 3) < abs(_lands(first) - 3)
            first[better] = rival[better]
        mulligans = ~self.keeps(_lands(first))
        dealt = np.where(mulligans[:, None], second, first)
        hands = self._copies(dealt[:, :7])
        hands[mulligans, dealt[mulligans, 0]] -= 1  # the card put on the bottom
        drawn = self._copies(dealt[:, 7:15])
        return mulligans, {"opening_hand_": hands, "drawn_": drawn, "deck_": self._copies(decks)}

    def _copies(self, cards: np.ndarray) -> np.ndarray:
        copies = np.zeros((len(cards), len(self.cards)), np.uint8)
        for column in cards.T:
            copies[np.arange(len(cards)), column] += 1
        return copies

    def _rows(
        self, start: int, mulligans: np.ndarray, cells: np.ndarray, rng: np.random.Generator
    ) -> Iterator[bytes]:
        pattern = b",0.0" if self.old_layout else b",0"
        text = np.tile(np.frombuffer(pattern, np.uint8), cells.shape)
        text[:, 1 :: len(pattern)] += cells  # no count has two digits
        for row, taken in enumerate(mulligans.tolist()):
            game = start + row
            index, count = (f"{game},", float(taken)) if self.old_layout else ("", int(taken))
            time = f"2024-08-{game % 28 + 1:02} 12:00:00"
            facts = f"{index}{rng.bytes(16).hex()},GEN,{self.event},{time},{count},{game % 2 == 0}"
            yield facts.encode() + text[row].tobytes() + b"\n"


def _lands(decks: np.ndarray) -> np.ndarray:
    return (decks[:, :7] <= len(BASICS)).sum(axis=1)
