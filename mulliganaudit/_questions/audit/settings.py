"""What an audit is told: what counts as fair, and how sure it must be."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from ..._errors import InputError, between, quoted, whole_number
from ..._limits import MAX_DECK_SIZE, MAX_SEED
from ..._models.mulligans.rules import Rule

_OUTCOME = re.compile(
    r"(?!opp_|opponent_|free_)(.*_)?"
    r"(won|wins?|winner|lost|loss|losses|result|outcome|turns?|duration|conceded"
    r"|mulligans?|mulliganed|hits|repeats)(_.*)?"
    r"|kept|keep|count|game_length|position_\d+|(opening_hand|drawn|tutored)(_.*)?"
    r"|hands|draws|bottomed|replacements|lands_(in_hand|drawn)"
)


@dataclass(frozen=True, kw_only=True)
class Settings:
    """rule: the fair law of every game; None leaves it to each record.
    by: the label columns to group by; with none, game records are grouped by their mode.
    """

    alpha: float = 0.001
    tolerance: float = 0.025
    rule: Rule | None = None
    hand: int | None = None
    lands: frozenset[str] | None = None
    by: tuple[str, ...] = ()
    seed: int = 0

    def __post_init__(self) -> None:
        between("--alpha", self.alpha, 1e-100, 1)
        between("--tolerance", self.tolerance, 0, 1)
        whole_number("--seed", self.seed, 0, MAX_SEED)
        if self.hand is not None:
            whole_number("--hand", self.hand, 1, MAX_DECK_SIZE)


def refuse_outcomes(flag: str, columns: Iterable[str]) -> None:
    for column in columns:
        if _OUTCOME.fullmatch(column):
            raise InputError(
                f"{flag} cannot use {quoted(column)}, which depends on the cards that were dealt: "
                "games chosen by their outcome look biased under a fair shuffle. Use a column "
                "that was fixed before the deal, such as the mode or the date."
            )
