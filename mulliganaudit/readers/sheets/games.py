"""Tables of whole games: the keys of the games format as columns, or a player's own sheet."""

import re
from dataclasses import replace
from typing import Any

import numpy as np

from ...core.arrays import Integers
from ...core.rows import MULLIGANED, Games
from ...errors import FlagsNeeded, InputError, quoted
from ...models.catalog import LONDON
from ...models.mulligans.rules import RedrawRule
from ..cells import as_label, as_small_number
from ..games import games_of
from ..options import ReadLog, ReadOptions
from ..records import CARD_KEYS, OPTIONAL_KEYS, as_cards, as_hands
from .batch import TableBatch
from .cards import LAND, SPELL, cards_in, is_card, kind_of
from .decks import LANDS, lands_and_spells
from .header import Header
from .outcomes import hand_settings
from .roles import number_in

_NAMES_CARDS = re.compile(
    r"\w+_hand|hand_after\w*|(?:\w+_)?(?:bottom(?:ed)?|drawn|draws|replacements?)(?:_\w+)?|"
    r"(?:draw|mulligan)_?[0-9]+|first_draw"
)
_MOSTLY = 0.9
_BITS = {"1": LAND, "0": SPELL}

Columns = dict[str, Any]  # by key of the games format, a value for each row


def card_rows(table: TableBatch, header: Header, options: ReadOptions, log: ReadLog) -> Games:
    _check_columns(table.file, header, options, log)
    columns: Columns = {
        key: _cards(table, key, options) if key in CARD_KEYS else table.parse(key, _same)
        for key in (*CARD_KEYS, *OPTIONAL_KEYS)
        if key in header.roles and key != "hands"
    }
    columns["hands"] = _hands(table, header, options)
    if drawn := header.numbered("draw_"):
        columns["draws"] = _across(table, drawn, options)
    if "deck" not in columns and _in_letters(columns["hands"], options):
        return _of_lands_and_spells(table, header, columns, options, log)
    if "deck" not in columns and options.deck is None:
        raise FlagsNeeded(
            f"{table.file} names cards, but the game has no deck. List every card under deck, "
            "or give the decklist with --deck.",
            ["--deck", "DECKLIST"],
        )
    if "deck" not in columns and options.deck_lands and not options.lands:
        options = replace(options, lands=options.deck_lands)
    return _games(table, header, columns, options, log)


def count_rows(table: TableBatch, header: Header, options: ReadOptions, log: ReadLog) -> Games:
    """From the lands in each hand, and in the draws."""
    sizes = [setting.hand for setting in hand_settings(table, header, options, log)]
    rule = options.rule if isinstance(options.rule, RedrawRule) else LONDON
    hands: list[list[list[str]]] = [[] for _ in sizes]
    for taken, name in enumerate(("hits", *header.numbered("hits_"))):
        fewer = rule.hand - rule.cards_dealt(taken)
        for row, lands in enumerate(table.parse(name, as_small_number)):
            if lands is not None and len(hands[row]) < taken:
                raise table.error(row, f"{name} is filled in, but not the hand before it.")
            if lands is not None:
                hands[row].append(_spelled_out(table, row, lands, sizes[row] - fewer))
    columns: Columns = {"hands": hands}
    counted = "lands_drawn" in header.roles
    if drawn := header.numbered("draw_"):
        columns["draws"], counted = _across(table, drawn, options), False
    elif "draws" in header.roles:
        columns["draws"], counted = _cards(table, "draws", options), False
    elif counted:
        columns["draws"] = _counted_draws(table, hands, log)
    games = _of_lands_and_spells(table, header, columns, options, log)
    return replace(games, draws_in_order=not counted)


def _counted_draws(table: TableBatch, hands: list[list[list[str]]], log: ReadLog) -> list[Any]:
    """Some count the hand among the cards drawn. Then no row has fewer of either kind."""
    lands = table.parse("lands_drawn", as_small_number, -1, np.int64)
    if "cards_drawn" in table.columns:
        cards = table.parse("cards_drawn", as_small_number, -1, np.int64)
    else:
        spells = table.parse("spells_drawn", as_small_number, -1, np.int64)
        cards = np.where(spells < 0, -1, lands + spells)
    if (half := (lands < 0) != (cards < 0)).any() and (half & (cards > 0)).any():
        raise table.error(np.argmax(half & (cards > 0)), "lands_drawn is empty. Write 0 for none.")
    shown = (lands >= 0) & (cards > 0)
    held, size = np.array([(own[-1].count(LAND), len(own[-1])) for own in hands]).T
    if not shown.any():
        return [()] * len(table)
    lands_include = (lands >= held)[shown].mean() >= _MOSTLY
    lands = lands - held * lands_include
    cards_include = (cards - size >= lands)[shown].mean() >= _MOSTLY
    seen = [
        "seen" in table.headings.get(name, "").lower() for name in ("lands_drawn", "cards_drawn")
    ]
    if seen == [False, True] and cards_include and not lands_include:
        log.note("The cards seen were taken to include the hand, and the lands drawn not to.")
    elif lands_include and cards_include:
        log.note("The cards drawn were taken to include the hand, as hardly a row has fewer.")
    elif lands_include or cards_include or any(seen):
        log.warn(
            "unread-cards",
            f"The draws of {table.file} were left out, as it is unclear whether their counts "
            "include the hand. Count both the lands and the cards from the first draw on.",
        )
        return [()] * len(table)
    cards = cards - size * cards_include
    shown &= (lands >= 0) & (cards >= lands) | (not cards_include)
    return [
        _spelled_out(table, row, lands[row], cards[row]) if shown[row] else ()
        for row in range(len(table))
    ]


