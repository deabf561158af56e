"""Naming the fault behind a biased verdict. Nothing here touches the verdict itself."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ...core.tally import Group
from .artefacts import refuse_artefacts
from .finding import Finding, Test, strongest
from .hands import MARKED_SETS
from .luck.figures import Luck
from .striking import HANDFUL
from .study import Study
from .verdict import Judgement, judge_study
from .views import View

UNKNOWN = "unknown"
LOST_CARD = "lost-or-doubled-card"
BROKEN_GUARANTEE = "broken-guarantee"

_OF_THE_MULLIGAN = (Test.MULLIGAN, Test.REPEATS, Test.LATER_HANDS)  # the most exact first
_NAME_THEIR_OWN = (Test.KEPT_HANDS, Test.CARDS_SEEN, Test.LAST_HAND, Test.SHARED_SEED, Test.PLACES)
# A broken shuffle fails these too, so its known faults are tried first.
_AS_A_LAST_RESORT = (Test.CLUMPED, Test.DRAWS, Test.DRAWN_CARD, Test.NEXT_CARDS, Test.DRAWN_COPIES)


@dataclass(frozen=True)
class Audited:
    """A judgement with its suspect, and the same for each group."""

    judgement: Judgement
    suspect: str | None
    study: Study
    groups: Mapping[Group, "Audited"] = field(default_factory=dict)

    @cached_property
    def luck(self) -> Luck:
        return Luck(self.judgement.seen)

    @property
    def is_of_code(self) -> bool:
        """Whether whoever reads the report can look into the shuffler."""
        seen = self.judgement.battery.seen
        return bool(seen.settings.from_program or seen.shuffles or seen.misdeals)


def audited(study: Study) -> Audited:
    overall, judgements = judge_study(study)
    refuse_artefacts(study, overall, judgements)
    suspects = {g: suspect_of(part, study.settings.seed) for g, part in judgements.items()}
    suspect, named = suspect_of(overall, study.settings.seed), set(suspects.values()) - {None}
    # A fault that strikes only some groups is diluted in the pooled games.
    suspect = named.pop() if suspect == UNKNOWN and len(named) == 1 else suspect
    alone = Study(study.settings)
    parts = {
        group: Audited(part, suspects[group], study if part is overall else alone)
        for group, part in judgements.items()
    }
    return Audited(overall, suspect, study, parts)


def suspect_of(judgement: Judgement, seed: int) -> str | None:
    if judgement.verdict != "biased":
        return None
    seen, findings = judgement.seen, judgement.ran
    if judgement.impossible:
        if seen.misdeals:
            return LOST_CARD
        rows = judgement.count(View.IMPOSSIBLE)
        may_be_typos = rows <= min(HANDFUL, judgement.games / 10) and not seen.settings.from_program
        if may_be_typos:
            return UNKNOWN
        return BROKEN_GUARANTEE if seen.broken else _of_the_mulligan(findings)
    if seen.hands.unshuffled:
        return "partial-shuffle"
    lead = strongest(findings)
    decisive = [found for found in findings if found.log_factor > -np.log(judgement.alpha)]
    if seen.guaranteed and lead.name in (Test.HAND, Test.KEPT_HANDS, Test.LATER_HANDS):
        return UNKNOWN  # another way to keep the guarantee narrows or shifts these counts too
    if lead.name == Test.PLACES and any(found.name == Test.REPEATS for found in decisive):
        return _of_the_mulligan(decisive)
    if lead.name in _OF_THE_MULLIGAN:
        return _of_the_mulligan(decisive or [lead])
    if lead.suspect == "hand-smoothing" or (lead.name == Test.SUCCESSION and len(decisive) < 2):
        return lead.suspect or UNKNOWN
    if lead.name in _NAME_THEIR_OWN:
        return lead.suspect or UNKNOWN
    if any(found.name == Test.SUCCESSION and found.suspect == "sattolo" for found in decisive):
        return "sattolo"
    if lead.name not in _AS_A_LAST_RESORT:
        return _by_simulation(judgement, lead, decisive, seed)
    hands_are_off = any(found.name in (Test.ONE_CARD, *MARKED_SETS) for found in decisive)
    fault = (
        _by_simulation(judgement, lead, decisive, seed)
        if seen.shuffles or hands_are_off
        else UNKNOWN
    )
    return (lead.suspect or UNKNOWN) if fault == UNKNOWN else fault


def _of_the_mulligan(findings: list[Finding]) -> str:
    named = {found.name: found.suspect for found in findings}
    return next(filter(None, map(named.get, _OF_THE_MULLIGAN)), UNKNOWN)


def _by_simulation(judgement: Judgement, lead: Finding, decisive: list[Finding], seed: int) -> str:
    from .fault_matching import Matching  # brings in Numba

    seen = judgement.seen
    pooled = [found for found in decisive if found.suspect == "repeated-seed"]
    if seen.guaranteed:  # the known faults are simulated with none
        return "repeated-seed" if lead.suspect == "repeated-seed" else UNKNOWN
    deals = seen.dealt_decks if seen.shuffles else seen.dealt_hands
    # Deals that come again and again tell no more of the shuffle than the distinct ones.
    matching = Matching.of(seen, deals.worth if pooled else 1.0)
    if matching is None:
        return UNKNOWN
    if pooled and matching.looks_fair():
        return "repeated-seed"
    if fault := matching.best_fit(seed):
        return fault
    if any(found.suspect == "sattolo" for found in decisive):
        return "sattolo"
    if any(shuffles.often_unshuffled for shuffles in seen.whole_decks):
        return "partial-shuffle"
    return lead.suspect if lead.name == Test.SUCCESSION and lead.suspect else UNKNOWN
