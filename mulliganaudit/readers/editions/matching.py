"""Games with no id of their own, found again in another edition of their sheet.

Two games may show the same cards by chance, and to drop those would thin out the commonest hands.
So a row is never the same game on its own. Most of a sheet must agree, or a stretch of it, beyond
what chance would do. Where the games say too little for that, the file's name may decide.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from operator import attrgetter

from ..options import ReadLog
from .chance import RARE, SURE
from .names import Claim
from .pairing import PARTS, Pair, Pairing, in_any_order, in_order
from .traces import Sheet, Trace

_SURE_RUN = 5  # games in a row, between sheets that otherwise differ
_GAMES_A_SLIP = 10  # in a shorter sheet, only one row is taken for edited on the name's word
_MOST_SLIPS = 3


@dataclass(frozen=True)
class Edition:
    """How a sheet stands to one that is stored.

    pairs: the same games, some of which may have been corrected.
    whole: they are editions of one sheet, and do not only overlap.
    sure: chance cannot explain it.
    alike: games that agree, and are taken for different ones although that is in doubt.
    """

    stored: Sheet
    pairs: list[Pair] = field(default_factory=list)
    whole: bool = False
    sure: bool = False
    alike: int = 0


def find_again(sheet: Sheet, stored: Mapping[Sheet, Claim], log: ReadLog) -> list[Edition]:
    """The stored sheets that hold some of its games."""
    ranked = [_edition(old, sheet, claim) for old, claim in stored.items()]
    ranked.sort(key=lambda e: (e.sure, len(e.pairs), stored[e.stored].is_latest), reverse=True)
    found: list[Edition] = []
    for edition in ranked:
        if found and (edition.sure or edition.alike):
            edition = _edition(edition.stored, sheet, stored[edition.stored])
        if edition.pairs and (edition.sure or not found):
            found.append(edition)
            sheet = sheet.without({new.place for _, new in edition.pairs})
        elif not edition.alike:
            continue
        _say_doubts(sheet.file, edition, log)
    return found


def differences(old: Trace, new: Trace) -> list[str]:
    """The labels that both have, with different values."""
    if old.labels == new.labels:
        return []
    stored = dict(old.labels)
    return [name for name, text in new.labels if stored.get(name, text) != text]


def is_corrected(old: Trace, new: Trace) -> bool:
    return old.cards != new.cards or bool(differences(old, new))


def _edition(old: Sheet, new: Sheet, claim: Claim) -> Edition:
    if not _may_share(old, new, claim):
        return Edition(old)
    forked, fewer = claim.elsewhere, min(len(old.games), len(new.games))
    best = _judged(old, new, claim, in_order(old, new, forked=forked))
    if claim.is_unchanged and len(best.pairs) < len(new.games):
        pairs = in_any_order(old, new, forked=forked).pairs
        best = Edition(old, pairs, True, best.sure) if len(pairs) == len(new.games) else best
    if len(best.pairs) < fewer or not best.whole:
        tried = [best]
        for before, after in _rearranged(old, new):
            tried.append(_judged(before, after, claim, in_order(before, after, forked=forked)))
        for view in () if forked else PARTS:
            again = _judged(old, new, claim, in_order(old, new, forked=forked, view=view))
            tried += [again] * again.sure
        # Order tells a deleted game from a new one that is like it, so it has the first word.
        if not any(each.sure and each.whole for each in tried):
            tried.append(_judged(old, new, claim, in_any_order(old, new, forked=forked)))
        best = max(tried, key=lambda e: (e.whole, e.sure * len(e.pairs), bool(e.alike)))
    if old.own_ids and new.own_ids:
        return Edition(old, [(a, b) for a, b in best.pairs if a.key == b.key], sure=best.sure)
    return replace(best, stored=old)


def _may_share(old: Sheet, new: Sheet, claim: Claim) -> bool:
    """A quick look, as each of hundreds of sheets may meet each of the others."""
    if not (old.games and new.games):
        return False
    if old.own_ids and new.own_ids and old.keys.isdisjoint(new.keys):
        return False
    if claim.is_latest or (not claim.elsewhere and len(old.games) > _SURE_RUN):
        return True
    if old.times.keys().isdisjoint(new.times):
        return False
    if (old.times - new.times).total() < _slips(old):
        return True
    if not old.short_runs.isdisjoint(new.short_runs):
        return True
    return any(game.surprise > RARE / 2 and game.cards in old.times for game in new.games)


def _rearranged(old: Sheet, new: Sheet) -> Iterator[tuple[Sheet, Sheet]]:
    """As ``--where`` would have left them, and with any sorting undone by a date on each row."""
    before, after = _agreeing_with(old, new), _agreeing_with(new, old)
    if before.games and after.games and (before is not old or after is not new):
        yield before, after
    if all(2 * len({game.labels for game in each.games}) > len(each.games) for each in (old, new)):
        by_label = attrgetter("labels")
        yield (
            replace(old, games=sorted(old.games, key=by_label)),
            replace(new, games=sorted(new.games, key=by_label)),
        )


def _agreeing_with(sheet: Sheet, other: Sheet) -> Sheet:
    """Its games that contradict no label which all the other's games share."""
    shared = set(other.games[0].labels).intersection(*(game.labels for game in other.games))
    usual = other.games[0]._replace(labels=tuple(shared))
    odd = {game.place for game in sheet.games if differences(usual, game)}
    return sheet.without(odd) if odd else sheet


