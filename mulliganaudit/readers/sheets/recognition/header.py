"""The kinds of table, tried from the most telling one on."""

from .. import values
from ..casting import BY_NAME, SETTINGS, Casting, Offer
from ..header import Header, Kind
from ..statistics import BY_COLUMN
from .counts import with_count
from .hands import in_letters, of_cards, of_lands
from .tallies import of_card_places, of_chances, of_orders, of_places
from .wide import of_wide


def header_of(table: Casting) -> Header | None:
    if len(table.chosen) < len(table.options.columns):
        return None
    names_hits = "hits" in (*table.headings, *table.chosen.values())
    cards = None if names_hits else of_cards(table)
    if cards and "deck" in cards.roles and table.has("deck"):
        return cards
    of_returns = table.options.speaks_of_returns or any(map(table.has, SETTINGS["repeats"]))
    if table.has("position_") and not of_returns and table.are_shuffles:
        return None
    if returns := _of_returns(table):
        return returns
    lands = of_lands(table)
    if cards and (not lands or table.options.deck or in_letters(table, cards)):
        return cards
    if lands and (table.options.speaks_of_lands or table.has("in_deck")):
        return lands
    return of_orders(table) or of_chances(table) or lands or of_places(table)


def header_of_numbers(table: Casting) -> Header | None:
    """Headings that are bare numbers are counts or places, if the flags or the sums say so."""
    bare = {
        n: at for at, (ideas, n) in enumerate(table.said) if ideas <= {"span"} and n is not None
    }
    if len(bare) < 3 or min(bare) > 1 or list(bare) != sorted(bare) or table.are_shuffles:
        return None
    options, in_words = table.options, table.written[max(bare.values())].isalpha()
    of_lands = options.speaks_of_lands or table.has("in_deck")
    if not (of_lands or in_words):
        places = of_card_places(table, {f"position_{n}": at for n, at in bare.items()})
        if places or not (options.speaks_of_returns and any(s.ideas for s in table.said)):
            return places
    stem, column = ("lands_", "hits") if of_lands else ("repeats_", "repeats")
    more = [Offer(BY_NAME, at, f"{stem}{number}") for number, at in bare.items()]
    is_short = max(bare) <= values.MOST_IN_HAND
    return of_wide(table, stem, SETTINGS[column], more) if is_short else None


def _of_returns(table: Casting) -> Header | None:
    """Where returned cards lay, how many came back, or any further statistic."""
    if positions := table.cast(Kind.POSITIONS, "position_", SETTINGS["repeats"]):
        places = {role: positions.roles[role] for role in positions.outcomes}
        return of_card_places(table, places) or positions
    wide = of_wide(table, "repeats_", SETTINGS["repeats"])
    if wide and len(wide.outcomes) > 1:
        return wide
    columns = sorted(BY_COLUMN.keys() - {"hits"}, key=lambda name: name != "repeats")
    headers = (table.cast(Kind.COUNTS, column, SETTINGS[column]) for column in columns)
    return next((with_count(table, header) for header in headers if header), None)
