"""From a decklist to its cards, with what each costs and what mana it makes."""

from collections import Counter

from ...core.cards import Card, CardList
from ...errors import InputError, quoted
from ...files import PathLike, read_small_text
from ...readers.decklist import DeckLike
from ...readers.decklist.entries import COMMANDER, Entry, cards_in
from ...readers.decklist.reader import Listing, read_listing, shuffled
from ...readers.options import ReadLog
from . import cautions
from .abilities import ANY_COLOUR
from .commanders import MOST_COMMANDERS, with_commanders
from .costs import colours_in
from .lands import Setting, kinds_of
from .library import Known, Library
from .names import by_key, look_up
from .rows import Row, facts_in, read_rows, reprinted
from .understanding import card_of

_COMMANDER_SIZES = (98, 99, 100)


def read_card_list(
    deck: DeckLike,
    *,
    cards: PathLike | None = None,
    overrides: PathLike | None = None,
    colours: bool = True,
    log: ReadLog,
) -> CardList:
    """cards: a file of card facts, for those that the deck's own file lacks.
    overrides: the user's table of corrections, which wins over everything.
    colours: refuse a land whose colours nothing gives. Otherwise it is colourless and untapped.
    """
    listing = read_listing(deck, log)
    rows = {} if overrides is None else read_rows(str(overrides), read_small_text(overrides))
    corrections, library = by_key(rows), Library(cards, log)

    def find(entry: Entry) -> Known | None:
        return _overridden(library.find(listing.file, entry), look_up(entry.name, corrections))

    listing = with_commanders(listing, lambda entry: _can_command(find(entry)), log)
    main, commanders = shuffled(listing, log), _commanders(listing)
    found = {entry.name: find(entry) for entry in reversed([*commanders, *main])}
    known = {name: each for name, each in reversed(found.items()) if each}
    if len(known) < len(found):
        raise library.unknown([name for name in reversed(found) if name not in known])
    cautions.check_facts(known, log, colours=colours)
    cautions.note_overrides(rows, known, log)
    if not commanders:
        cautions.check_without_commander(known, log)
    setting = _setting([known[entry.name] for entry in commanders], known, cards_in(main))
    read = {name: _card(name, each, setting) for name, each in known.items()}
    copies: Counter[Card] = Counter()
    for entry in main:
        copies[read[entry.name]] += entry.cards
    card_list = CardList(dict(copies), tuple(read[entry.name] for entry in commanders))
    cautions.check_lands(card_list, log, colours=colours)
    return card_list


def _overridden(known: Known | None, row: Row | None) -> Known | None:
    if row is None:
        return known
    if known is None:
        return Known(facts, row) if (facts := facts_in(row)) else None
    return Known(reprinted(known.facts, row), row.over(known.row))


def _can_command(known: Known | None) -> bool:
    """A table's types may leave out "Legendary"."""
    if known is None:
        return True
    front = known.facts.faces[0]
    return not front.is_a("land") and (front.is_a("legendary") or not known.has_text)


def _commanders(listing: Listing) -> list[Entry]:
    entries = [entry for entry in listing.entries if entry.part == COMMANDER and entry.cards]
    if (count := sum(entry.cards for entry in entries)) > MOST_COMMANDERS:
        raise InputError(
            f"{listing.file} has {count:,} commanders, and a deck has one or two. Put the other "
            "cards under the heading Deck."
        )
    return [entry for entry in entries for _ in range(entry.cards)]


def _setting(commanders: list[Known], known: dict[str, Known], size: int) -> Setting:
    """A table gives no colour identity, but every card of a legal deck lies within it."""
    is_told = commanders and all(each.has_text for each in commanders)
    facts = [each.facts for each in (commanders if is_told else known.values())]
    symbols = (card.identity + "".join(face.cost for face in card.faces) for card in facts)
    lands = [face for each in known.values() for face in each.facts.land_faces]
    return Setting(
        colours_in("".join(symbols)) & ANY_COLOUR,
        is_multiplayer=bool(commanders) or size in _COMMANDER_SIZES,
        land_kinds=frozenset().union(*map(kinds_of, lands)),
    )


def _card(name: str, known: Known, setting: Setting) -> Card:
    try:
        return card_of(name, known.facts, known.row, setting)
    except InputError as error:
        raise InputError(
            f"For {quoted(name)}, {error} Give its mana_cost in a table as --overrides."
        ) from error
