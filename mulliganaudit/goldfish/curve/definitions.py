"""Curve formats as TOML, in which the shipped ones are written too."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from ...errors import InputError, between, check_keys, quoted, whole_number
from ...limits import MAX_CURVE_CARDS, MAX_CURVE_DECK
from ..definitions import LIMIT_KEYS, card_names, card_sections, checked_name, limits_in
from ..inputs import true_or_false
from ..rules import redraw_rule
from .format import CurveFormat, curve_format
from .model import DEAREST, DEAREST_SOURCE, HAND, MOST_MANA, CurveModel, Kind, source
from .settings import changed, commander_cost

_SETTINGS = ("turns", "on_the_draw")
_KEYS = ("version", "name", "score", "deck_size", "commanders", "rules", "pairs", "cards")
_LAND_KEYS = ("land", "tapped")
_SOURCE_KEYS = ("cost", "mana", "tapped")
_DROP_KEYS: tuple[str, ...] = ("cost", "worth")


def from_table(table: dict[str, Any]) -> CurveFormat:
    check_keys("a curve format", table, (*_KEYS, *_SETTINGS))
    entries = card_sections(table)
    card_names([entry.get("name") for entry in entries], MAX_CURVE_CARDS)
    always = [entry for entry in entries if true_or_false("always", entry.get("always", False))]
    if len(always) > 1 or any(entry.keys() & {"land", *LIMIT_KEYS} for entry in always):
        raise InputError("Only one card may have always = true, and it has no land, min or max.")
    entries = [entry for entry in entries if entry not in always]
    commanders = table.get("commanders", [])
    if not isinstance(commanders, list) or len(commanders) > 2:
        raise InputError(
            f"commanders lists one or two costs, such as [4], not {quoted(commanders)}."
        )
    model = CurveModel(
        listed=tuple(map(_kind, entries)),
        always=_kind(always[0]) if always else None,
        deck_size=whole_number("deck_size", table.get("deck_size", 60), HAND + 1, MAX_CURVE_DECK),
        commanders=tuple(map(commander_cost, commanders)),
        pairs=true_or_false("pairs", table.get("pairs", False)),
    )
    _check_pool(model.kinds)
    return curve_format(
        checked_name("A format", table["name"]),
        changed(model, {key: table[key] for key in _SETTINGS if key in table}),
        redraw_rule(table.get("rules", "london")),
        bounds=tuple(limits_in(entries).items()),
    )


def _kind(entry: dict[str, Any]) -> Kind:
    name = entry["name"]
    sort, keys = "drop", _DROP_KEYS
    if true_or_false(f"For the card {quoted(name)}, land", entry.get("land", False)):
        sort, keys = "land", _LAND_KEYS
    elif "mana" in entry:
        sort, keys = "mana source", _SOURCE_KEYS
    what = f"the {sort} {quoted(name)}"
    check_keys(what, entry, ("name", *keys, "land", "always", *LIMIT_KEYS))
    tapped = true_or_false(f"For {what}, tapped", entry.get("tapped", False))
    if sort == "land":
        return Kind(name, land=True, tapped=tapped)
    dearest = DEAREST if sort == "drop" else DEAREST_SOURCE
    cost = whole_number(f"The cost of {what}", entry.get("cost"), 0, dearest)
    if sort != "drop":
        mana = whole_number(f"The mana of {what}", entry["mana"], 1, MOST_MANA)
        return source(name, cost, mana, tapped)
    if "worth" not in entry:
        return Kind(name, cost, worth=float(cost))
    if not cost:
        raise InputError(f"A drop of cost 0 scores nothing. Remove the worth of {quoted(name)}.")
    return Kind(name, cost, worth=between(f"The worth of {what}", entry["worth"], 0, 100))


def _check_pool(kinds: Sequence[Kind]) -> None:
    lands = Counter(kind.tapped for kind in kinds if kind.land)
    if lands[False] != 1 or lands[True] > 1:
        raise InputError("A curve format has one untapped land, and at most one tapped land.")
    costs = Counter(kind.cost for kind in kinds if kind.is_drop)
    if not any(costs):
        raise InputError("No deck could score. Add a card that has a cost and gives no mana.")
    if max(costs.values()) > 1:
        cost = costs.most_common(1)[0][0]
        raise InputError(f"Two drops cost {cost}. A curve format has one of each cost: merge them.")
