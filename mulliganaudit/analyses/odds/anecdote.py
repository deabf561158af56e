"""A player's anecdote: so many of a card among those seen, so many times in so many games."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import comb
from typing import Any, Self

from ...errors import InputError, whole_number
from ...limits import MAX_COUNT
from ...models.mulligans.hypergeometric import hits_law
from .answers import sweep_rows
from .wants import Want


class SeenOdds:
    """Of the wanted cards among the top ``seen`` of one shuffle. ``law`` is of a single want."""

    def __init__(
        self, deck_size: int, wants: Sequence[Want], seen: int, sizes: Sequence[int]
    ) -> None:
        self.deck_size, self.wants, self.seen = deck_size, wants, seen
        self.probability = _chance_among(deck_size, wants, seen)
        self.law = hits_law(deck_size, wants[0].copies, seen) if len(wants) == 1 else {}
        self.sweep = sweep_rows([(size, _chance_among(size, wants, seen)) for size in sizes])
        row = {"probability": self.probability, "seen": seen}
        self.records: list[dict[str, Any]] = self.sweep or [row]
        self.keys: dict[str, Any] = row | {"sweep": self.sweep}


def _chance_among(deck_size: int, wants: Sequence[Want], seen: int) -> float:
    """The multivariate hypergeometric law, in whole numbers so that no tail loses digits."""
    others = deck_size - sum(want.copies for want in wants)
    if others < 0:
        raise InputError(f"{deck_size - others} wanted cards do not fit in a deck of {deck_size}.")
    if seen > deck_size:
        raise InputError(f"A deck of {deck_size} cannot supply {seen} cards. Look at fewer.")
    ways = [1] + [0] * seen  # by the number of wanted cards seen
    for want in wants:
        choices = {held: comb(want.copies, held) for held in want.allowed}
        ways = [
            sum(ways[total - held] * each for held, each in choices.items() if held <= total)
            for total in range(seen + 1)
        ]
    deals = sum(each * comb(others, seen - total) for total, each in enumerate(ways))
    return float(Fraction(deals, comb(deck_size, seen)))


@dataclass(frozen=True)
class Repetition:
    """At least ``times`` of ``games`` games, each shuffled afresh."""

    games: int
    times: int

    @classmethod
    def of(cls, games: int | None, times: int | None) -> Self | None:
        if games is None:
            if times is not None:
                raise InputError("--times needs --games N: all the games played, good and bad.")
            return None
        games = whole_number("--games", games, 1, MAX_COUNT)
        times = 1 if times is None else times
        return cls(games, whole_number(f"With --games {games}, --times", times, 1, games))

    def chance(self, per_game: float) -> float:
        """The binomial's upper tail, taken directly: one minus the lower would round to 0."""
        from scipy.special import betainc

        return float(betainc(self.times, self.games - self.times + 1, min(per_game, 1.0)))
