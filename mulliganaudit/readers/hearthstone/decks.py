"""Whether the deck that a user gave can stand for the one that the log does not show.

Nothing in a log says which deck a game used. To pick out the games that fit a list would pick them
by their cards, so the list is used for all of them or for none.
"""

from collections.abc import Sequence
from dataclasses import replace

from ...core.consistency import impossibility
from ...core.deck import Deck
from ...core.game import Game

_NOT_USED = "--deck was not used for the Hearthstone games, as {}."
NOT_LISTED_LATER = _NOT_USED.format("they were converted without it")


def why_unlisted(games: Sequence[Game], deck: Deck, quests: bool) -> str | None:
    if quests:
        return _NOT_USED.format("a quest is always offered, so the offer is no fair deal")
    misfits = sum(len(g.deck) != len(deck) or bool(impossibility(listed(g, deck))) for g in games)
    if not misfits:
        return None
    return _NOT_USED.format(
        f"it does not fit {misfits:,} of {len(games):,}. It must list card ids, such as EX1_008, "
        "and be the deck of every game"
    )


def listed(game: Game, deck: Deck) -> Game:
    return replace(game, deck=deck, entities=None)
