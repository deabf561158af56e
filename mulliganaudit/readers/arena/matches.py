"""Sort a log's messages into games: which match, which seat, which deck."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime

from ...core.deck import Deck
from ...core.game import Game
from ...limits import MAX_DECK_SIZE
from .. import identity
from .card_types import ShownTypes
from .follower import Follower, card_id
from .messages import Json
from .modes import BEST_OF_ONE, BEST_OF_THREE

_MODES = {
    "MatchWinCondition_SingleElimination": BEST_OF_ONE,
    "MatchWinCondition_Best2of3": BEST_OF_THREE,
    "MatchWinCondition_Best3of5": "best-of-five",
}
_RULES = {("MulliganType_London", 0): "london", ("MulliganType_London", 1): "commander"}
_TICKS_TO_1970 = 621_355_968_000_000_000  # some timestamps count 100 ns from the year 1


@dataclass
class LoggedGame:
    """A game as one stretch of a log shows it."""

    line: int
    game_id: str
    deck: list[str] | None
    rules: str | None
    labels: dict[str, str]
    follower: Follower
    rejoined: bool
    over: bool = False
    cut_off: bool = False
    types: ShownTypes = field(default_factory=ShownTypes)

    def record(self) -> Game | str:
        """The game, or why it cannot be used."""
        seen = self.follower
        if self.cut_off:
            return "the file is cut off during this game"
        if self.rejoined:
            return "the log joins the game midway; it counts only if another log has its start"
        if self.rules is None:
            return "the game is not played with the London mulligan"
        if not seen.hands:
            return "the log does not show the game's first hand of seven"
        if not self.deck:
            return "the log does not show the game's deck"
        if len(self.deck) != seen.dealt_from or len(self.deck) > MAX_DECK_SIZE:
            return f"the game has {seen.dealt_from} cards, but its decklist has {len(self.deck)}"
        for shown in (*seen.hands[:-1], seen.hands[-1] + seen.draws):
            if extra := Counter(shown) - Counter(self.deck):
                return f"the game shows more copies of card {next(iter(extra))} than its deck has"
        return Game(
            Deck(tuple(self.deck)),
            tuple(map(tuple, seen.hands)),
            bottomed=tuple(seen.bottomed),
            draws=tuple(seen.draws),
            rules=self.rules,
            game_id=self.game_id,
        )


class Matches:
    """Takes messages in order. Nothing that names a player or an account is ever read."""

    def __init__(self) -> None:
        self.games: list[LoggedGame] = []
        self._current: LoggedGame | None = None
        self._seat: int | None = None
        self._match: str | None = None  # that the deck belongs to; None just after connecting
        self._deck: list[str] | None = None
        self._submitted: list[str] | None = None  # after sideboarding, for the next game
        self._events: dict[tuple[str, int], str] = {}  # by match and seat

    def see(self, line: int, message: Json) -> None:
        for sent in message.get("greToClientEvent", {}).get("greToClientMessages", ()):
            self._see_server(line, sent, message.get("timestamp"))
        if room := message.get("matchGameRoomStateChangedEvent"):
            self._see_room(room["gameRoomInfo"].get("gameRoomConfig", {}))
        answer = message.get("payload", {})
        if "submitDeckResp" in answer:
            self._submitted = _cards(answer["submitDeckResp"]["deck"])
        elif "groupResp" in answer and self._current:
            self._current.follower.see_choice(answer["groupResp"].get("groups", ()))

    def lose_message(self) -> None:
        if self._current:
            self._current.follower.stop()
            if self._current.over:  # it may have held the next game's deck
                self._deck = None

    def _see_room(self, room: Json) -> None:
        for player in room.get("reservedPlayers", ()):
            if event := player.get("eventId", room.get("eventId")):
                self._events[room["matchId"], player["systemSeatId"]] = str(event)

    def _see_server(self, line: int, message: Json, timestamp: object) -> None:
        if "connectResp" in message:
            self._current = self._match = self._deck = None
            self._seat = message["systemSeatIds"][0]
            self._deck = _cards(message["connectResp"].get("deckMessage", {}))
        elif "submitDeckReq" in message:
            self._deck = None
        elif state := message.get("gameStateMessage"):
            info = state.get("gameInfo", {})
            if "matchID" in info:
                self._enter_game(line, message, info, timestamp)
            if self._current:
                self._current.follower.see_state(state)
                if not self._current.over:  # what follows may belong to a game whose start is lost
                    self._current.types.see_state(state)
                self._current.over |= info.get("stage") == "GameStage_GameOver"
        elif self._current:
            self._current.follower.see_request(message)

    def _enter_game(self, line: int, message: Json, info: Json, timestamp: object) -> None:
        match, number = info["matchID"], info.get("gameNumber", 1)
        if self._seat is None or self._match not in (None, match):  # the log lacks its start
            self._seat, self._deck = message["systemSeatIds"][0], None
        elif self._match is None and number > 1:
            self._deck = None  # a reconnect's deck may be the one from before sideboarding
        self._match = match
        # The seat counts, since an opponent's log of the same game shows another shuffle.
        game_id = identity.game_id("arena", identity.key_of(f"{match}/{number}/{self._seat}"))
        from_the_start = message["gameStateMessage"].get("gameStateId") == 1
        if self._current and self._current.game_id == game_id and not from_the_start:
            return
        if number > 1 and self._submitted:
            self._deck = self._submitted
        self._submitted = None
        free_mulligans = info.get("freeMulliganCount", 0)
        self._current = LoggedGame(
            line,
            game_id,
            deck=self._deck,
            rules=_RULES.get((info.get("mulliganType", "MulliganType_London"), free_mulligans)),
            labels={
                "mode": _MODES.get(info.get("matchWinCondition", ""), "unknown"),
                "event": self._events.get((match, self._seat), ""),
                "time": _time(timestamp),
            },
            follower=Follower(self._seat, free_mulligans),
            rejoined=not from_the_start and info.get("stage") != "GameStage_Start",
        )
        self.games.append(self._current)


def _cards(deck: Json) -> list[str]:
    return [card_id(card) for card in deck.get("deckCards", ())]


def _time(timestamp: object) -> str:
    try:
        number = int(str(timestamp))
        seconds = (number - _TICKS_TO_1970) // 10**7 if number > _TICKS_TO_1970 else number // 1000
        return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    except (ValueError, OverflowError, OSError):
        return ""
