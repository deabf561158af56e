"""The result of an audit."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from math import log
from typing import Any, Self

from ..._report.document import Document
from ..._report.result import Result
from .study import Study
from .suspects import suspect_of
from .verdict import Judgement, Verdict, judge_study
from .words.report import document


@dataclass(frozen=True, repr=False, eq=False)
class Audit(Result):
    """A verdict on a shuffle.

    games, skipped: the games that were judged, and those that were not, or only in part.
    verdict: "biased", "fair" or "inconclusive".
    log10_evidence: the Bayes factor against a fair shuffle; positive means biased. It is infinite
        where a deal was impossible.
    bound: the largest error in an opening-hand chance that the data still allows; None where the
        data cannot bound it.
    suspect: the likely fault, or "unknown"; None unless the verdict is biased.
    games_needed: about how many more games would show a fair shuffle fair, while inconclusive.
    tests: each test's own log10 Bayes factor.
    groups: the audit of each group, judged at its share of alpha.
    """

    games: int
    skipped: int
    verdict: Verdict
    log10_evidence: float
    bound: float | None
    suspect: str | None
    games_needed: int | None
    tests: Mapping[str, float]
    _judgement: Judgement
    _study: Study
    groups: Mapping[str, "Audit"] = field(default_factory=dict)

    @classmethod
    def _of(cls, study: Study) -> Self:
        overall, judgements = judge_study(study)
        whole = cls._judged(overall, study)
        groups = {
            name: whole if part is overall else cls._judged(part, Study(study.settings))
            for name, part in judgements.items()
        }
        named = {group.suspect for group in groups.values()} - {None}
        # A fault that strikes only some groups is diluted in the pooled games.
        suspect = named.pop() if whole.suspect == "unknown" and len(named) == 1 else whole.suspect
        return replace(whole, groups=groups, suspect=suspect)

    @classmethod
    def _judged(cls, judgement: Judgement, study: Study) -> Self:
        return cls(
            games=judgement.tally.games,
            skipped=study.log.skipped,
            verdict=judgement.verdict,
            log10_evidence=judgement.log_evidence / log(10),
            bound=judgement.bound,
            suspect=suspect_of(judgement, study.settings.seed),
            games_needed=judgement.games_needed(),
            tests={str(found.test): found.log_factor / log(10) for found in judgement.ran},
            _judgement=judgement,
            _study=study,
        )

    def _summary(self) -> dict[str, Any]:
        keys = ("games", "skipped", "verdict", "log10_evidence", "bound", "suspect", "games_needed")
        return {key: getattr(self, key) for key in keys}

    def _keys(self) -> Mapping[str, Any]:
        keys = self._summary() | {"tests": self.tests}
        if self.groups:
            keys["groups"] = {name: group._keys() for name, group in self.groups.items()}
        return keys

    def _records(self) -> list[dict[str, Any]]:
        """A row a group, with its value in each column; or else one row for all the games."""
        rows = [
            {"group": name, **self._study.labels[name], **group._summary()}
            for name, group in self.groups.items()
        ]
        return rows or [self._summary()]

    def _document(self) -> Document:
        return document(self)
