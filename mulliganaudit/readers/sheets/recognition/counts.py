"""Whether a column counts the games of each row."""

from dataclasses import replace

from .. import values
from ..casting import Casting
from ..header import Header
from ..roles import MAY_COUNT

_LONG_DIARY, _GAMES_A_MATCH = 20, 3


def with_count(table: Casting, header: Header) -> Header:
    """A column that is not named count has that role only where the rows can be a tally's."""
    roles, seen = dict(header.roles), table.filled(header.roles[header.outcomes[0]])
    if (at := roles.get("count")) is None:
        for at, said in enumerate(table.said if values.run_as_tally(seen) else ()):
            free = at not in roles.values() and MAY_COUNT.named_by(said)
            if free and MAY_COUNT.fits(table.filled(at), table.options):
                roles.setdefault("count", at)
    elif at not in table.chosen and len(set(seen)) < len(seen):
        games = values.numbers(table.filled(at))
        beside_them = 2 * len(games) < len(seen)  # a small table of its own
        if beside_them or (table.headings[at] != "count" and _is_diary(table, games)):
            del roles["count"]
    return replace(header, roles=roles)


def _is_diary(table: Casting, games: list[int]) -> bool:
    """Its rows are numbered, or the would-be counts are those of a match's games or its hands."""
    numbering = (at for at, said in enumerate(table.said) if said.ideas - {"number"} == {"game"})
    if any(values.numbers_rows(values.numbers(table.filled(at))) for at in numbering):
        return True
    if len(games) < _LONG_DIARY or max(games) == 1:
        return False
    return max(games) <= _GAMES_A_MATCH or 2 * games.count(1) > len(games)
