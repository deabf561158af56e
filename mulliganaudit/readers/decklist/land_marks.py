"""Which cards a list itself calls lands, where it can be trusted to name them all."""

import re

from ...core.marking import is_basic_land
from ..options import ReadLog
from .entries import Entry, cards_in
from .headings import LANDS, SPELLS, meaning_of

# Beyond these shares, a category is more likely to be a part of the lands, or to have run on.
_FEWEST, _MOST = 0.25, 0.7


def lands_of(file: str, deck: list[Entry], log: ReadLog) -> frozenset[str] | None:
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
