"""Tables of how many marked cards, such as lands, each opening hand held."""

import numpy as np

from ..._core.rows import HIDDEN, HandCounts, Integers
from ..._errors import InputError
from ..._limits import MAX_DECK_SIZE
from ..._models.catalog import GWENT_MODELS, LONDON
from ..cells import as_label, as_small_number, as_switch
from ..options import ReadLog, ReadOptions
from .header import Header
from .table import Mask, Table, possible

_NOT_LOGGED = ("rejected", "mulligan", "mulliganed", "hidden")


def rows(table: Table, header: Header, options: ReadOptions, log: ReadLog) -> HandCounts:
    deck_size, in_deck, hand = (
        _sizes(table, name, options, log) for name in ("deck_size", "in_deck", "hand")
    )
    hits = table.parse("hits", _hits, HIDDEN, np.int64)
    found = HandCounts(
        file=table.file,
        lines=table.lines,
        counts=table.counts(),
        deck_size=deck_size,
        in_deck=in_deck,
        hand=hand,
        hits=hits,
        kept_only=kept_only(table, options),
    )
    absurd = (deck_size > MAX_DECK_SIZE) | (hand < 1) | (hand > deck_size) | (in_deck > deck_size)
    if absurd.any():
        row = np.argmax(absurd)
        raise table.error(
            row,
            f"a hand of {hand[row]} from a deck of {deck_size[row]} with {in_deck[row]} marked "
            f"cannot be. A deck has up to {MAX_DECK_SIZE:,} cards, and includes both. Correct "
            "deck_size, in_deck or hand.",
        )
    fewest, most = np.maximum(0, hand - (deck_size - in_deck)), np.minimum(hand, in_deck)

    def problem(row: int) -> str:
        if hits[row] == HIDDEN:
            return "the hand was not logged. If no rejected hand was, say so with --kept-only."
        return (
            f"{hits[row]} hits cannot happen in a hand of {hand[row]} with {in_deck[row]} marked "
            f"cards in {deck_size[row]}. Correct it to a number from {fewest[row]} to {most[row]}."
        )

    impossible = np.where(hits == HIDDEN, ~found.kept_only, (hits < fewest) | (hits > most))
    return possible(found, impossible, problem, options, log)


def kept_only(table: Table, options: ReadOptions) -> Mask:
    return table.parse("kept_only", as_switch, bool(options.flags.get("kept_only")), bool)


def _hits(cell: object) -> int:
    return HIDDEN if as_label(cell).casefold() in _NOT_LOGGED else as_small_number(cell)


def _sizes(table: Table, name: str, options: ReadOptions, log: ReadLog) -> Integers:
    given = options.flags.get(name, _from_deck(name, options))
    if given is None and name not in table.columns:
        if name != "hand":
            raise InputError(
                f"{table.file} holds hand counts, but no {name}. Add a column of that name, or "
                f"give --{name.replace('_', '-')}."
            )
        # The Gwent models are only the default for repeats; those who count lands play Magic.
        given = (LONDON if options.rule is GWENT_MODELS[0] else options.rule).hand
        log.warn(f"Assumed, since no flag or column says: a hand of {given} (--hand).")
    return table.parse(name, as_small_number, given, np.int64)


def _from_deck(name: str, options: ReadOptions) -> int | None:
    if options.deck is not None and name == "deck_size":
        return len(options.deck)
    if options.deck is not None and options.lands is not None and name == "in_deck":
        return sum(card in options.lands for card in options.deck.cards)
    return None
