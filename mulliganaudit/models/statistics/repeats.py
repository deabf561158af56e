"""How many of the cards that were sent back are seen again."""

from dataclasses import dataclass

from ...core.arrays import Integers
from ...core.game import Game
from ...core.law import Law
from ...errors import InputError
from ..model import FAIR, Model, exact_law, simulated_counts
from .repeat_laws.exact import repeat_law
from .scenario import Scenario


@dataclass(frozen=True)
class Repeats(Scenario):
    """The cards among the ``top`` cards that have the name of a returned card.

    deck_size, hand: the cards before the opening hand is drawn, and those in it.
    returned, top: the cards sent back, and those looked at afterwards. Under a redraw rule the
        returned cards belong to the rejected hand, and those looked at begin with the next one.
    copies: each returned card's further copies in the library, in the order of return.
    watch: "returned", or under a redraw rule "bottomed" for bottomed cards among the draws.
    """

    _column = "repeats"
    _heading = "Repeats"
    _counts = "returned cards or their copies"

    @property
    def outcomes(self) -> range:
        return range(self._most_repeats + 1)

    def _outcome(self, game: Game) -> int | None:
        found = self._sent_and_seen(game)
        return found and sum(card in found[0] for card in found[1])

    def _impossibility(self, outcome: int) -> str:
        return (outcome > self._most_repeats) * (
            f"{outcome} repeats cannot happen with {self.returned} returned and the top "
            f"{self.top} looked at: the most is {self._most_repeats}. Correct the value, or set "
            "--returned, --top or --copies."
        )


@exact_law.register
def _law(statistic: Repeats, model: Model) -> Law | None:
    return Law._of_fractions(repeat_law(model.rule, statistic)) if model.shuffle == FAIR else None


@simulated_counts.register
def _simulated(statistic: Repeats, model: Model, games: int, seed: int) -> Integers:
    from .repeat_laws.simulated import simulate_repeats  # brings in Numba

    if model.shuffle != FAIR:
        raise InputError(f"{model.name} is a fault of the shuffle, and repeats need a mulligan.")
    return simulate_repeats(model.rule, statistic, games, seed)
