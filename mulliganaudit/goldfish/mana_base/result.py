"""The result of ``mana``."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from ...report.document import Document
from ...report.result import Result
from ..card_words import reading_keys
from . import words
from .answer import Answer, Improvement
from .assumptions import assumed
from .chances import Casting, mean_on_curve
from .sources import sources_by_colour


@dataclass(frozen=True, repr=False, kw_only=True)
class ManaCheck(Result):
    """How well a list's lands cast its spells.

    cards: by name, ``on_curve``, ``given_lands`` and the other keys of the JSON. They are those of
        the list as it was given. ``given_lands`` is None where there are never enough lands.
    mean_on_curve: over the spells and commanders, weighted by copies. None if there is none.
    method: "exact", or "simulated" if any spell's chances are.
    deck: if asked to optimize, the list with its best basic lands, without its commanders.
    """

    cards: Mapping[str, Mapping[str, Any]]
    mean_on_curve: float | None
    deck_size: int
    lands: int
    method: str
    deck: Mapping[str, int] | None
    _answer: Answer

    @classmethod
    def _of(cls, answer: Answer) -> Self:
        best = answer.improvement
        return cls(
            cards=_by_name(answer.castings),
            mean_on_curve=mean_on_curve(answer.castings) if answer.castings else None,
            deck_size=answer.deck.size,
            lands=answer.lands,
            method="simulated" if answer.simulated else "exact",
            deck={card.name: n for card, n in best.split.deck.copies.items()} if best else None,
            _answer=answer,
        )

    def _keys(self) -> Mapping[str, Any]:
        answer, rules = self._answer, self._answer.rules
        own = ("cards", "mean_on_curve", "deck_size", "lands", "method")
        best = answer.improvement
        sources = sources_by_colour(answer.deck)
        return {
            **{key: getattr(self, key) for key in own},
            **({"deck": self.deck, "optimized": _improved(best)} if best else {}),
            "commanders": [card.name for card in answer.deck.commanders],
            "rules": "commander" if rules.free_mulligans else "london",
            "mulligans": rules.mulligans,
            "on_the_draw": rules.on_the_draw,
            "sources": {colour: each._asdict() for colour, each in sources.items()},
            **reading_keys(answer.deck),
            "assumptions": assumed(answer),
        }

    def _records(self) -> list[dict[str, Any]]:
        return [
            {"card": name, **card, "let_down_by": " ".join(card["let_down_by"])}
            for name, card in self.cards.items()
        ]

    def _document(self) -> Document:
        return words.document(self._answer)


def _by_name(castings: list[Casting]) -> dict[str, dict[str, Any]]:
    return {
        each.card.name: {
            "copies": each.copies,
            "mana_cost": each.cost.printed,
            "turn": max(each.cost.mana, 1),
            "on_curve": each.chance.on_curve,
            "given_lands": each.chance.given_lands,
            "target": each.target,
            "falls_short": each.falls_short,
            "let_down_by": list(each.main_causes),
            "standard_error": each.chance.standard_error,
            "games": each.chance.games,
        }
        for each in castings
    }


def _improved(best: Improvement) -> dict[str, Any]:
    return {
        "cards": _by_name(best.after),
        "mean_on_curve": mean_on_curve(best.after) if best.after else None,
        "certified": not best.split.headroom,
        "splits": best.split.splits,
    }
