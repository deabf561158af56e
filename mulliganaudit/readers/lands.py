"""Which cards are lands."""

import csv
import io
import os
import re
from collections.abc import Iterable
from dataclasses import replace

from ..core.game import Game
from ..errors import InputError, quoted
from ..files import PathLike, is_file
from .cells import as_label, column_name
from .decklist import card_names
from .identity import is_from_arena
from .streams import TextStream, open_text

LandsLike = PathLike | Iterable[str]

_MOST_LINES = 500_000  # every printing of every Magic card takes about 100,000


def read_lands(lands: LandsLike) -> frozenset[str]:
    """Names, or a file of them. 17lands' cards.csv also gives the ids that Arena's logs use."""
    if isinstance(lands, str | os.PathLike):
        if not is_file(lands):
            raise InputError(
                f"There is no file named {quoted(os.fspath(lands))}. The lands are a file with "
                "one name a line or, in Python, a list of names."
                + " For their number, give --in-deck (in odds, --land-count)."
                * os.fspath(lands).isdecimal()
            )
        with open_text(lands) as text:
            names = _names_in(text)
    elif isinstance(lands, Iterable):
        names = list(map(as_label, lands))
    else:
        raise InputError(f"The lands are a file or a list of names, not {quoted(lands)}.")
    if not any(names):
        raise InputError(f"No land is named in {quoted(str(lands))}. Write one name a line.")
    return frozenset(filter(None, names))


def with_given_lands(game: Game, lands: frozenset[str] | None, *, as_stored: bool = False) -> Game:
    """The user's lands stand in place of a record's own, if they name any card of the deck.

    as_stored: the game may be written out again, so it keeps all but what a log only guessed.
    """
    if not lands or (game.lands is lands and not (game.lands_learned or game.untyped)):
        return game
    if as_stored and not is_from_arena(game):
        return game
    if (as_stored or game.lands or game.untyped) and lands.isdisjoint(game.deck.counts):
        return game
    return replace(game, lands=lands, lands_learned=frozenset(), untyped=frozenset())


def _names_in(text: TextStream) -> list[str]:
    lines = []
    for number, line in enumerate(io.TextIOWrapper(text.binary, "utf-8"), 1):
        if number > _MOST_LINES or len(line) > csv.field_size_limit():
            raise InputError(f"{text.name} is too long to be a list of lands or of cards.")
        lines.append(line.removesuffix("\n"))
    try:
        header = [column_name(cell) for cell in next(csv.reader(lines), [])]
        if "name" not in header:
            return card_names(lines)
        cards = list(csv.DictReader(lines[1:], header, restval=""))
    except csv.Error as error:
        raise InputError(f"{text.name} is not valid CSV ({error}). Save it again.") from error
    if types := next((name for name in ("types", "type_line", "type") if name in header), None):
        # A spell with a land on its back is not a land in the hand.
        cards = [card for card in cards if re.search(r"\bLand\b", card[types].split("//")[0])]
    return [as_label(card[key]) for card in cards for key in ("name", "id") if key in header]
