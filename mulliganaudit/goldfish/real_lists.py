"""A builder's own list in a curve format."""

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import cast

from ..errors import InputError
from ..files import PathLike, is_file
from ..limits import MAX_CURVE_DECK
from ..readers.decklist import DeckLike, read_deck
from ..readers.options import ReadLog
from ..report.document import Bullets, Paragraph
from .card_words import reading_blocks, reading_keys
from .cards import read_card_list
from .curve import list_words
from .curve.format import CurveFormat, curve_format
from .curve.settings import changed
from .curve.sorting import Sorting, sort_cards
from .curve.tuning import tuned
from .format import Details, Format, Settings
from .inputs import CardsLike, find_card, is_counts
from .results import Evaluation, ListReport

_SIZE_LEEWAY = 0.1  # a deck being built is a few cards off; further off, the format is wrong
_FROM_THE_LIST = {"rock_cost": "--rock-cost", "sol_ring": "--sol-ring or --no-sol-ring"}


@dataclass(frozen=True)
class RealList:
    format: CurveFormat
    sorting: Sorting
    log: ReadLog

    @property
    def kind_names(self) -> Mapping[str, str]:
        return {card.name: kind.name for card, kind in self.sorting.kind_of.items()}

    def report(self, result: Evaluation, *, with_tuning: bool, seed: int) -> ListReport:
        cards, headline, tuning = self.sorting.cards, "", Details()
        if with_tuning:
            found = tuned(self.format, self.sorting.deck, exact=result.games is None, seed=seed)
            headline, tuning = list_words.headline(found), list_words.tuned(found, result.value)
        notes = [Bullets(self.log.notes)] if self.log.notes else []
        return ListReport(
            headline,
            Details(blocks=[Paragraph(list_words.ONLY_COST), *self.log.cautions])
            + tuning
            + list_words.sorted_cards(self.sorting),
            Details(reading_keys(cards), blocks=[*reading_blocks(cards), *notes]),
        )


def read_real_list(
    format: Format,
    deck: CardsLike,
    cards: PathLike | None,
    overrides: PathLike | None,
    settings: Settings,
) -> RealList | None:
    """None for a deck of the format's own cards."""
    has_facts = cards is not None or overrides is not None
    if has_facts and (not isinstance(format, CurveFormat) or is_counts(deck)):
        raise InputError(
            "--cards and --overrides are for a list of real cards in a curve format, such as "
            "commander, curve-40 or curve-60."
        )
    if not isinstance(format, CurveFormat) or not (has_facts or _names_real_cards(format, deck)):
        return None
    for setting, flag in _FROM_THE_LIST.items():
        if settings.get(setting) is not None:
            raise InputError(f"A real list has its own mana rocks. Leave out {flag}.")
    log = ReadLog()
    listed = read_card_list(
        cast(DeckLike, deck), cards=cards, overrides=overrides, colours=False, log=log
    )
    sorting = sort_cards(format.model, listed)
    given = {key: cost for key in ("commander", "partner") if (cost := settings.get(key))}
    model = replace(changed(sorting.model, given), deck_size=listed.size)
    _check_size(format, listed.size, len(model.commanders), log)
    if model.commanders and not listed.commanders and "commander" not in given:
        log.warn(
            "commander-assumed",
            f"The list names no commander, so one of cost {model.commanders[0]} is assumed. Put "
            "yours under the heading Commander, or give its cost as --commander.",
        )
    fitted = curve_format(format.name, model, format.rule, mulligan=format.mulligan)
    return RealList(fitted, replace(sorting, model=model), log)


def _names_real_cards(format: Format, deck: CardsLike) -> bool:
    """A file in which most names are not the format's. A few such names are more likely typos."""
    if not isinstance(deck, str | os.PathLike) or not (is_file(deck) or "\n" in str(deck)):
        return False
    names, own = read_deck(deck, ReadLog()).counts, 0
    for name in names:
        with suppress(InputError):
            find_card(name, format.all_cards, format.lands)
            own += 1
    return own < len(names) / 2


def _check_size(format: CurveFormat, shuffled: int, commanders: int, log: ReadLog) -> None:
    size, usual = shuffled + commanders, format.model.deck_size + len(format.model.commanders)
    besides = ", commanders included" if commanders else ""
    said = f"This list has {size:,} cards{besides}, and a deck of {format.name} has {usual}."
    if abs(size - usual) > _SIZE_LEEWAY * usual or shuffled > MAX_CURVE_DECK:
        raise InputError(
            f"{said} Check the list, or choose commander, curve-40, curve-60 or a TOML format "
            "with its deck_size."
        )
    if size != usual:
        log.warn("odd-size", f"{said} It is valued as it is.")
