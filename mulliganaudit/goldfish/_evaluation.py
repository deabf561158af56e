"""The result of ``evaluate``."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from .._report.document import Block, Caution, Conclusion, Document, Heading, Paragraph
from .._report.result import Result
from . import _words
from ._format import Details, Format

_CLEAR_CHANGE = 3  # standard errors


@dataclass(frozen=True)
class Fault:
    name: str
    fair_value: float
    change: float
    standard_error: float


@dataclass(frozen=True, repr=False)
class Evaluation(Result):
    """A deck's mean score. ``standard_error`` is 0 and ``games`` None for an exact value.

    An exact value may leave out the rarest games, which make it worse by at most ``error_bound``.
    """

    format: str
    deck: Mapping[str, int]
    value: float
    standard_error: float
    games: int | None
    _format: Format
    _details: Details
    error_bound: float = 0.0
    _advice: Details = Details()  # noqa: RUF009 (frozen)
    _fault: Fault | None = None
    _why_simulated: str | None = None

    @property
    def method(self) -> str:
        return "exact" if self.games is None else "simulated"

    @property
    def change(self) -> float | None:
        """Under a faulty shuffle or mulligan: the value less that under a fair one."""
        return None if self._fault is None else self._fault.change

    def _keys(self) -> Mapping[str, Any]:
        keys = ("format", "deck", "value", "method", "standard_error", "error_bound", "games")
        return {
            **{key: getattr(self, key) for key in keys},
            **_words.format_keys(self._format),
            **({"fault": vars(self._fault)} if self._fault else {}),
            **self._details.keys,
            **self._advice.keys,
        }

    def _records(self) -> list[dict[str, Any]]:
        return list(self._advice.records or self._details.records)

    def _document(self) -> Document:
        value = _words.value(self.value, self.standard_error if self.games else None)
        bracket = _words.bracket(self.error_bound)
        computed = "computed from all but the rarest games" if bracket else "computed exactly"
        how = f"in {self.games:,} simulated games" if self.games else computed
        answer = f"This deck's {self._format.score.name} is {value}{bracket}, {how}."
        blocks: list[Block] = [*self._advice.blocks]
        if self._fault:
            blocks.append(Conclusion(self._cost_of(self._fault)))
        blocks.append(Paragraph(answer) if blocks else Conclusion(answer))
        if self._why_simulated:
            blocks.append(Caution(f"The value is simulated. {self._why_simulated}"))
        blocks.append(_words.decklist(self._format, self.deck))
        if not self._advice.blocks:
            blocks += self._details.blocks
        faulty = [
            "The player decides as if all were fair. Each shuffle starts from the cards in the "
            "order above. The ± is one standard error."
        ]
        blocks += [Heading("Rules"), _words.rules(self._format, faulty if self._fault else [])]
        return Document(f"A deck in the format {self.format}", blocks)

    def _cost_of(self, fault: Fault) -> str:
        score = self._format.score
        change = _words.value(fault.change, fault.standard_error, signed=True)
        if not abs(fault.change) > _CLEAR_CHANGE * fault.standard_error:
            effect = "These games cannot tell that from no change"
        elif (fault.change > 0) == score.higher_is_better:
            effect = "The fault helps this deck"
        else:
            effect = "The fault hurts this deck"
        return (
            f"Under {fault.name}, the {score.name} changes by {change} from its fair value of "
            f"{_words.value(fault.fair_value)}. {effect}."
        )
