"""Which roles each column could take, and which column gets each role."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import fields
from functools import cached_property
from typing import Any, NamedTuple

from ...errors import unknown
from ...models.mulligans.rules import Rule
from ..cells import as_label, column_name, number_or_none
from ..extra_columns import are_shuffles
from ..options import ReadOptions
from ..records import CARD_KEYS, OPTIONAL_KEYS
from . import values
from .header import Header, Kind, numbered
from .headings import understood
from .roles import MEANINGS, ROLES, number_in, stem_of
from .statistics import BY_COLUMN

BY_USER, BY_NAME = -2, -1  # ranks, before the places in ``ROLES``
SETTINGS = {
    column: tuple(each.name for each in fields(kind)) + ("kept_only",) * (column == "hits")
    for column, kind in BY_COLUMN.items()
}

_KNOWN = {*MEANINGS, *CARD_KEYS, *OPTIONAL_KEYS, *BY_COLUMN}.union(*SETTINGS.values())
# Under its documented name, a column has its role whatever it holds, and a wrong cell is an error.
# These names are plain words too, though, which people give to other things.
_PLAIN_WORDS = {
    *(*CARD_KEYS, "hand", "card", "top", "position", "order", "chance", "spells", "mulligans"),
    *("hand_", "card_", "draw_", "lands_", "hits_", "lands_drawn", "cards_drawn", "spells_drawn"),
}
_FEWEST_SHUFFLED = 5  # fewer columns may hold the same numbers by chance


class Offer(NamedTuple):
    """A role that a column could take. The lowest rank gets it."""

    rank: int
    column: int
    role: str


def check_roles(roles: Iterable[str]) -> None:
    for role in roles:
        if stem_of(role) not in _KNOWN or role.endswith("_"):
            names = sorted(f"{name}2" if name.endswith("_") else name for name in MEANINGS)
            raise unknown("role in --column:", role, names)


def _as_marked(heading: str, rule: Rule) -> str:
    """Under a guarantee, its own word for the marked cards is understood: Basics, or power."""
    if rule.guarantee == "none":
        return heading
    stem = re.escape(re.sub(r"(?<=ss)es$|s$", "", rule.marked.partition(" ")[0]))
    return re.sub(rf"(?i)(?<![a-z]){stem}(?:e?s)?(?: pok[eé]mon)?(?![a-z])", "marked", heading)


class Casting:
    """A row that may be a header, with the first rows ``below`` it."""

    def __init__(
        self, cells: Sequence[object], below: Sequence[Sequence[Any]], options: ReadOptions
    ) -> None:
        self.written, self.below, self.options = tuple(map(as_label, cells)), below, options
        self.headings = [column_name(text[:200]) for text in self.written]
        self.said = [understood(_as_marked(text, options.rule)) for text in self.written]
        self._filled: dict[int, list[Any]] = {}

    def filled(self, column: int) -> list[Any]:
        if column not in self._filled:
            cells = (row[column] for row in self.below if column < len(row))
            self._filled[column] = [cell for cell in cells if as_label(cell)]
        return self._filled[column]

    @cached_property
    def chosen(self) -> dict[int, str]:
        """The columns that ``--column`` names, by heading or else by number."""
        chosen = {}
        for role, heading in self.options.columns.items():
            if column_name(heading) in self.headings:
                chosen[self.headings.index(column_name(heading))] = role
            elif re.fullmatch("[1-9][0-9]{0,3}", heading) and int(heading) <= len(self.headings):
                chosen[int(heading) - 1] = role
        return chosen

    @cached_property
    def offers(self) -> list[Offer]:
        offers = [Offer(BY_USER, at, role) for at, role in self.chosen.items()]
        for at, (name, said) in enumerate(zip(self.headings, self.said, strict=True)):
            if at in self.chosen or number_or_none(name) is not None:
                continue
            name = f"{stem}{number_in(name)}" if (stem := stem_of(name)) != name else name
            in_format = name in SETTINGS["repeats"] and "deck_size" in self.headings
            in_format = in_format and bool(values.numbers(self.filled(at)))
            if in_format or (stem in _KNOWN and stem not in _PLAIN_WORDS):
                offers.append(Offer(BY_NAME, at, name))
            for rank, role in enumerate(ROLES):
                if (taken := role.named_by(said)) and role.fits(self.filled(at), self.options):
                    offers.append(Offer(BY_NAME if taken == name else rank, at, taken))
        return offers

    def has(self, role: str) -> bool:
        """Whether a column with something in it could take the role."""
        offers = (o for o in self.offers if role in (o.role, stem_of(o.role)))
        return any(self.filled(offer.column) or not self.below for offer in offers)

    def renamed(self, role: str, name: str) -> list[Offer]:
        return [offer._replace(role=name) for offer in self.offers if offer.role == role]

    def cast(
        self, kind: Kind, outcome: str, others: Iterable[str] = (), more: Iterable[Offer] = ()
    ) -> Header | None:
        """The header of this kind, if some column can be its ``outcome``."""
        wanted = {outcome, *others, "count"}
        offers = [offer for offer in self.offers if stem_of(offer.role) in wanted]
        if kind in (Kind.WIDE, Kind.GAMES):  # there, Games is a sum or a game's number
            offers = [offer for offer in offers if offer.role != "count" or offer.rank < 0]
        roles: dict[str, int] = {}
        ranks: dict[str, int] = {}
        rivals = None
        for rank, at, role in sorted([*offers, *more]):
            if at in roles.values() or ranks.setdefault(role, rank) < rank:
                continue
            if roles.setdefault(role, at) != at:
                rivals = rivals or (roles[role], at, role)
        outcomes = numbered(roles, outcome) or (outcome,) * (outcome in roles)
        return Header(kind, self.written, roles, outcomes, rivals=rivals) if outcomes else None

    @cached_property
    def are_shuffles(self) -> bool:
        rows = [[text for text in map(as_label, row) if text] for row in self.below[:100]]
        return are_shuffles(rows) and max(map(len, rows)) >= _FEWEST_SHUFFLED
