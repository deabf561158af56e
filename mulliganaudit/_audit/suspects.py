"""Naming the fault behind a biased verdict. Nothing here touches the verdict itself."""

import numpy as np

from .finding import Finding, Test, strongest
from .verdict import Judgement

UNKNOWN = "unknown"
LOST_CARD = "lost-or-doubled-card"

_OF_THE_MULLIGAN = (Test.MULLIGAN, Test.REPEATS, Test.LATER_HANDS)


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
    if tally.ruled_out or lead.test in _OF_THE_MULLIGAN:
        of_mulligan = [found for found in judgement.findings if found.test in _OF_THE_MULLIGAN]
        named = [
            found
            for found in of_mulligan
            if found.suspect and (tally.ruled_out or found in decisive)
        ]
        exact = [found for found in named if found.test == Test.MULLIGAN]
        return next((found.suspect for found in exact or named), UNKNOWN)
    if lead.suspect == "hand-smoothing" or (lead.test == Test.SUCCESSION and len(decisive) < 2):
        return lead.suspect or UNKNOWN
    if lead.test == Test.KEPT_HANDS:
        return UNKNOWN
    if any(found.test == Test.SUCCESSION and found.suspect == "sattolo" for found in decisive):
        return "sattolo"
    return _by_simulation(judgement, lead, decisive, seed)


def _by_simulation(judgement: Judgement, lead: Finding, decisive: list[Finding], seed: int) -> str:
    from .lineup import Lineup  # brings in Numba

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
