"""Games with real cards, to check the exact chances. It shares none of their code or tables.

A land is two sets of bits: the mana of the cost that it can pay, and that it can pay on the turn
it is played. The coloured symbols come first.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ...core.arrays import Integers
from ...core.cards import COLOURS, Cost, Land
from ...jit import Stream, kernel, lean, play_in_blocks, random_below
from .rules import TableRules

_SEVEN, _NOBODY = 7, -1


class _Spell(NamedTuple):
    """Cards are numbered: first the lands, in the order of keeping, and then all the others."""

    mana: int
    coloured: int
    pays: Integers
    pays_at_once: Integers


class _Scratch(NamedTuple):
    payer: Integers  # by symbol: the land that pays it
    paying: Integers  # by land: its symbol
    reached_from: Integers  # by symbol: the land that could take it over
    queue: Integers


def play(
    cost: Cost, lands: Mapping[Land, int], size: int, rules: TableRules, games: int, seed: int
) -> tuple[int, int]:
    """In how many games the spell is cast on curve, and in how many there are enough lands."""
    spell = _spell(cost, [land for land, copies in lands.items() for _ in range(copies)])

    def block(games: int, stream: Stream) -> tuple[int, int]:
        scratch = _Scratch(*np.zeros((4, _SEVEN + cost.mana + 1), np.int64))
        settings = rules.free_mulligans, rules.mulligans, rules.on_the_draw
        return _play(spell, size, *settings, games, stream, scratch)

    cast, enough = np.sum(list(play_in_blocks(block, games, seed)), axis=0)
    return int(cast), int(enough)


def _spell(cost: Cost, lands: list[Land]) -> _Spell:
    symbols = sorted(cost.symbols, key=lambda symbol: sorted(map(COLOURS.index, symbol)))
    finds = {
        land: [found for found in lands if land.fetch and land.fetch.finds(found)] for land in lands
    }
    wanted = {found for choices in finds.values() for found in choices}

    def can_pay(land: Land, at: int) -> bool:
        if at >= len(symbols):
            return bool(land.makes)
        # Fetch lands share their targets, which pay only as many of a symbol as there are.
        supply = sum(each in wanted and bool(each.makes & symbols[at]) for each in lands)
        is_used_up = land in wanted and symbols[:at].count(symbols[at]) >= supply
        return bool(land.makes & symbols[at]) and not is_used_up

    itself = {land: [can_pay(land, at) for at in range(cost.mana)] for land in finds}

    def abilities(land: Land) -> tuple[list[bool], list[bool]]:
        choices = [land, *finds[land]]
        quick = [choice for choice in choices if not (choice.tapped or land.tapped)]
        return (
            [any(itself[choice][at] for choice in choices) for at in range(cost.mana)],
            [any(itself[choice][at] for choice in quick) for at in range(cost.mana)],
        )

    def liking(land: tuple[list[bool], list[bool]]) -> tuple[object, ...]:
        pays, at_once = land
        speed = 2 if any(at_once) and at_once == pays else 0 if any(at_once) else 1
        coloured = sum(pays[: len(symbols)])
        return coloured > 0, speed, coloured, pays, at_once

    giving = [land for land in lands if any(each.makes for each in [land, *finds[land]])]
    ranked = sorted(map(abilities, giving), key=liking, reverse=True)
    bits = np.array(ranked, np.int64).reshape(-1, 2, cost.mana) @ 2 ** np.arange(cost.mana)
    return _Spell(cost.mana, 2 ** len(symbols) - 1, bits[:, 0].copy(), bits[:, 1].copy())


@kernel
def _play(
    spell: _Spell,
    size: int,
    free_mulligans: int,
    most_mulligans: int,
    on_the_draw: bool,
    games: int,
    stream: Stream,
    scratch: _Scratch,
) -> tuple[int, int]:
    library, lands = np.arange(size), np.zeros(_SEVEN + spell.mana, np.int64)
    cast = enough = 0
    for _ in range(games):
        held = _open(spell, library, lands, free_mulligans, most_mulligans, stream, scratch)
        top, newest = _SEVEN, _NOBODY
        for turn in range(1, spell.mana + 1):
            if turn > 1 or on_the_draw:
                card = _draw(library, top, stream)
                top += 1
                if card < len(spell.pays):
                    lands[held] = card
                    newest = held if turn == spell.mana else _NOBODY
                    held += 1
        if held >= spell.mana:
            enough += 1
            cast += _can_cast(spell, lands, held, newest, scratch)
    return cast, enough


@lean
def _draw(library: Integers, top: int, stream: Stream) -> int:
    """One step of a Fisher-Yates shuffle."""
    other = top + random_below(stream, len(library) - top)
    library[top], library[other] = library[other], library[top]
    return int(library[top])


@lean
def _open(
    spell: _Spell,
    library: Integers,
    lands: Integers,
    free_mulligans: int,
    most_mulligans: int,
    stream: Stream,
    scratch: _Scratch,
) -> int:
    """Mulligan as Karsten does. The lands kept come first in ``lands``; return their number."""
    mulligans = 0
    while True:
        held = 0
        for top in range(_SEVEN):
            card = _draw(library, top, stream)
            if card < len(spell.pays):
                lands[held] = card
                held += 1
        owed = max(mulligans - free_mulligans, 0)
        spells_bottomed = min(owed, max(0, _SEVEN - held - 4 + owed))
        kept = held - (owed - spells_bottomed)
        fewest, most = 3 if mulligans < free_mulligans else 2, 4 if owed else 5
        if fewest <= kept <= most or mulligans == most_mulligans:
            if kept < held:
                _put_best_first(spell, lands, held, scratch)
            return kept
        mulligans += 1


@lean
def _put_best_first(spell: _Spell, lands: Integers, held: int, scratch: _Scratch) -> None:
    """The lands that pay one more symbol, or are untapped while none surely is; then the rest."""
    for place in range(1, held):
        earlier = 0
        while lands[earlier] < lands[place]:
            earlier += 1
        _move_up(lands, place, earlier)
    chosen, is_ready = 0, False
    _clear(scratch)
    for place in range(held):
        land = lands[place]
        _move_up(lands, place, chosen)
        pays_more = _assign(spell, lands, chosen, spell.coloured, scratch)
        if pays_more or (spell.pays_at_once[land] != 0 and not is_ready):
            is_ready |= spell.pays_at_once[land] == spell.pays[land]
            chosen += 1
        else:
            for later in range(chosen, place):
                lands[later] = lands[later + 1]
            lands[place] = land


@lean
def _move_up(lands: Integers, place: int, to: int) -> None:
    for later in range(place, to, -1):
        lands[later - 1], lands[later] = lands[later], lands[later - 1]


@lean
def _can_cast(spell: _Spell, lands: Integers, held: int, newest: int, scratch: _Scratch) -> bool:
    """Try each land, for each mana, as the casting turn's. No other play is left for the newest."""
    whole = (1 << spell.mana) - 1
    if _paid(spell, lands, held, _NOBODY, _NOBODY, whole, scratch) < spell.mana:
        return False
    for last in range(held - 1, -1, -1):
        for symbol in range(spell.mana):
            if spell.pays_at_once[lands[last]] >> symbol & 1:
                rest = whole ^ (1 << symbol)
                if _paid(spell, lands, held, last, newest, rest, scratch) == spell.mana - 1:
                    return True
    return False


