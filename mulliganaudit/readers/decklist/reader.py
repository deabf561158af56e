"""From whatever a user gives as a deck to the cards that are shuffled."""

import os
import re
import sys
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

import orjson

from ...core.deck import Deck
from ...core.marking import is_basic_land
from ...documents import within_reason
from ...errors import InputError, at_line, quoted
from ...files import PathLike, is_file, read_small_text
from ...limits import MAX_DECK_SIZE, MAX_LINE_BYTES
from ...models.card_games import find_game
from ..cells import as_label
from ..options import ReadLog
from ..streams import open_text
from . import plain, table
from .entries import DECK, Entry, Listing, cards_in, refusal
from .exports import entry, read_hearthstone, read_mtgjson, read_scryfall, read_swudb, read_xml
from .headings import LANDS, SPELLS, meaning_of
from .size import settled

DeckLike = Deck | Mapping[str, int] | PathLike | Iterable[str]

# "10,000 Needles" is a name.
_MORE_COLUMNS = re.compile(r"[,;][0-9]+(?<!,000)(?:[,;]|$)")
_JSON = re.compile(r'^(?:\[\s*)?\{\s*(?:"|\Z)|\A\s*\[\s*"', re.MULTILINE)

# Beyond these shares, a category is more likely to be a part of the lands, or to have run on.
_FEWEST, _MOST = 0.25, 0.7


@dataclass(frozen=True)
class Decklist:
    """lands: all the names that are lands, if the list says which they are."""

    deck: Deck
    lands: frozenset[str] | None = None


def read_deck(deck: DeckLike, log: ReadLog | None = None, deck_size: int | None = None) -> Deck:
    return read_decklist(deck, log, deck_size).deck


def read_decklist(
    deck: DeckLike,
    log: ReadLog | None = None,
    deck_size: int | None = None,
    game: str | None = None,
    spare: int = 0,
) -> Decklist:
    """The cards that are shuffled, in list order.

    What is left out is said in ``log``, or else on standard error. For the rest, see ``settled``.
    """
    if isinstance(deck, Deck):
        return Decklist(deck)
    if isinstance(deck, Mapping):
        return Decklist(Deck.from_counts(deck))
    if not isinstance(deck, str | os.PathLike):
        if not isinstance(deck, Iterable):
            raise InputError(f"A deck is a decklist, counts by name or cards, not {quoted(deck)}.")
        return Decklist(Deck(tuple(map(as_label, deck))))
    told = ReadLog() if log is None else log
    listing = _written(deck, told)
    if isinstance(listing, Deck):
        return Decklist(listing)
    main = shuffled(listing.file, settled(listing, deck_size, find_game(game), spare), told)
    cards = Deck(tuple(each.name for each in main for _ in range(each.cards)))
    decklist = Decklist(cards, _lands_of(listing.file, main, told))
    for said in told.notes if log is None else ():
        print(said, file=sys.stderr)
    return decklist


def read_listing(deck: DeckLike, log: ReadLog) -> Listing:
    """Every line of a list, before any is left out."""
    listing = _written(deck, log) if isinstance(deck, str | os.PathLike) else read_deck(deck, log)
    if isinstance(listing, Listing):
        return listing
    entries = [Entry(0, name, copies) for name, copies in listing.counts.items()]
    return Listing("the deck", entries, has_parts=False)


def _written(deck: PathLike, log: ReadLog) -> Listing | Deck:
    text = os.fspath(deck)
    if is_file(deck):
        return _from_text(text, _text_of(text), log)
    if "\n" in text:
        return _from_text("the decklist", text, log)
    if "=" in text:
        return Listing("the deck", _pairs(text), has_parts=False)
    raise InputError(
        f"There is no file named {quoted(text)}. A deck is a decklist file, or pairs such as "
        "Land=24,Spell=36."
    )


def _text_of(file: str) -> str:
    if not file.lower().endswith(".json"):
        return read_small_text(file)
    # With every card's rulings and translations, an MTGJSON deck may pass a megabyte.
    with open_text(file) as text:
        content = text.binary.read(MAX_LINE_BYTES + 1)
    if len(content) > MAX_LINE_BYTES:
        raise InputError(f"{file} is over the limit of {MAX_LINE_BYTES:,} bytes for one deck.")
    return content.decode(errors="replace")


def _pairs(text: str) -> list[Entry]:
    # Names may hold commas, so a pair ends only at the comma after its count.
    *parts, rest = re.split(r"=\s*([0-9]{1,9})\s*(?:,|$)", text)
    names = [as_label(name) for name in parts[::2]]
    for piece in [*names, rest.strip() and rest + "="]:
        if "=" in piece:
            raise InputError(
                f"Cannot read {quoted(piece.removesuffix('='))} in the deck. Write pairs with "
                "whole numbers, such as Land=24,Spell=36."
            )
    return [Entry(0, name, int(count)) for name, count in zip(names, parts[1::2], strict=True)]


def _from_text(file: str, text: str, log: ReadLog) -> Listing | Deck:
    if "\0" in text:
        raise InputError(f"{file} is not a text file. Save the decklist as plain text.")
    if order := _starting_order(text):
        return Deck(tuple(map(as_label, order)))
    entries = _json_entries(file, text)
    if entries is None:
        entries = read_xml(file, text)
    if entries is None:
        entries = read_hearthstone(text)
    if entries is None:
        listing = table.read(file, text, log) or plain.read(file, text, log)
    else:
        listing = Listing(file, entries)
    # A count that cannot be is an error, and comes before any question about the size.
    _spelled_alike(file, [each for each in listing.entries if each.part == DECK])
    return listing


