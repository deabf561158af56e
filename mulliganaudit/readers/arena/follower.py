"""Follow the player's hand and library through the state messages of one game.

The server numbers every object, hidden cards too, and lists a library top first. A card gets a
new number when it changes zones, and all get new ones at a shuffle. So a draw can be checked to be
the top card of the library as it was dealt. Whatever else touches the library ends the record,
and only what came before a draw decides whether it is recorded: never the card itself.
"""

from collections.abc import Iterable
from typing import Any

from .messages import Json

HAND = 7


class Follower:
    """hands, bottomed, draws: the record so far, as card ids.
    dealt_from: the cards in the first hand and the library together.
    """

    def __init__(self, seat: int, free_mulligans: int) -> None:
        self.hands: list[list[str]] = []
        self.bottomed: list[str] = []
        self.draws: list[str] = []
        self.dealt_from = 0
        self._seat = seat
        self._free_mulligans = free_mulligans
        self._following = True
        self._playing = False
        self._state: int | None = None
        self._zone_ids: dict[str, int] = {}
        self._offered: dict[int, str] = {}  # the last hand offered: each object's card
        self._unseen: list[int] = []  # the library as dealt, less the draws
        self._bottom: list[int] = []  # the bottomed cards under it

    def stop(self) -> None:
        self._following = False

    def see_state(self, state: Json) -> None:
        if not (self._following and self._comes_next(state)):
            self.stop()
            return
        self._state = state["gameStateId"]
        zones = {
            zone["type"]: zone
            for zone in state.get("zones", ())
            if zone.get("ownerSeatId") == self._seat
        }
        self._zone_ids |= {kind: zone["zoneId"] for kind, zone in zones.items()}
        hand, library = (
            zones[kind].get("objectInstanceIds", []) if kind in zones else None
            for kind in ("ZoneType_Hand", "ZoneType_Library")
        )
        objects = {shown["instanceId"]: shown for shown in state.get("gameObjects", ())}
        stage = state.get("gameInfo", {}).get("stage")
        is_new_hand = hand and self._offered.keys().isdisjoint(hand)
        if is_new_hand and library is not None and not self._playing and stage != "GameStage_Play":
            self._see_hand(hand or [], library, objects, state.get("players", ()))
        elif self.hands:
            if library and not self._playing and not self._bottom:
                self._see_bottom(library, objects)
            self._see_play(state, library, objects)
        self._playing |= stage == "GameStage_Play"

    def see_choice(self, groups: Iterable[Json]) -> None:
        """The player's answer when asked which cards to put on the bottom."""
        for group in groups:
            chosen = group.get("ids", ())
            if (
                self._following
                and not self._playing
                and group.get("subZoneType") == "SubZoneType_Bottom"
                and len(chosen) == self._owed
                and self._offered.keys() >= set(chosen)
            ):
                self.bottomed = [self._offered[card] for card in chosen]

    def see_request(self, message: Json) -> None:
        """A scry, a surveil or a search, which is a look even if no card is then moved."""
        looked_at = [
            *message.get("groupReq", {}).get("instanceIds", ()),
            *message.get("searchReq", {}).get("itemsToSearch", ()),
        ]
        if self._any_unseen(looked_at):
            self.stop()

    @property
    def _owed(self) -> int:
        return min(HAND, max(0, len(self.hands) - 1 - self._free_mulligans))

    def _any_unseen(self, objects: Iterable[int]) -> bool:
        return not set(objects).isdisjoint(self._unseen)

    def _comes_next(self, state: Json) -> bool:
        """Whether no state is missing, which might have held a scry."""
        if self._state is None:
            return True
        if state.get("update") == "GameStateUpdate_Undo":
            return bool(state["prevGameStateId"] <= self._state)
        return bool(state.get("prevGameStateId", state["gameStateId"] - 1) == self._state)

    def _see_hand(
        self, hand: list[int], library: list[int], objects: dict[int, Json], players: Iterable[Json]
    ) -> None:
        mulligans = next(
            (p.get("mulliganCount", 0) for p in players if p["systemSeatNumber"] == self._seat),
            len(self.hands),
        )
        # A later hand must never pass for the first: only players who mulligan see one.
        if mulligans != len(self.hands) or len(hand) != HAND or not objects.keys() >= set(hand):
            self.stop()
            return
        self._offered = {card: card_id(objects[card]["grpId"]) for card in sorted(hand)}
        self.hands.append(list(self._offered.values()))
        self._unseen, self.bottomed = list(library), []
        self.dealt_from = self.dealt_from or len(hand) + len(library)

    def _see_bottom(self, library: list[int], objects: dict[int, Json]) -> None:
        """The server's word stands: it picks the cards itself when the player's time runs out."""
        under = library[len(self._unseen) :]
        if under and len(under) == self._owed:
            self._bottom = under
            if objects.keys() >= set(under):
                self.bottomed = [card_id(objects[card]["grpId"]) for card in under]

    def _see_play(self, state: Json, library: list[int] | None, objects: dict[int, Json]) -> None:
        renumbered = {}
        for annotation in state.get("annotations", ()):
            if "AnnotationType_ObjectIdChanged" in annotation["type"]:
                details = _details(annotation)
                renumbered[details["orig_id"]] = details["new_id"]
        for annotation in state.get("annotations", ()):
            if self._is_draw(annotation):
                self._see_draw(annotation["affectedIds"], renumbered, objects)
            elif self._touches_library(annotation, objects):
                self.stop()
            if not self._following:
                return
        marked = (
            card
            for annotation in state.get("persistentAnnotations", ())
            for card in annotation.get("affectedIds", ())
        )
        changed = library is not None and library != self._unseen + self._bottom
        if changed or self._any_unseen(objects) or self._any_unseen(marked):
            self.stop()

    def _is_draw(self, annotation: Json) -> bool:
        if "AnnotationType_ZoneTransfer" not in annotation["type"]:
            return False
        details = _details(annotation)
        return details.get("category") == "Draw" and self._is_library(details.get("zone_src"))

    def _is_library(self, zone: int | None) -> bool:
        return zone == self._zone_ids["ZoneType_Library"]

    def _see_draw(
        self, drawn: list[int], renumbered: dict[int, int], objects: dict[int, Json]
    ) -> None:
        top = self._unseen[0] if self._unseen else -1
        if drawn != [renumbered.get(top, top)] or len(self.bottomed) != self._owed:
            self.stop()
            return
        # A card that is drawn and discarded at once may be shown only under its next number.
        shown = objects.get(drawn[0]) or objects.get(renumbered.get(drawn[0], -1))
        if shown is None:
            self.stop()
            return
        self.draws.append(card_id(shown["grpId"]))
        del self._unseen[0]

    def _touches_library(self, annotation: Json, objects: dict[int, Json]) -> bool:
        kinds, affected = annotation["type"], annotation.get("affectedIds", ())
        if "AnnotationType_ObjectIdChanged" in kinds:
            return False  # the move that it belongs to has an annotation of its own
        if "AnnotationType_ZoneTransfer" in kinds:
            details = _details(annotation)
            bottoming = not self._playing and set(affected) <= set(self._bottom)
            return not bottoming and any(
                self._is_library(details.get(end)) for end in ("zone_src", "zone_dest")
            )
        if "AnnotationType_Shuffle" in kinds:
            return self._seat in affected
        if "AnnotationType_RevealedCardCreated" in kinds:  # a copy, which lies where the card did
            return any(self._is_library(objects.get(card, {}).get("zoneId")) for card in affected)
        return self._any_unseen(affected)


def card_id(number: object) -> str:
    if not isinstance(number, int):
        raise TypeError("a card's id is a whole number")
    return str(number)


def _details(annotation: Json) -> dict[str, Any]:
    return {
        detail["key"]: values[0]
        for detail in annotation.get("details", ())
        if (values := detail.get("valueInt32") or detail.get("valueString"))
    }
