"""The result of ``odds``."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ..._report.document import Block, Bullets, Document, Heading
from ..._report.result import Result


@dataclass(frozen=True)
class Answer:
    """The answer to one kind of question, in each of a result's views."""

    keys: dict[str, Any]
    records: list[dict[str, Any]]
    blocks: Sequence[Block]
    assumptions: Sequence[str] = field(default=())


@dataclass(frozen=True, repr=False)
class Odds(Result):
    """probability: of holding the wanted cards; or, when keeping by lands, of ending with a hand
    that the policy would keep.
    """

    probability: float
    _answers: Sequence[Answer]
    _assumptions: Sequence[str]

    def _keys(self) -> dict[str, Any]:
        return {key: value for answer in self._answers for key, value in answer.keys.items()}

    def _records(self) -> list[dict[str, Any]]:
        return self._answers[-1].records

    def _document(self) -> Document:
        blocks = [block for answer in self._answers for block in answer.blocks]
        assumptions = [text for answer in self._answers for text in answer.assumptions]
        ending = Heading("Assumptions"), Bullets([*assumptions, *self._assumptions])
        return Document("Exact odds", [*blocks, *ending])
