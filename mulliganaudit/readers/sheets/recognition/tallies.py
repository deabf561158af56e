"""Tallies of orders, of places, and of outcomes beside their chances."""

from collections import Counter
from dataclasses import replace

from ....errors import Caution
from ...cells import as_label, chance_or_none, number_or_none
from .. import values
from ..casting import SETTINGS, Casting, Offer
from ..header import Header, Kind
from ..roles import MAY_COUNT, ROLES

_OWN_SHARES = Caution(
    "own-shares",
    "Each chance is just its count's share. If it was worked out from the counts, this result says "
    "nothing: give the fair chances in a column named chance.",
)
_USUAL_TOP = 3


def of_orders(table: Casting) -> Header | None:
    header = table.cast(Kind.ORDERS, "order")
    return header if header and "count" in header.roles else None


def of_chances(table: Casting) -> Header | None:
    """Of several columns of chances, one may be the share that was seen. The rest must agree."""
    counts = [
        Offer(len(ROLES), at, "count")
        for at, said in enumerate(table.said)
        if MAY_COUNT.named_by(said) and said.ideas <= {"seen"}
    ]
    header = table.cast(Kind.CHANCES, "chance", more=counts)
    if header is None or "count" not in header.roles:
        return None
    offered = sorted(
        {offer.column for offer in table.offers if offer.role == "chance"} - {header.roles["count"]}
    )
    said_fair = [at for at in offered if "fair" in table.said[at].ideas]
    chosen = [at for at in offered if at in table.chosen]
    first, *others = chosen or said_fair or offered
    rivals = next(((first, at, "chance") for at in others if not _agree(table, first, at)), None)
    rivals = header.rivals if "count" in (header.rivals or ()) else rivals
    is_sure = chosen or said_fair or table.headings[first] == "chance"
    doubts = (_OWN_SHARES,) * (not is_sure and _agree(table, first, header.roles["count"]))
    unused = set(range(1, len(table.said))) - {*offered, header.roles["count"]}
    implied = {
        "more_counts": any(
            len(values.numbers(table.filled(at))) == len(table.below) for at in unused
        )
    }
    roles = {**header.roles, "chance": first}
    return replace(header, roles=roles, rivals=rivals, doubts=doubts, implied=implied)


def _agree(table: Casting, one: int, other: int) -> bool:
    """Whether two columns could be in proportion, for all their rounding."""
    rows = (row for row in table.below if len(row) > max(one, other))
    pairs = [(chance_or_none(row[one]), chance_or_none(row[other])) for row in rows]
    ratios = [(a[0] / b[1], a[1] / (b[0] or 1e-300)) for a, b in pairs if a and b and b[1]]
    return max((low for low, _ in ratios), default=0) <= min(
        (high for _, high in ratios), default=0
    ) * (1 + 1e-9)


def of_places(table: Casting) -> Header | None:
    """Of one card: in the whole deck, or among the top cards after a mulligan."""
    across = {f"card_{s.number}": at for at, s in enumerate(table.said) if s.ideas == {"card"}}
    across.pop("card_None", None)
    if cards := of_card_places(table, across):
        return cards
    if (header := table.cast(Kind.PLACES, "position", (*SETTINGS["repeats"], "card"))) is None:
        return None
    began_there = len(set(table.filled(header.roles["position"]))) == 1
    if "in_deck" in table.options.flags or (
        began_there and sum("position" in s.ideas for s in table.said) > 1
    ):
        return None
    if "count" not in header.roles and values.run_as_tally(table.filled(header.roles["position"])):
        others = [at for at in range(len(table.said)) if at not in header.roles.values()]
        others = [
            at
            for at in others
            if table.filled(at) and values.counts(table.filled(at), table.options)
        ]
        if cards := of_card_places(table, {f"card_{n}": at for n, at in enumerate(others, 1)}):
            return cards
        if len(others) == 1 and table.options.tallies and not table.options.speaks_of_returns:
            header = replace(header, roles={**header.roles, "count": others[0]})
    options, places = table.options, values.numbers(table.filled(header.roles["position"]))
    shallow = max(places, default=0) <= _USUAL_TOP < options.flags.get("deck_size", _USUAL_TOP + 1)
    of_returns = options.speaks_of_returns or header.roles.keys() & {"returned", "top"}
    if options.tallies and not (of_returns or shallow):
        return header
    more = table.renamed("position", "position_1")
    return table.cast(Kind.POSITIONS, "position_", SETTINGS["repeats"], more)


def of_card_places(table: Casting, columns: dict[str, int]) -> Header | None:
    """Every row of such a table adds up to the number of shuffles, or else every column."""
    if len(columns) < 2 or table.options.speaks_of_returns or table.are_shuffles:
        return None
    whole = (row for row in table.below if len(row) > max(columns.values()))
    games = [
        [number_or_none(row[at]) or 0 for at in columns.values()]
        for row in whole
        if "total" not in as_label(row[0]).casefold()
    ]
    games = [row for row in games if any(row)]
    if len(games) < 2 or max(map(max, games)) <= _USUAL_TOP:
        return None
    for lines in (games, list(zip(*games, strict=True))):
        if Counter(map(sum, lines)).most_common(1)[0][1] > max(1, 0.7 * len(lines)):
            return Header(Kind.CARD_PLACES, table.written, columns, tuple(columns))
    return None
