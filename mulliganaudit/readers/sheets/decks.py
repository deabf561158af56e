"""What a table's rows and the flags say of the deck, for hands given only by their lands."""

from typing import Any

from ...core.marking import is_basic_land
from ...errors import FlagsNeeded
from ..options import ReadLog, ReadOptions
from .cards import LAND

LANDS = frozenset([LAND])
_USUAL_SHARE = 0.35  # with fewer basics, a deck is sure to have other lands


def listed_setting(options: ReadOptions) -> dict[str, Any]:
    """As far as the decklist is sure to give it."""
    if options.deck is None:
        return {}
    lands = options.lands or options.deck_lands
    in_deck = {} if lands is None else {"in_deck": sum(c in lands for c in options.deck.cards)}
    return {"deck_size": len(options.deck), **in_deck}


def basic_lands(file: str, options: ReadOptions, log: ReadLog) -> int:
    """The lands of a deck that nothing else gives the number of."""
    cards = options.deck.cards if options.deck else ()
    basics = sum(map(is_basic_land, cards))
    if not cards or basics < _USUAL_SHARE * len(cards):
        known = f" The decklist shows only {basics} to be lands, the basic ones." * bool(cards)
        raise FlagsNeeded(
            f"{file} holds hand counts, but no in_deck: the lands in the deck.{known} Add a "
            "column of that name, fill in its cells, or give --in-deck.",
            ["--in-deck", "LANDS"],
        )
    log.warn(
        "basics-only",
        f"The deck was taken to have {basics} lands, its basic ones. If it has others, these "
        "figures are wrong: give their whole number with --in-deck.",
    )
    return basics