def _starting_order(text: str) -> list[str | int]:
    """Written as a shuffle is: a JSON array, or numbers on one line."""
    if re.fullmatch(r"[0-9]+(?:[ ,]+[0-9]+){2,}+", text.strip()):
        return re.findall("[0-9]+", text)
    with suppress(orjson.JSONDecodeError):
        cards = orjson.loads(text)
        if isinstance(cards, list) and all(isinstance(card, str | int) for card in cards):
            return cards
    return []


def _json_entries(file: str, text: str) -> list[Entry] | None:
    if not (start := _JSON.search(text) or re.match(r'\s*\{\s*"', text)):
        return None
    try:
        document = within_reason(file, orjson.loads(text[start.start() :]))
    except orjson.JSONDecodeError as error:
        line = text.count("\n", 0, start.start()) + error.lineno
        problem = f"the JSON is damaged or cut short ({error.msg}). Export the deck again."
        raise at_line(file, line, problem) from error
    for read in (read_mtgjson, read_scryfall, read_swudb):
        if (entries := read(file, document)) is not None:
            return entries
    if isinstance(document, dict) and all(type(copies) is int for copies in document.values()):
        return [entry(file, name, copies, DECK, "") for name, copies in document.items()]
    raise InputError(
        f"{file} is JSON, but not a deck from MTGJSON, Scryfall or SWUDB, an array of names or "
        "counts by name. Export the deck as text."
    )


def shuffled(file: str, entries: list[Entry], log: ReadLog) -> list[Entry]:
    """The lines of the deck itself. A note names the rest."""
    left_out: Counter[str] = Counter()
    for each in entries:
        if each.part != DECK:
            left_out[each.part] += each.cards
    for part, cards in left_out.items():
        log.note(f"Left out of {file}, as not shuffled in: the {part} ({cards:,}).")
    main = _spelled_alike(file, [each for each in entries if each.part == DECK and each.cards])
    if not main:
        outside = f" outside the {' and the '.join(left_out)}" if left_out else ""
        raise InputError(
            f"There is no card in {file}{outside}. Write lines such as '4 Lightning Bolt', under "
            "the heading Deck if the list has headings."
        )
    return main


def _spelled_alike(file: str, entries: list[Entry]) -> list[Entry]:
    """Checked, and with the first spelling of each name."""
    spelled, room = [], MAX_DECK_SIZE
    spellings: dict[str, str] = {}
    for each in entries:
        if not 0 <= each.cards <= room:
            raise refusal(
                file,
                each.line,
                f"{quoted(each.cards)} of {quoted(each.name)} cannot be: a deck has from 1 to "
                f"{MAX_DECK_SIZE:,} cards. Correct the count.",
            )
        if _MORE_COLUMNS.search(each.name):
            raise refusal(
                file,
                each.line,
                "this looks like a row of a table, not a card. A decklist has lines such as "
                "'4 Lightning Bolt', or columns headed Count and Name.",
            )
        room -= each.cards
        # Single letters are symbols, in which case matters; in a name it is a slip.
        key = each.name.casefold() if len(each.name) > 2 else each.name
        # Some programs pad a Yu-Gi-Oh passcode to eight digits.
        key = key.lstrip("0") if re.fullmatch("[0-9]{8}", key) else key
        spelled.append(replace(each, name=spellings.setdefault(key, each.name)))
    return spelled


def _lands_of(file: str, deck: list[Entry], log: ReadLog) -> frozenset[str] | None:
    lands, two_faced = _by_type(deck), []
    if not lands:
        lands = _by_category(deck)
        # Players file a spell with a land on its back under lands. A Pathway is a land either way.
        two_faced = [e.name for e in lands if "//" in e.name and "pathway" not in e.name.lower()]
    names = frozenset(entry.name for entry in lands) - set(two_faced)
    if not names or any(is_basic_land(e.name) and e.name not in names for e in deck):
        return None
    if two_faced:
        log.note(
            f"{file} files cards with two faces under its lands. They were taken for spells: "
            f"{'; '.join(dict.fromkeys(two_faced))}. If the front is a land, give --lands FILE."
        )
    return names


def _by_type(deck: list[Entry]) -> list[Entry]:
    return list(filter(_has_land_in_front, deck)) if all(e.type_line for e in deck) else []


def _has_land_in_front(entry: Entry) -> bool:
    front, parted, _ = entry.type_line.lower().partition("//")
    types = set(re.findall(r"\w+", front))
    # Some tables run the types of both faces together.
    is_mixed = "//" in entry.name and not parted
    spells = {"instant", "sorcery", "creature", "enchantment", "artifact"}
    return "land" in types and not (is_mixed and types & spells)


def _by_category(deck: list[Entry]) -> list[Entry]:
    if any(entry.categories is None for entry in deck):
        return []
    lands = [entry for entry in deck if _is_filed(entry, LANDS)]
    others = [entry for entry in deck if not _is_filed(entry, LANDS)]
    # Such as "Pain lands", which are lands, or "Extra lands", which may be spells that find them.
    if any(re.search(r"(?i)lands?$", name) and not meaning_of(name) for name in _filed(others)):
        return []
    share = cards_in(lands) / cards_in(deck)
    is_by_type = all(_is_filed(entry, SPELLS) for entry in others)
    return lands if share <= _MOST and (is_by_type or share >= _FEWEST) else []


def _filed(entries: list[Entry]) -> list[str]:
    return [category for entry in entries for category in entry.categories or ()]


def _is_filed(entry: Entry, meaning: str) -> bool:
    return meaning in map(meaning_of, _filed([entry]))