def _spelled_out(table: TableBatch, row: int, lands: int, cards: int) -> list[str]:
    if not lands <= cards <= 1_000:
        raise table.error(row, f"{lands} lands cannot be among {cards} cards. Correct the row.")
    return [LAND] * lands + [SPELL] * (cards - lands)


def _of_lands_and_spells(
    table: TableBatch, header: Header, columns: Columns, options: ReadOptions, log: ReadLog
) -> Games:
    def kinds(row: int, cards: Any) -> list[str]:
        found = [kind_of(card) or _BITS.get(card) for card in map(as_label, cards)]
        if None in found:
            problem = f"{quoted(cards[found.index(None)])} is neither a land (L) nor a spell (S)."
            raise table.error(row, f"{problem} Write one of the two.")
        return [str(kind) for kind in found]

    sized = replace(options, flags={"hand": 1, **options.flags})
    settings = hand_settings(table, header, sized, log)
    columns["deck"] = [lands_and_spells(each.deck_size, each.in_deck) for each in settings]
    columns["hands"] = [[kinds(r, hand) for hand in own] for r, own in enumerate(columns["hands"])]
    for key in columns.keys() & {"draws", "bottomed", "returned", "replacements"}:
        columns[key] = [cards and kinds(row, cards) for row, cards in enumerate(columns[key])]
    columns["list_order_known"] = [False] * len(table)
    return _games(table, header, columns, replace(options, lands=LANDS), log)


def _games(
    table: TableBatch, header: Header, columns: Columns, options: ReadOptions, log: ReadLog
) -> Games:
    if "count" in table.columns:
        columns["count"] = table.counts().tolist()
    records = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    marks = table.mulligans(header.mulligans)
    if header.first_hands:
        _stop_at_unlisted_hands(records, marks)
    games = games_of(table.file, zip(table.lines.tolist(), records, strict=True), options, log)[0]
    if marks is None or header.first_hands:
        return games
    return replace(games, mulligans=marks[np.searchsorted(table.lines, games.lines)])


def _stop_at_unlisted_hands(records: list[dict[str, Any]], marks: Integers | None) -> None:
    """The hands are the first ones, so after a further mulligan the draws are of another deal."""
    for row, record in enumerate(records):
        taken = record.pop("mulligans", None)
        marked = marks is not None and marks[row] == MULLIGANED
        least = marked if taken is None else as_small_number(taken)
        if least >= len(record["hands"] or ()) and not record.get("returned"):
            record["draws"] = record["bottomed"] = ()


def _check_columns(file: str, header: Header, options: ReadOptions, log: ReadLog) -> None:
    """Cards under a heading that we do not know would be missing from every game."""
    if header.outcomes[0].startswith("hand_"):
        for number, name in enumerate(header.outcomes, min(1, number_in(header.outcomes[0]))):
            if number_in(name) != number:
                raise InputError(
                    f"{file} has a column {name} but no hand_{number}. Name the hands hand_1, "
                    "hand_2... in the order that they were offered."
                )
    others = (h for at, h in enumerate(header.headings) if at not in header.roles.values())
    unused = (name for name in others if name not in (options.labels or ()))
    if unread := [name for name in unused if _NAMES_CARDS.fullmatch(name) and "land" not in name]:
        log.warn(
            "unread-cards",
            f"{file}: no cards were read from {', '.join(map(quoted, unread))}. Columns of cards "
            "are named hand_1, hand_2..., returned, replacements, bottomed and draws.",
        )


def _hands(table: TableBatch, header: Header, options: ReadOptions) -> Any:
    """From one column, from ``hand_1``, ``hand_2``..., or from a column a card."""
    if header.outcomes[0].startswith("card_"):
        return [[hand] for hand in _across(table, header.outcomes, options)]
    if len(header.outcomes) == 1:

        def hands_in(cell: Any) -> Any:
            return as_hands(cell) if _as_stored(cell, table) else [cards_in(cell, options.deck)]

        return table.parse(header.outcomes[0], hands_in, [])
    offered = zip(*(_cards(table, name, options) for name in header.outcomes), strict=True)
    hands = [list(row) for row in offered]
    for row in hands:
        while row and not row[-1]:
            row.pop()
    return hands


def _cards(table: TableBatch, name: str, options: ReadOptions) -> Any:
    def cards(cell: Any) -> Any:
        return as_cards(cell) if _as_stored(cell, table) else cards_in(cell, options.deck)

    return table.parse(name, cards, None if name in ("deck", "lands") else [])


def _as_stored(cell: Any, table: TableBatch) -> bool:
    """Whether it is written as the games format has it, where a comma is part of a name."""
    if not isinstance(cell, str) or "deck" in table.columns:
        return True
    return "|" in cell or cell.lstrip().startswith("[")


def _across(table: TableBatch, names: tuple[str, ...], options: ReadOptions) -> list[list[str]]:
    cards = zip(*(table.parse(name, as_label, "") for name in names), strict=True)
    return [[card for card in row if card not in ("", "-")] for row in cards]


def _in_letters(hands: Any, options: ReadOptions) -> bool:
    """Whether most cards are only said to be lands or spells, which are not the deck's names."""
    cards = [as_label(card) for own in hands[:50] for hand in own for card in hand]
    if options.deck and all(card in options.deck.counts for card in cards):
        return False
    letters = sum(is_card(card, None) or card in _BITS for card in cards)
    return 2 * letters > len(cards)


def _same(cell: object) -> object:
    return cell