@lean
def _paid(
    spell: _Spell, lands: Integers, held: int, last: int, newest: int, owed: int, scratch: _Scratch
) -> int:
    """How many of the owed symbols the lands other than these two can pay."""
    _clear(scratch)
    paid = 0
    for land in range(held):
        if land != last and land != newest:
            paid += _assign(spell, lands, land, owed, scratch)
    return paid


@lean
def _clear(scratch: _Scratch) -> None:
    for at in range(len(scratch.payer)):
        scratch.payer[at] = scratch.paying[at] = _NOBODY


@lean
def _assign(spell: _Spell, lands: Integers, new: int, owed: int, scratch: _Scratch) -> bool:
    """Find a symbol for one more land, moving others to new symbols if need be."""
    scratch.queue[0], asked, waiting = new, 0, 1
    while asked < waiting:
        land = scratch.queue[asked]
        asked += 1
        for symbol in range(spell.mana):
            if (spell.pays[lands[land]] & owed) >> symbol & 1:
                owed ^= 1 << symbol
                scratch.reached_from[symbol] = land
                if scratch.payer[symbol] == _NOBODY:
                    _hand_over(symbol, scratch)
                    return True
                scratch.queue[waiting] = scratch.payer[symbol]
                waiting += 1
    return False


@lean
def _hand_over(symbol: int, scratch: _Scratch) -> None:
    while symbol != _NOBODY:
        land = scratch.reached_from[symbol]
        scratch.payer[symbol] = land
        scratch.paying[land], symbol = symbol, scratch.paying[land]
