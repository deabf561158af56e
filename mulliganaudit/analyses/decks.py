"""Cards that a user names, looked up in their deck."""

from ..core.deck import Deck
from ..core.marking import is_basic_land
from ..errors import InputError, unknown
from ..readers.decklist import Decklist
from ..readers.lands import LandsLike, few_basics, read_lands
from ..readers.options import ReadLog


def card_in(deck: Deck, name: str) -> str:
    """The deck's spelling of a name, whatever the letter case."""
    spellings = {card.casefold(): card for card in deck.counts}
    found = name if name in deck.counts else spellings.get(name.strip().casefold())
    if found is None:
        raise unknown("card", name, deck.counts)
    return found


def lands_in(decklist: Decklist, lands: LandsLike | None, log: ReadLog) -> frozenset[str]:
    """The deck's lands: those that the user names, or the list does, or else the basic ones."""
    deck = decklist.deck
    if lands is not None:
        named = {name.casefold() for name in read_lands(lands)}
        found = frozenset(name for name in deck.counts if name.casefold() in named)
        source = "as named"
    elif decklist.lands is not None:
        found, source = decklist.lands, "as the list says"
    else:
        found, source = frozenset(filter(is_basic_land, deck.counts)), "taken to be the basics"
        if caution := few_basics(deck):
            log.warn(caution.code, caution.text)
    if not found:
        raise InputError("No card of the deck is known to be a land. Name them with --lands FILE.")
    count = sum(deck.counts[name] for name in found)
    log.note(f"The lands, {source}, are {count} cards: {'; '.join(sorted(found))}.")
    return found
