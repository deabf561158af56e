"""All that was found about one list, for its result and its words."""

from dataclasses import dataclass

from ...core.cards import CardList
from ...readers.options import ReadLog
from .basics import BestSplit
from .chances import Casting, flattered
from .demand import Sources, land_copies, sources_by_colour
from .rules import TableRules


@dataclass(frozen=True)
class Improvement:
    """The exact chances with the list's own basics, and with the best."""

    split: BestSplit
    before: list[Casting]
    after: list[Casting]


@dataclass(frozen=True)
class ManaAnswer:
    """rules_given: the user named the rules. games: those that the user asked to simulate."""

    deck: CardList
    rules: TableRules
    rules_given: bool
    games: int | None
    castings: list[Casting]
    improvement: Improvement | None
    log: ReadLog

    @property
    def lands(self) -> int:
        return land_copies(self.deck).total()

    @property
    def sources(self) -> dict[str, Sources]:
        return sources_by_colour(self.deck)

    @property
    def flattered(self) -> list[Casting]:
        """The spells whose fetch lands may run out of targets."""
        return flattered(self.deck, self.castings, self.rules)

    @property
    def flattered_with_best_basics(self) -> list[Casting]:
        best = self.improvement
        if best is None or best.split.deck == self.deck:
            return []
        return flattered(best.split.deck, best.after, self.rules)

    @property
    def simulated(self) -> list[Casting]:
        return [each for each in self.castings if each.chance.games]

    @property
    def short(self) -> list[Casting]:
        """The furthest from its target first."""
        short = (each for each in self.castings if each.falls_short)
        return sorted(short, key=lambda each: -each.gap)
