"""Everything that the battery needs to know of some games. Tallies pickle, and they merge.

A tally takes rows from one source, in their order. Merging it into another ends that source:
what depends on a source as a whole, such as whether it was sorted, is decided then. So judge a
tally that others were merged into, never one that rows were added to.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Self

from ..._core.rows import Games, HandCounts, Positions, Repeats, Rows, Shuffles
from ..._errors import InputError
from ..._evidence.bounds import Events
from ..._models.shuffles import laws
from ..._reading.options import ReadLog, Skipped
from ..._reading.shuffled_decks import Misdeals
from .finding import Finding, Test, all_of
from .hands import HandTally
from .marked_deck import Layout, layout_of
from .records import RecordTally
from .repeated import Deals, blaming_the_seed
from .repeats import FULL_SHUFFLE, RepeatTally
from .settings import Settings

if TYPE_CHECKING:
    from .whole_decks.shuffles import ShuffleTally

USUAL_HAND = 7
_LISTED_MISDEALS = 20


@dataclass
class Tally:
    games: int = 0
    hands: HandTally = field(default_factory=HandTally)
    shuffles: dict[Layout, "ShuffleTally"] = field(default_factory=dict)
    deals: Deals = field(default_factory=Deals)
    misdeals: list[Skipped] = field(default_factory=list)
    records: RecordTally | None = None
    repeats: RepeatTally | None = None

    def add(self, rows: Rows, settings: Settings, log: ReadLog) -> None:
        self.games += sum(rows.counts.tolist())
        if isinstance(rows, Shuffles):
            self._add_shuffles(rows, settings)
        elif isinstance(rows, HandCounts):
            self.hands.add_counts(rows)
        elif isinstance(rows, Games):
            self.records = self.records or RecordTally()
            self.records.add(rows, settings, log)
        elif isinstance(rows, Repeats | Positions):
            self.repeats = self.repeats or RepeatTally(settings.rule or FULL_SHUFFLE)
            self.repeats.add(rows)
        elif isinstance(rows, Misdeals):
            found = zip(rows.lines.tolist(), rows.problems, strict=True)
            self._add_misdeals(Skipped(rows.file, *misdeal) for misdeal in found)

    def _add_shuffles(self, rows: Shuffles, settings: Settings) -> None:
        from .whole_decks.kernels import fingerprint  # only whole shuffles need Numba

        layout = layout_of(rows.deck, _hand(len(rows.deck), settings), settings.lands)
        if len(layout.names) == 1:
            return
        self._shuffles_of(layout).add(rows.orders)
        self.hands.add_hands(layout, rows.orders[:, : layout.hand], rows.counts)
        chance = 1 / laws.orders(layout.copies.tolist())
        games = Counter({int(layout.fingerprints[0]): len(rows)})
        self.deals.add(fingerprint(rows.orders, layout.fingerprints), chance, games)

    def _shuffles_of(self, layout: Layout) -> "ShuffleTally":
        from .whole_decks.shuffles import ShuffleTally

        return self.shuffles.setdefault(layout, ShuffleTally(layout))

    def _add_misdeals(self, misdeals: Iterable[Skipped]) -> None:
        self.misdeals = [*self.misdeals, *misdeals][:_LISTED_MISDEALS]

    def merge(self, other: "Tally") -> None:
        self.games += other.games
        self.hands.merge(other.hands)
        self.deals.merge(other.deals)
        self._add_misdeals(other.misdeals)
        for layout, shuffles in other.shuffles.items():
            self._shuffles_of(layout).merge(shuffles)
        if other.records:
            self.records = self.records or RecordTally()
            self.records.merge(other.records)
        if other.repeats:
            self.repeats = self.repeats or RepeatTally(other.repeats.rule)
            self.repeats.merge(other.repeats)

    @classmethod
    def merged(cls, tallies: Iterable["Tally"]) -> Self:
        total = cls()
        for tally in tallies:
            total.merge(tally)
        return total

    @property
    def first_hands(self) -> HandTally:
        """Those of game records with all the others."""
        if not self.records:
            return self.hands
        both = HandTally()
        both.merge(self.hands)
        both.merge(self.records.hands)
        return both

    @property
    def ruled_out(self) -> list[Skipped]:
        """Rows that a fair deal cannot produce."""
        parts = [part.ruled_out for part in (self.records, self.repeats) if part]
        return [*self.misdeals, *(row for rows in parts for row in rows)]

    def findings(self) -> list[Finding]:
        """The battery. Which tests are in it depends on the kinds of rows, not on their cards."""
        found = self.first_hands.findings()
        by_test: dict[Test, list[Finding]] = {}
        for shuffles in self.shuffles.values():
            for finding in shuffles.findings():
                by_test.setdefault(finding.test, []).append(finding)
        found += map(all_of, by_test.values())
        if self.shuffles:
            found.append(self.deals.finding("decks"))
        if self.records and (self.records.hands.layouts or self.records.later.draws):
            later = list(self.records.later.findings())
            again = self.records.deals.finding("opening hands")
            found += [blaming_the_seed(again, [*found, *later]), *later]
        if self.repeats and self.repeats.games:
            found.append(self.repeats.finding())
        return found

    def events(self) -> list[Events]:
        """The families of events that the bound covers; none where rejected hands are hidden."""
        hands = self.first_hands
        repeats = [self.repeats.histogram().events] if self.repeats and self.repeats.games else []
        return [] if hands.kept_only else hands.events() + repeats


def _hand(deck_size: int, settings: Settings) -> int:
    if settings.hand is None:
        hand = settings.rule.hand if settings.rule else USUAL_HAND
        return hand if hand < deck_size else max(1, deck_size // 2)
    if settings.hand >= deck_size:
        raise InputError(
            f"A hand of {settings.hand} leaves nothing of a deck of {deck_size}. Lower --hand."
        )
    return settings.hand
