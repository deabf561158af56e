"""What an audit is told: what counts as fair, and how sure it must be."""

from dataclasses import dataclass

from ...errors import InputError, between, whole_number
from ...limits import MAX_DECK_SIZE, MAX_SEED
from ...models.catalog import FULL_SHUFFLE
from ...models.model import Model

USUAL_HAND = 7


@dataclass(frozen=True, kw_only=True)
class Settings:
    """model: the fair law of every game; None leaves it to each record.
    by: the label columns to group by; with none, game records are grouped by their mode.
    where: the columns that the rows were chosen by.
    first_hands, as_dealt, before_deal, error_rate: as in ``audit``.
    from_program: the rows are a program's own output, which is taken at its word.
    """

    alpha: float = 0.001
    tolerance: float = 0.025
    model: Model | None = None
    hand: int | None = None
    lands: frozenset[str] | None = None
    by: tuple[str, ...] = ()
    where: tuple[str, ...] = ()
    seed: int = 0
    first_hands: bool = False
    as_dealt: bool = False
    before_deal: bool = False
    error_rate: float = 0.0
    from_program: bool = False

    def __post_init__(self) -> None:
        between("--alpha", self.alpha, 1e-100, 1)
        between("--tolerance", self.tolerance, 0, 1)
        whole_number("--seed", self.seed, 0, MAX_SEED)
        if self.error_rate != 0:
            between("--error-rate", self.error_rate, 0, 0.5)
        if self.hand is not None:
            whole_number("--hand", self.hand, 1, MAX_DECK_SIZE)

    @property
    def fair_mulligan(self) -> Model:
        """For counts that were written down."""
        return self.model or FULL_SHUFFLE

    def hand_from(self, deck_size: int) -> int:
        """Of a whole shuffle."""
        if self.hand is None:
            hand = self.model.rule.hand if self.model else USUAL_HAND
            return hand if hand < deck_size else max(1, deck_size // 2)
        if self.hand >= deck_size:
            raise InputError(
                f"A hand of {self.hand} leaves nothing of a deck of {deck_size}. Lower --hand."
            )
        return self.hand
