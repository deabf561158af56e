"""The best decks so far. A proof or a search fills it in, so an interrupted run has an answer."""

import math
from dataclasses import dataclass, field

from ..models.mulligans.library import Counts

TIE = 1e-9  # values this close are equal: far above rounding error, far below what is printed
PRINTED = 5e-7  # an error that the six decimals of a value do not show


@dataclass
class Ranking:
    """Keeps the best ``places`` decks. ``covered`` counts the decks evaluated or excluded."""

    higher_is_better: bool
    places: int
    covered: int = 0
    best: list[tuple[Counts, float]] = field(default_factory=list)

    @property
    def cutoff(self) -> float:
        """A deck may be excluded only if a bound shows that it is strictly worse than this."""
        worst = -math.inf if self.higher_is_better else math.inf
        last = self.best[-1][1] if len(self.best) == self.places else worst
        return last - TIE if self.higher_is_better else last + TIE

    def emptied(self) -> "Ranking":
        return Ranking(self.higher_is_better, self.places)

    def offer(self, deck: Counts, value: float) -> None:
        """Enter a deck, or replace its value. Among ties, the deck with fewer names comes first."""
        sign = -1 if self.higher_is_better else 1
        entries = sorted({**dict(self.best), deck: value}.items(), key=lambda e: sign * e[1])
        ranked: list[tuple[Counts, float]] = []
        while entries:
            tied = [entry for entry in entries if abs(entry[1] - entries[0][1]) <= TIE]
            ranked += sorted(tied, key=lambda entry: (-entry[0].count(0), entry[0]))
            entries = entries[len(tied) :]
        self.best = ranked[: self.places]
