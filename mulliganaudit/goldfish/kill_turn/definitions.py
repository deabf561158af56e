"""Kill-turn formats as users define them: in TOML, or with a policy in Python."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import fields
from functools import partial
from typing import Any

from ...errors import InputError, check_keys, quoted, unknown, whole_number
from ...limits import MAX_KILL_TURN_CARDS
from ...models.catalog import RuleLike
from ..definitions import LIMIT_KEYS, card_names, card_sections, checked_name, limits_in
from ..format import Limits
from ..inputs import LimitLike, narrowed, true_or_false
from ..rules import redraw_rule
from . import wolf_run, words
from .format import KillTurnFormat
from .policy import Policy
from .python_policy import PythonPolicy, Turn
from .toml_policy import MOST, MOST_COMBO_PIECES, Card, TomlPolicy

_KEYS = ("version", "name", "score", "deck_size", "life", "rules", "on_the_draw", "cards")


def define_format(
    name: str,
    cards: Sequence[str],
    policy: Callable[[Turn], object],
    *,
    lands: Sequence[str] = (),
    limits: Mapping[str, LimitLike] | None = None,
    deck_size: int = 60,
    life: int = 20,
    rules: RuleLike = "paris",
    on_the_draw: bool = False,
    description: Sequence[str] = (),
) -> KillTurnFormat:
    """A kill-turn format for ``evaluate`` and ``optimize``, played by a Python function.

    policy: plays one ``Turn``. Its answers are remembered, so it must depend on nothing else.
    lands: the cards by which keep tables are sorted, and which the fixed keep rule counts.
    limits: by card, an exact count, or ``(fewest, most)`` with None for an open end.
    description: sentences on the cards and their play, for the results to repeat.
    """
    if not callable(policy):
        raise InputError(f"A policy is a function of one turn, not {quoted(policy)}.")
    names = card_names(cards, MAX_KILL_TURN_CARDS)
    told = [description] if isinstance(description, str) else description
    table = {"deck_size": deck_size, "life": life, "rules": rules, "on_the_draw": on_the_draw}
    return _format(
        name, names, partial(PythonPolicy, policy, names), lands, limits or {}, told, table
    )


def wolf_run_format() -> KillTurnFormat:
    lands = wolf_run.WOLF_RUN, wolf_run.TURF
    return define_format(
        "wolf-run", wolf_run.CARDS, wolf_run.play, lands=lands, description=wolf_run.RULES
    )


def from_table(table: dict[str, Any]) -> KillTurnFormat:
    check_keys("a format", table, _KEYS)
    entries = card_sections(table)
    names = card_names([entry.get("name") for entry in entries], MAX_KILL_TURN_CARDS)
    cards = [_card(entry, names) for entry in entries]
    _check_pool(cards)
    return _format(
        table["name"],
        names,
        partial(TomlPolicy, cards),
        [card.name for card in cards if card.land],
        limits_in(entries),
        words.described(cards),
        table,
    )


def _format(
    name: object,
    cards: tuple[str, ...],
    policy: Callable[[int, bool], Policy],
    lands: Sequence[str],
    limits: Mapping[str, LimitLike],
    description: Sequence[str],
    table: Mapping[str, Any],
) -> KillTurnFormat:
    for land in (lands := [lands] if isinstance(lands, str) else lands):
        if land not in cards:
            raise unknown("land", land, cards)
    size = whole_number("deck_size", table.get("deck_size", 60), 1, MOST)
    return KillTurnFormat(
        name=checked_name("A format", name),
        cards=cards,
        lands=tuple(lands),
        limits=narrowed(Limits(size, (0,) * len(cards), (size,) * len(cards)), cards, (), limits),
        rule=redraw_rule(table.get("rules", "paris")),
        life=table.get("life", 20),
        on_the_draw=table.get("on_the_draw", False),
        policy=policy,
        description=tuple(map(str, description)),
    )


def _card(entry: dict[str, Any], names: Sequence[str]) -> Card:
    kinds = {field.name: field.type for field in fields(Card)}
    what = f"the card {quoted(entry['name'])}"
    check_keys(what, entry, [*kinds, *LIMIT_KEYS])
    for key, value in entry.items():
        if kinds.get(key) is int:
            whole_number(f"The {key} of {what}", value, 0, MOST)
        elif kinds.get(key) is bool:
            true_or_false(f"For {what}, {key}", value)
    card = Card(**{key: value for key, value in entry.items() if key not in LIMIT_KEYS})
    if card.wins_with is not None and card.wins_with not in names:
        raise unknown(f"card in wins_with of {what}:", card.wins_with, names)
    if problem := _contradiction(card, entry.keys() & kinds.keys()):
        raise InputError(f"Cannot play {what}: {problem}.")
    return card


def _contradiction(card: Card, keys: Iterable[str]) -> str | None:
    """What the policy would silently ignore."""
    used = {key for key in keys if getattr(card, key)} - {"name"}
    if card.land and used != {"land"}:
        return "a land taps for one mana and does nothing else; remove its other keys"
    if card.mana and (used - {"mana", "cost"} or card.mana <= card.cost):
        return "a source of one-shot mana has only a cost, which must be below its mana"
    if card.haste and not card.power:
        return "haste needs power"
    if card.refund > card.cost:
        return "a refund cannot exceed the cost; use mana for a source of one-shot mana"
    if not card.land and used - {"mana"} and "cost" not in keys:
        return "it needs a cost, which may be 0"
    return None


def _check_pool(cards: Sequence[Card]) -> None:
    pieces = {card.wins_with for card in cards} - {None}
    if len(pieces) > MOST_COMBO_PIECES:
        raise InputError(f"wins_with may name at most {MOST_COMBO_PIECES} different cards.")
    for card in cards:
        if card.name in pieces and (card.land or card.mana):
            raise InputError(f"wins_with must name a permanent, not {quoted(card.name)}.")
    if all(card.cost for card in cards):
        raise InputError("No deck could cast anything. Add a card with land = true.")
    if not any(card.power or card.burn or card.wins_with for card in cards):
        raise InputError("No deck could win. Add a card with power, burn or wins_with.")
