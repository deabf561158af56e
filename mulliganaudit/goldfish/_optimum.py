"""The result of ``optimize``."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from .._report.document import (
    BarChart,
    Block,
    Caution,
    Conclusion,
    Document,
    Heading,
    Paragraph,
    Series,
    Table,
)
from .._report.result import Result
from .._report.words import counted
from . import _words
from ._format import Format, Limits
from ._ranking import TIE

_SWAPS_SHOWN = 20


@dataclass(frozen=True)
class Rival:
    """Another deck. If it was simulated as a swap, the error is that of the change in value."""

    deck: Mapping[str, int]
    value: float
    standard_error: float | None  # None if exact


@dataclass(frozen=True, repr=False, kw_only=True)
class Optimum(Result):
    """``certified`` is true only if every legal deck was evaluated or excluded by a valid bound."""

    format: str
    deck: Mapping[str, int]
    value: float
    standard_error: float | None
    error_bound: float
    certified: bool
    decks_covered: int
    legal_decks: int
    runners_up: tuple[Rival, ...]
    swaps: tuple[Rival, ...]
    _format: Format
    _limits: Limits
    _caution: str | None

    @property
    def method(self) -> str:
        return "exact" if self.standard_error is None else "simulated"

    def _cost(self, rival: Rival) -> float:
        """How much worse the rival is."""
        cost = (self.value - rival.value) * (1 if self._format.score.higher_is_better else -1)
        return cost if abs(cost) > TIE else 0.0

    def _exchange(self, swap: Rival) -> tuple[str, str]:
        """The card cut and the card added."""
        cut, *_, added = sorted(self.deck, key=lambda name: swap.deck[name] - self.deck[name])
        return cut, added

    def _keys(self) -> Mapping[str, Any]:
        def keys_of(rival: Rival) -> dict[str, Any]:
            error = rival.standard_error or 0.0
            return {"value": rival.value, "cost": self._cost(rival), "standard_error": error}

        keys = ("format", "deck", "value", "certified", "decks_covered", "legal_decks", "method")
        return {
            **{key: getattr(self, key) for key in keys},
            "standard_error": self.standard_error or 0.0,
            "error_bound": self.error_bound,
            **_words.format_keys(self._format),
            "runners_up": [{"deck": rival.deck, **keys_of(rival)} for rival in self.runners_up],
            "swaps": [
                dict(zip(("cut", "add"), self._exchange(swap), strict=True)) | keys_of(swap)
                for swap in self.swaps
            ],
        }

    def _ranked(self) -> list[Rival]:
        return [Rival(self.deck, self.value, self.standard_error), *self.runners_up]

    def _records(self) -> list[dict[str, Any]]:
        return [
            {**rival.deck, "value": rival.value, "standard_error": rival.standard_error or 0.0}
            for rival in self._ranked()
        ]

    def _document(self) -> Document:
        blocks: list[Block] = [Conclusion(self._conclusion())]
        if self._caution:
            blocks.append(Caution(self._caution))
        blocks.append(_words.decklist(self._format, self.deck))
        if self.runners_up:
            blocks += self._runners_up()
        if self.swaps:
            blocks += self._swaps()
        blocks += [Heading("Rules"), _words.rules(self._format, list(self._user_limits()))]
        return Document(f"The best deck in the format {self.format}", blocks)

    def _conclusion(self) -> str:
        counts = ",".join(map(str, self.deck.values()))
        value = _words.value(self.value, self.standard_error) + _words.bracket(self.error_bound)
        deck = f"{counts}, with a {self._format.score.name} of {value}"
        legal = counted(self.legal_decks, "legal deck")
        if not self.certified:
            return (
                f"The best found is {deck}. It is not proven best: the run covered "
                f"{self.decks_covered:,} of the {legal}."
            )
        is_tied = any(self._cost(rival) == 0 for rival in (*self.runners_up, *self.swaps))
        tie = " Others tie with it." if is_tied else ""
        return f"The best deck is {deck}. That is proven over all {legal}.{tie}"

    def _runners_up(self) -> list[Block]:
        rows = [
            [
                ",".join(map(str, rival.deck.values())),
                _words.value(rival.value, rival.standard_error),
                _words.value(self._cost(rival)),
            ]
            for rival in self._ranked()
        ]
        columns = ["Deck", self._format.score.name.capitalize(), "Worse by"]
        return [
            Heading("The best decks" if self.certified else "The best found"),
            Table(columns, rows),
        ]

    def _swaps(self) -> list[Block]:
        shown = self.swaps[:_SWAPS_SHOWN]
        rows = [
            [*self._exchange(swap), _words.value(self._cost(swap), swap.standard_error)]
            for swap in shown
        ]
        blocks: list[Block] = [
            Heading("What a one-card swap costs"),
            Table(["Cut", "Add", "Worse by"], rows, text_columns=2),
        ]
        if len(shown) < len(self.swaps):
            blocks.append(Paragraph(f"These are the cheapest of {len(self.swaps)}; JSON has all."))
        chart = BarChart(
            title="What a one-card swap costs",
            x_label="Swap",
            y_label=f"Loss in {self._format.score.name}",
            categories=[f"{added} for {cut}" for cut, added, _ in rows],
            bars=[Series("Cost", [self._cost(swap) for swap in shown])],
        )
        return [*blocks, chart]

    def _user_limits(self) -> Iterator[str]:
        limits = self._limits
        for name, fewest, most in zip(self.deck, limits.fewest, limits.most, strict=True):
            if fewest == most:
                yield f"A deck has exactly {most} of {name}."
            elif fewest or most < limits.size:
                yield f"A deck has from {fewest} to {most} of {name}."
