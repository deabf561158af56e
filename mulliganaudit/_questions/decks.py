"""Cards that a user names, looked up in their deck."""

from .._core.deck import Deck
from .._core.marking import is_basic_land
from .._errors import InputError, unknown
from .._reading.lands import LandsLike, read_lands


def card_in(deck: Deck, name: str) -> str:
    """The deck's spelling of a name, whatever the letter case."""
    spellings = {card.casefold(): card for card in deck.counts}
    found = name if name in deck.counts else spellings.get(name.strip().casefold())
    if found is None:
        raise unknown("card", name, deck.counts)
    return found


def lands_in(deck: Deck, lands: LandsLike | None) -> frozenset[str]:
    """The deck's lands: those of a list, or else the basic ones."""
    listed = None if lands is None else read_lands(lands)
    found = frozenset(
        name for name in deck.counts if (is_basic_land(name) if listed is None else name in listed)
    )
    if not found:
        raise InputError("No card of the deck is known to be a land. Name them with --lands FILE.")
    return found
