"""The deck that ``odds`` is asked about, and the cards of it that are looked at."""

from dataclasses import dataclass

from ...core.deck import Deck
from ...errors import InputError, whole_number
from ...limits import MAX_DECK_SIZE
from ...models.card_games import find_game
from ...models.mulligans.rules import Rule
from ...readers.decklist import Decklist
from ...readers.lands import LandsLike
from ...readers.options import ReadLog
from ..decks import lands_in
from .wants import LANDS, Want


@dataclass(frozen=True)
class AskedDeck:
    """The arguments that describe the deck, each None if it was not given."""

    decklist: Decklist | None
    deck_size: int | None
    land_count: int | None
    named_lands: LandsLike | None
    log: ReadLog

    @property
    def cards(self) -> Deck | None:
        return self.decklist.deck if self.decklist else None

    @property
    def tells_lands(self) -> bool:
        return self.land_count is not None or self.named_lands is not None

    def size(self, hand: int) -> int:
        cards = self.cards
        if cards is not None and self.deck_size not in (None, len(cards)):
            raise InputError(
                f"The deck has {len(cards)} cards, but the deck size given is {self.deck_size}."
            )
        if cards is None and self.deck_size is None:
            raise InputError("Give the deck: --deck-size N, or --deck FILE.")
        size = len(cards) if cards is not None else self.deck_size
        return whole_number(f"With a hand of {hand}, the deck size", size, hand, MAX_DECK_SIZE)

    def lands(self) -> Want:
        if self.land_count is not None:
            return Want(LANDS, whole_number("land_count", self.land_count, 0, self.size(1)))
        if self.decklist is None:
            raise InputError("Say how many lands the deck has: --land-count N, or --deck FILE.")
        names = lands_in(self.decklist, self.named_lands, self.log)
        return Want(LANDS, sum(self.decklist.deck.counts[name] for name in names), names=names)


def draws_by(rule: Rule, turn: int | None, on_the_draw: bool) -> tuple[int, str]:
    """The cards drawn after the hand, and that moment in words."""
    if turn is None and not on_the_draw:
        return 0, "in the opening hand"
    turn = whole_number("turn", 1 if turn is None else turn, 1, MAX_DECK_SIZE)
    if not (game := find_game(rule.game)).one_draw_a_turn:
        raise InputError(
            f"Under {rule.name} the cards drawn do not go one a turn, so give no --turn or "
            "--on-the-draw. With no mulligan, --seen counts the hand and the draws together."
        )
    first_draws = on_the_draw or game.first_player_draws
    return turn - (not first_draws), f"by turn {turn} on the {'draw' if on_the_draw else 'play'}"
