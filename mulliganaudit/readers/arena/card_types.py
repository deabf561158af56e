"""Which cards are lands, as far as Arena's logs have shown them, and since which game.

A land that a game itself showed is likelier to be in that game's hand. So the games are put in one
order, which no deal can change, and each may count only the lands of those before it.
"""

from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ...core.game import Game
from .messages import Json

# In play or on the stack a card may have other types, or show its other face.
_AS_PRINTED = ("ZoneType_Hand", "ZoneType_Library", "ZoneType_Graveyard")
_CARD = "GameObjectType_Card"  # tokens, abilities and back faces are other kinds of object
_NO_TIME = "~"  # sorts after every time


@dataclass
class ShownTypes:
    """The cards, of either player, whose types one game showed."""

    seen: set[str] = field(default_factory=set)
    lands: set[str] = field(default_factory=set)
    _zones: set[int] = field(default_factory=set)

    def see_state(self, state: Json) -> None:
        self._zones.update(z["zoneId"] for z in state.get("zones", ()) if z["type"] in _AS_PRINTED)
        for shown in state.get("gameObjects", ()):
            if (
                shown.get("zoneId") in self._zones
                and shown.get("type", _CARD) == _CARD
                and not shown.get("isFacedown")
                and (types := shown.get("cardTypes"))
            ):
                self.seen.add(card := str(shown.get("grpId")))
                if "CardType_Land" in types:
                    self.lands.add(card)


class Sighting(NamedTuple):
    """Cards whose types were known by the end of the game that began at ``time``."""

    time: str
    game_id: str | None
    lands: Set[str]
    seen: Set[str]


class CardTypes:
    def __init__(self, sightings: Iterable[Sighting]) -> None:
        self._seen: set[str] = set()
        self._land_since: dict[str, int] = {}
        self._began: dict[str | None, int] = {}
        for place, sighting in enumerate(sorted(sightings, key=lambda s: s.time or _NO_TIME)):
            self._began.setdefault(sighting.game_id, place)  # a game may be in several logs
            self._seen |= sighting.seen
            for land in sighting.lands:
                self._land_since.setdefault(land, place)

    def marked(self, game: Game) -> Game:
        names, began = game.deck.counts.keys(), self._began[game.game_id]
        lands = frozenset(name for name in names if name in self._land_since)
        return replace(
            game,
            lands=lands or None,
            lands_learned=frozenset(land for land in lands if self._land_since[land] >= began),
            untyped=frozenset(name for name in names if name not in self._seen),
        )


def sightings_in(timed: Iterable[tuple[str, Game]]) -> Iterator[Sighting]:
    """What converted games still tell. Nothing says when their other learned lands were seen."""
    by_id: dict[str | None, list[tuple[str, Game]]] = {}
    for time, game in timed:
        by_id.setdefault(game.game_id, []).append((time, game))
    for records in by_id.values():
        for time, game in records:
            typed = game.deck.counts.keys() - game.untyped if game.lands or game.untyped else set()
            yield Sighting(time, None, game._lands_beforehand or set(), typed)
        for time, game in records:
            yield Sighting(time, game.game_id, game.lands_learned & set(game._shown), set())
            yield Sighting(_NO_TIME, None, game.lands_learned, set())


def is_from_arena(game: Game) -> bool:
    return (game.game_id or "").startswith("arena-")
