"""One game of a Hearthstone log: whose cards are whose, and what moves them.

An entity is one physical card. The log never shows the order of a deck. So the record ends at the
first event, other than a turn's own draw, that could have changed or shown that order. Only what
came before a draw decides whether it is recorded: never the card itself.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from ...core.consistency import impossibility
from ...core.deck import Deck
from ...core.game import UNSEEN, Game
from ...limits import MAX_DECK_SIZE
from .. import identity

GAME, PLAYER = 1, 2  # the entities that are written by name. Either player is PLAYER
_ID = re.compile(r"[\[ ]id=(\d{1,9}) ")
RULES = "hearthstone"

_SPECTATED = "the game was spectated"
_DAMAGED = "the log of this game is damaged"
_FIRST_OFFER, _WITH_COIN = 3, 5
_TAG = re.compile(r"(?:(?:TAG_CHANGE|HIDE_ENTITY -) Entity=(.+) )?tag=(\w+) value=(\S*).*")
_ENTITY = re.compile(r"\w+ - (?:Creating ID=|Updating (?:Entity=)?)(.+) CardID=(\w*)", re.ASCII)
_BLOCK = re.compile(r"Entity=(\[.*?id=\d+ |\S+)")
_CHOICE = re.compile(r"id=(\d+) .* (?:ChoiceType=(\w+) .*CountMax|EntitiesCount)=(\d{1,9})")
_LISTED = re.compile(r"Entities\[\d+\]=(.+)")
_GAME_TYPE = re.compile(r"GameType=GT_([A-Z_\d]+)")
# A client that is older than a tag writes its number.
_QUEST, _DREDGE = ("QUEST", "462", "QUESTLINE", "1725"), ("DREDGE", "2332")
_COPY_OF = ("LINKED_ENTITY", "COPIED_FROM_ENTITY_ID")  # a look at the deck shows copies
# Lorekeeper Polkelt and Sphere of Sapience reorder a deck and need leave no other trace.
_REORDERING = ("SCH_428", "SCH_259")


class Line(NamedTuple):
    """topic: "Power", "EntityChoices", "EntitiesChosen" or "Game", among others."""

    time: str
    topic: str
    text: str


class Follower:
    """offered, replacements, draws: entities.
    kept: those of the offer that the player chose to keep, once the log has said so.
    """

    def __init__(self, offered: list[int], deck: Iterable[int]) -> None:
        self.offered = offered
        self.kept: set[int] | None = None
        self.replacements: list[int] = []
        self.draws: list[int] = []
        self.deck = set(deck)
        self.deck_size = len(self.deck) + len(offered)
        self._put_back: set[int] = set()
        self._shown: int | None = None  # a card may be shown just before it is drawn
        self._following = True

    def stop(self) -> None:
        self._following = False

    @property
    def returned(self) -> list[int] | None:
        """None unless the log shows the whole mulligan."""
        returned = [card for card in self.offered if card in self._put_back]
        as_chosen = self.kept is None or self._put_back == set(self.offered) - self.kept
        return returned if as_chosen and len(returned) == len(self.replacements) else None

    def see_shown(self, card: int) -> None:
        """A card of the deck, while the player is being dealt one."""
        if self._shown not in (None, card):
            self.stop()
        self._shown = card

    def see_put_back(self, card: int) -> None:
        if self._following and card in self.offered and card not in self._put_back:
            self._put_back.add(card)
            self.deck.add(card)
        else:
            self.stop()

    def see_replacement(self, card: int) -> None:
        if len(self.replacements) == len(set(self.offered) - (self.kept or set())):
            self.stop()
        self._take(card, self.replacements)

    def see_draw(self, card: int) -> None:
        if self.returned is None:
            self.stop()
        self._take(card, self.draws)

    def _take(self, card: int, part: list[int]) -> None:
        self.see_shown(card)
        self._shown = None
        if self._following:
            part.append(card)
            self.deck.remove(card)


class Match:
    """quest: the offer held one, which is no chance: a quest is always offered."""

    def __init__(self, line: int, time: str, spectated: bool) -> None:
        self.line = line
        self.over = False
        self.event = ""
        self.quest = False
        self.follower: Follower | None = None
        self._time = time
        self._unusable = _SPECTATED if spectated else ""
        self._tags: dict[int, dict[str, str]] = defaultdict(dict)
        self._cards: dict[int, str] = {}  # as each was first shown, since cards transform
        self._players = {PLAYER}
        self._from_deck: set[int] = set()
        self._subject = 0  # of the indented tags that follow
        self._blocks: list[int] = []  # the entity behind each open block; 0 unless it is a card
        self._player_triggers: list[bool] = []
        self._owner = ""
        self._choice = ""  # the id of the owner's offer
        self._heading: tuple[str, re.Match[str]] | None = None
        self._listed: list[int] = []

    @property
    def game_id(self) -> str:
        """From the start of the game alone, so that a log that has grown gives the same one."""
        return identity.game_id(RULES, identity.key_of(f"{self._time}/{self.offer}"))

    @property
    def offer(self) -> list[tuple[int, str]]:
        return [(c, self._cards[c]) for c in self.follower.offered] if self.follower else []

    @property
    def labels(self) -> dict[str, str]:
        return {"event": self.event, "on_play": str(len(self.offer) == _FIRST_OFFER).lower()}

    def see(self, line: Line) -> None:
        """Raises ``ValueError`` for a damaged line."""
        if line.topic in ("EntityChoices", "EntitiesChosen") and not line.text.startswith("id="):
            if listed := _LISTED.fullmatch(line.text):
                self._listed.append(entity_in(listed[1]))
            return
        self._end_list()
        if line.topic == "Power":
            self._see_power(line.text)
        elif line.topic in ("EntityChoices", "EntitiesChosen"):
            self._heading = line.topic, _parts(_CHOICE, line.text)
        elif game_type := _GAME_TYPE.fullmatch(line.text):
            self.event = game_type[1].lower().replace("_", "-")

    def stop(self) -> None:
        if self.follower:
            self.follower.stop()

    def lose_line(self) -> None:
        self.stop()
        if not self.follower:  # it may have held a card of the deck
            self._unusable = self._unusable or _DAMAGED

    def _end_list(self) -> None:
        """The entities under a choice's heading have all been listed."""
        heading, listed = self._heading, self._listed
        self._heading, self._listed = None, []
        if heading is None:
            return
        topic, (choice, kind, count) = heading[0], heading[1].groups()
        if kind == "MULLIGAN" and listed:
            if count == "1":
                self._unusable = "it is a game of Battlegrounds, which has no deck"
            else:
                self._see_offer(choice, listed)
        elif topic == "EntitiesChosen" and self.follower and choice == self._choice:
            self.follower.kept = set(listed)
            if len(listed) != int(count):
                self.stop()
        elif self.follower and not self.follower.deck.isdisjoint(listed):
            self.stop()

    def record(self) -> Game | str:
        """The game, or why it cannot be used."""
        self._end_list()
        if self._unusable:
            return self._unusable
        if (seen := self.follower) is None:
            return "the log does not show the player's offer, as after a reconnect"
        if not len(seen.offered) < seen.deck_size <= MAX_DECK_SIZE:
            return "the log does not show the size of the deck"
        returned = seen.returned
        later = ([], [], []) if returned is None else (returned, seen.replacements, seen.draws)
        entities = tuple(card for part in (seen.offered, *later) for card in part)
        names = {card: self._cards.get(card, UNSEEN) for card in entities}
        hand, *parts = (tuple(map(names.__getitem__, part)) for part in (seen.offered, *later))
        game = Game(
            Deck((*sorted(names.values()), *[UNSEEN] * (seen.deck_size - len(names)))),
            (hand,),
            returned=parts[0],
            replacements=parts[1],
            draws=parts[2],
            rules=RULES,
            game_id=self.game_id,
            list_order_known=False,
            entities=entities,
        )
        return _DAMAGED if impossibility(game) else game

    def _see_offer(self, choice: str, listed: list[int]) -> None:
        """Only the log's owner sees the cards offered. The Coin was never in the deck."""
        offered = [card for card in listed if card in self._from_deck] or listed
        offered = offered[:-1] if len(offered) == len(listed) == _WITH_COIN else offered
        if not all(card in self._cards for card in offered):
            return
        owner = self._tags[offered[0]].get("CONTROLLER", "")
        if self.follower:
            self._unusable = _SPECTATED if owner != self._owner else self._unusable
            self.stop()
            return
        own = {c: tags for c, tags in self._tags.items() if tags.get("CONTROLLER") == owner}
        hand, deck = ({c for c in own if own[c].get("ZONE") == z} for z in ("HAND", "DECK"))
        if set(offered) <= hand and (hand & self._from_deck) <= set(offered):
            self._owner, self._choice, self.follower = owner, choice, Follower(offered, deck)
            self.quest = any(own[card].get(tag) == "1" for card in offered for tag in _QUEST)

    def _see_power(self, text: str) -> None:
        verb = text.partition(" ")[0]
        if verb.startswith("tag=") or verb in ("TAG_CHANGE", "HIDE_ENTITY"):
            entity, tag, value = _parts(_TAG, text).groups()
            self._see_tag(entity_in(entity) if entity else self._subject, tag, value)
            return
        self._subject = 0
        if verb in ("FULL_ENTITY", "SHOW_ENTITY", "CHANGE_ENTITY"):
            entity, card = _parts(_ENTITY, text).groups()
            self._see_entity(entity_in(entity), card)
        elif verb == "GameEntity":
            self._subject = GAME
        elif verb == "Player":
            self._players.add(entity_in(text.partition("EntityID=")[2].partition(" ")[0]))
        elif verb in ("BLOCK_START", "ACTION_START"):
            self._see_block(text)
        elif verb in ("BLOCK_END", "ACTION_END"):
            del self._blocks[-1:], self._player_triggers[-1:]
        elif verb == "RESET_GAME" or (
            text == f"SHUFFLE_DECK PlayerID={self._owner}" and not self._swapping
        ):
            self.stop()

    def _see_block(self, text: str) -> None:
        if not (found := _BLOCK.search(text)):
            raise ValueError("a block has an entity")
        entity = entity_in(found[1])
        self._blocks.append(0 if entity == GAME or entity in self._players else entity)
        self._player_triggers.append(entity in self._players and "Type=TRIGGER" in text)
        tags = self._tags[entity]
        if tags.get("CONTROLLER") == self._owner and (
            self._cards.get(entity, "").endswith(_REORDERING)
            or any(tags.get(tag) == "1" for tag in _DREDGE)
        ):
            self.stop()

    def _see_entity(self, entity: int, card: str) -> None:
        self._subject = entity
        if card:
            self._cards.setdefault(entity, card)
        if self.follower and entity in self.follower.deck:
            if self._dealing:
                self.follower.see_shown(entity)
            else:
                self.stop()

    def _see_tag(self, entity: int, tag: str, value: str) -> None:
        tags = self._tags[entity]
        if tags.get(tag) == value:
            return
        tags[tag] = value
        self.over |= entity == GAME and (tag, value) == ("STATE", "COMPLETE")
        if tags.get("ZONE") == "DECK":
            self._from_deck.add(entity)
        if (follower := self.follower) is None:
            return
        was_in = entity in follower.deck
        is_in = tags.get("ZONE") == "DECK" and tags.get("CONTROLLER") == self._owner
        if was_in and not is_in and tag == "ZONE" and self._drawing:
            follower.see_draw(entity)
        elif was_in and (tag, value) == ("ZONE", "HAND") and self._swapping:
            follower.see_replacement(entity)
        elif is_in and not was_in and self._swapping:
            follower.see_put_back(entity)
        elif was_in != is_in or (tag in _COPY_OF and entity_in(value) in follower.deck):
            follower.stop()
        elif is_in and tag == "ZONE_POSITION" and value != "0" and not self._dealing:
            follower.stop()  # it was moved to the top, say

    @property
    def _dealing(self) -> bool:
        return self._swapping or self._drawing

    @property
    def _swapping(self) -> bool:
        """In the mulligan, and not through the effect of a card."""
        return self._tags[GAME].get("STEP") == "BEGIN_MULLIGAN" and not any(self._blocks[-1:])

    @property
    def _drawing(self) -> bool:
        return self._tags[GAME].get("STEP") == "MAIN_START" and any(self._player_triggers[-1:])


def _parts(pattern: re.Pattern[str], text: str) -> re.Match[str]:
    if found := pattern.fullmatch(text):
        return found
    raise ValueError("the line is damaged")


def entity_in(text: str) -> int:
    """Of a bracketed entity only the id is sound: the rest is as the screen last showed it."""
    if text.isascii() and text.isdigit() and len(text) < 10:
        return int(text)
    if not text.startswith("["):
        return GAME if text == "GameEntity" else PLAYER
    if found := _ID.search(text):
        return int(found[1])
    raise ValueError("an entity has an id")
