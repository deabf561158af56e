"""Ways of keeping games that no bet can allow for. A verdict of biased is refused for them."""

from collections.abc import Mapping

import numpy as np

from ...core.tally import Group
from ...errors import FlagsNeeded, InputError
from ...report.words import counted, listed
from ..grouping import BEFORE_DEAL
from .finding import Test
from .pasted import Pasted
from .study import Study
from .verdict import Judgement
from .views import Habit, View

_GAMES_A_COUNT = 5  # with fewer, two groups may have no count in common by chance
_SIZES = ("hand", "hand_size", "cards_in_hand")
_SMALLEST_WITH_PENALTY = 5  # games with smaller hands deal them by seat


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
    if accused and any(caution.code == "basics-only" for caution in study.log.cautions):
        raise FlagsNeeded(
            "These hands do not fit a deck whose only lands are its basic ones, and the decklist "
            "does not say whether it has others. Give the number of its lands with --in-deck.",
            ["--in-deck", "LANDS"],
        )
    if settings.before_deal or not accused:
        return
    by_groups_alone = settings.by and len(groups) > 1 and overall.together < -np.log(overall.alpha)
    if by_groups_alone and _split_by_count(next(iter(groups.values()))):
        raise InputError(
            f"--by cannot use {listed(settings.by)}, which depends on the cards that were dealt: "
            f"no two of its groups have a number of marked cards in common. {BEFORE_DEAL}"
        )
    sizes = [column for column in (*settings.by, *settings.where) if column in _SIZES]
    if sizes and any(count.hand >= _SMALLEST_WITH_PENALTY for count in seen.hands.set_ups):
        raise InputError(
            f"Games cannot be chosen by {sizes[0]}, which depends on the cards that were dealt if "
            f"the player took a mulligan or conceded. {BEFORE_DEAL}"
        )


def _split_by_count(group: Judgement) -> bool:
    tally = group.battery.seen.tally
    for counts in (tally[view] for view in (Test.HAND, View.LANDS, View.KEPT) if tally[view]):
        outcomes = np.array([each.outcome for each in counts.seen])[counts.cell].tolist()
        cells, values = set(zip(counts.group.tolist(), outcomes, strict=True)), len(set(outcomes))
        if (
            counts.group.max() > counts.group.min()
            and len(cells) == values <= counts.games.sum() / _GAMES_A_COUNT
        ):
            return True
    return False


def _copied(pasted: Pasted) -> str:
    (file, line), (other, again) = pasted.first, pasted.again
    where = f"line {again}" if other == file else f"{other}, line {again}"
    return (
        f"{counted(pasted.rows, 'row')} seem to have been pasted twice: {file}, line {line}, "
        f"stands again at {where}, and so do others. Delete the copies, as they make fair games "
        "look biased. If the client really dealt these games twice, give --as-dealt."
    )
