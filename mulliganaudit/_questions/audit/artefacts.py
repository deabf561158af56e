"""Ways of keeping games that no bet can allow for. A verdict of biased is refused for them."""

from collections.abc import Mapping

import numpy as np

from ..._core.tally import Group
from ..._errors import InputError
from ..._report.words import counted, listed
from ..grouping import BEFORE_DEAL
from .finding import Test
from .pasted import Pasted
from .readings import Habit
from .study import Study
from .verdict import Judgement
from .views import View

_GAMES_A_COUNT = 5  # with fewer, two groups may have no count in common by chance


def refuse_artefacts(study: Study, overall: Judgement, groups: Mapping[Group, Judgement]) -> None:
    settings, seen = study.settings, overall.seen
    accused = [part for part in (overall, *groups.values()) if part.biased]
    pasted = not settings.as_dealt and seen.trail.pasted(
        sorted_rows=Habit.SORTED_ROWS in seen.habits
    )
    if pasted and accused:
        raise InputError(_copied(pasted))
    if pasted:
        study.log.warn("copied-games", _copied(pasted))
    by_groups_alone = accused and len(groups) > 1 and overall.pooled < -np.log(overall.alpha)
    if (
        by_groups_alone
        and settings.by
        and not settings.before_deal
        and any(map(_split_by_count, accused))
    ):
        raise InputError(
            f"--by cannot use {listed(settings.by)}, which depends on the cards that were dealt: "
            f"no two of its groups have a number of marked cards in common. {BEFORE_DEAL}"
        )


def _split_by_count(group: Judgement) -> bool:
    tally = group.battery.seen.tally
    counts = tally[Test.HAND] or tally[View.KEPT]
    outcomes = np.array([each.outcome for each in counts.seen], np.int64)[counts.cell]
    cells = set(zip(counts.group.tolist(), outcomes.tolist(), strict=True))
    values = {outcome for _, outcome in cells}
    several = len({group for group, _ in cells}) > 1
    return (
        several and len(cells) == len(values) and counts.games.sum() >= _GAMES_A_COUNT * len(values)
    )


def _copied(pasted: Pasted) -> str:
    (file, line), (other, again) = pasted.first, pasted.again
    where = f"line {again}" if other == file else f"{other}, line {again}"
    return (
        f"{counted(pasted.rows, 'row')} seem to have been pasted twice: {file}, line {line}, "
        f"stands again at {where}, and so do others. Delete the copies, as they make fair games "
        "look biased. If the client really dealt these games twice, give --as-dealt."
    )
