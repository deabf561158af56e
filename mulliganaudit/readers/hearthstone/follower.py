"""Follow one player's cards from the offer on. An entity is one physical card.

The log never shows the order of a deck. So the record ends at the first event, other than a turn's
own draw, that could have changed or shown that order. Only what came before a draw decides whether
it is recorded: never the card itself.
"""

from collections.abc import Iterable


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
