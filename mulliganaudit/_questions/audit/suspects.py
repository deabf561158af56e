"""Naming the fault behind a biased verdict. Nothing here touches the verdict itself."""

import numpy as np

from .finding import Finding, Test, strongest
from .verdict import Judgement

UNKNOWN = "unknown"
LOST_CARD = "lost-or-doubled-card"

_OF_THE_MULLIGAN = (Test.MULLIGAN, Test.REPEATS, Test.LATER_HANDS)  # the most exact first


def suspect_of(judgement: Judgement, seed: int) -> str | None:
    if judgement.verdict != "biased":
        return None
    tally = judgement.tally
    if tally.misdeals:
        return LOST_CARD
    lead = strongest(judgement.findings)
    decisive = [
        found for found in judgement.findings if found.log_factor > -np.log(judgement.alpha)
    ]
    if tally.ruled_out:
        return _of_the_mulligan(judgement.findings)
    if lead.test in _OF_THE_MULLIGAN:
        return _of_the_mulligan(decisive or [lead])
    if lead.suspect == "hand-smoothing" or (lead.test == Test.SUCCESSION and len(decisive) < 2):
        return lead.suspect or UNKNOWN
    if lead.test == Test.KEPT_HANDS:
        return UNKNOWN
    if any(found.test == Test.SUCCESSION and found.suspect == "sattolo" for found in decisive):
        return "sattolo"
    return _by_simulation(judgement, lead, decisive, seed)


def _of_the_mulligan(findings: list[Finding]) -> str:
    named = {found.test: found.suspect for found in findings}
    return next(filter(None, map(named.get, _OF_THE_MULLIGAN)), UNKNOWN)


def _by_simulation(judgement: Judgement, lead: Finding, decisive: list[Finding], seed: int) -> str:
    from .fault_matching import Lineup  # brings in Numba

    tally = judgement.tally
    pooled = [found for found in decisive if found.suspect == "repeated-seed"]
    deals = tally.deals if tally.shuffles or not tally.records else tally.records.deals
    # Deals that come again and again tell no more of the shuffle than the distinct ones.
    lineup = Lineup.of(tally, deals.as_if_independent() / deals.games.total() if pooled else 1.0)
    if lineup is None:
        return UNKNOWN
    if pooled and lineup.looks_fair():
        return "repeated-seed"
    if fault := lineup.best_fit(seed):
        return fault
    if any(found.suspect == "sattolo" for found in decisive):
        return "sattolo"
    if any(shuffles.often_unshuffled for shuffles in tally.shuffles.values()):
        return "partial-shuffle"
    return lead.suspect if lead.test == Test.SUCCESSION and lead.suspect else UNKNOWN