def _judged(old: Sheet, new: Sheet, claim: Claim, pairing: Pairing) -> Edition:
    pairs, sure = pairing.pairs, pairing.evidence > SURE
    if sure and claim.elsewhere and _labels_tell_apart(pairs):
        return Edition(old, alike=len(pairs))
    mostly = 2 * pairing.agreeing > min(len(old.games), len(new.games))
    labels_agree = 2 * sum(bool(differences(*pair)) for pair in pairs) <= len(pairs)
    is_close = labels_agree and pairing.edits <= _slips(old)
    is_close &= 2 * max(len(pairs), pairing.agreeing) >= len(old.games)
    # Only a name that has had no other sheet may overwrite a game.
    by_name = is_close and pairing.evidence >= claim.needed and (claim.is_only or not pairing.edits)
    if (sure and mostly) or by_name:
        return Edition(old, pairs + pairing.changed, whole=True, sure=sure)
    shortest = _SURE_RUN if claim.elsewhere else 2
    stretches = [pair for run in pairing.stretches if len(run) >= shortest for pair in run]
    is_telling = pairing.evidence > RARE / 2
    if not stretches and (
        (is_close and claim.is_latest) or (is_telling and labels_agree and mostly)
    ):
        return Edition(old, alike=len(pairs))
    alike = max(pairing.rare - len(stretches), 0) * is_telling
    return Edition(old, stretches, sure=bool(stretches), alike=alike)


def _slips(old: Sheet) -> int:
    return min(1 + len(old.games) // _GAMES_A_SLIP, _MOST_SLIPS)


def _labels_tell_apart(pairs: Sequence[Pair]) -> bool:
    """Whether some label, such as the player, differs in all. Rows' numbers may only have moved."""
    names = set(differences(*pairs[0])) if pairs else set()
    for pair in pairs:
        names = names and names.intersection(differences(*pair))
    for name in names:
        values = [dict(new.labels)[name] for _, new in pairs]
        if not (all(map(str.isdigit, values)) and len(set(values)) == len(values)):
            return True
    return False


def _say_doubts(file: str, edition: Edition, log: ReadLog) -> None:
    store = edition.stored.file
    if edition.alike:
        log.warn(
            "maybe-copied-games",
            f"{file} and {store} show the same cards in {edition.alike:,} of their games. These "
            "were taken for different games, and both count. If they are the same, use only the "
            "newest sheet, and convert it to a new file.",
        )
    if edition.pairs and not edition.sure:
        log.warn(
            "maybe-copied-games",
            f"{len(edition.pairs):,} of the games in {file} were taken for games in {store}, and "
            "count once, but so few may agree by chance. If they are other games, give each game "
            "a game_id or a date.",
        )
