"""Ways to pair the games of two sheets, each with the evidence that it is right."""

from collections import Counter, defaultdict, deque
from collections.abc import Collection, Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from .alignment import Run, common_runs, gaps_of
from .chance import CARDS, RARE, SURE, Chance, View
from .traces import Sheet, Trace

Pair = tuple[Trace, Trace]  # as stored, and as the sheet has it

# What stays of every game when its draws are filled in, or when a card's name is respelt.
PARTS: tuple[View, ...] = (
    lambda game: game.hands.tobytes(),
    lambda game: tuple(sorted(Counter(game.hands).values())),
)

GAMES_AN_EDIT = 5  # unrelated games agree in shorter runs than this
_MOST_RETYPED = 2  # rows side by side that are taken for corrected from their place alone
_FEW_LEFT = 25  # pairs of unmatched games, among which none looks corrected by chance
_TELLING_DRAWS = 4


class Pairing(NamedTuple):
    """pairs: games that agree. changed: those that would be corrections.
    stretches: the runs of pairs that are beyond chance on their own.
    agreeing: the games that give some of the evidence. rare: the pairs that are unlikely alone.
    edits: the rows changed, deleted or inserted, but not those added at the end.
    """

    pairs: list[Pair]
    changed: list[Pair]
    stretches: list[list[Pair]]
    evidence: float
    agreeing: int
    rare: int
    edits: int


def in_order(old: Sheet, new: Sheet, *, forked: bool, view: View = CARDS) -> Pairing:
    """forked: they may be two copies of a sheet, which each went on with games of its own."""
    chance, whole_games = Chance(old, new, view), Chance(old, new)
    worth: dict[Run, float] = {}
    for run in common_runs(*([hash(view(game)) for game in each.games] for each in (old, new))):
        games = new.games[run.new : run.new + run.size]
        own = chance.against_run(games, at_top=run.old == run.new == 0)
        if view is CARDS or own > SURE:
            worth[run] = own
    runs = list(worth)
    lined_up = [pair for run in runs for pair in _pairs(old, new, run)]
    *inner, (lost, added) = gaps_of(runs, len(old.games), len(new.games))
    # A row after the last run is likelier to be a new game than one that was moved there.
    end = added.stop if old.times == new.times else added.start
    may_move = {g.place for at, g in enumerate(new.games) if at < end or whole_games.is_rare(g)}
    moved = _moved(old, new, lined_up, may_move)
    rare = [game for _, game in moved if whole_games.is_rare(game)]
    changed = _changed(old, new, runs, lined_up + moved, forked)
    near = [before for before, after in changed if _is_near(before, after) and not forked]
    evidence = sum(worth.values()) + sum(game.surprise / 2 for game in near)
    evidence += sum(whole_games.surprise(game) - chance.starts for game in rare)
    are_long = len(runs) <= 2 + len(lined_up) / GAMES_AN_EDIT
    return Pairing(
        pairs=lined_up + moved,
        changed=changed,
        stretches=[_pairs(old, new, run) for run in runs if worth[run] > SURE],
        evidence=evidence,
        agreeing=sum(run.size for run in runs if are_long or worth[run]) + len(rare) + len(near),
        rare=sum(whole_games.is_rare(game) for _, game in lined_up + moved),
        edits=len(lost) + sum(max(map(len, gap)) for gap in inner),
    )


def in_any_order(old: Sheet, new: Sheet, *, forked: bool) -> Pairing:
    pairs = _moved(old, new, [], {game.place for game in new.games})
    changed = _changed(old, new, [], pairs, forked)
    evidence = Chance(old, new).against_any_order()
    return Pairing(pairs, changed, [], evidence, len(pairs), 0, len(old.games) - len(pairs))


def _pairs(old: Sheet, new: Sheet, run: Run) -> list[Pair]:
    return [(old.games[run.old + at], new.games[run.new + at]) for at in range(run.size)]


def _places(pairs: Sequence[Pair]) -> tuple[set[int], set[int]]:
    return {old.place for old, _ in pairs}, {new.place for _, new in pairs}


def _moved(old: Sheet, new: Sheet, paired: list[Pair], may_move: Collection[int]) -> list[Pair]:
    """Such as a game that was inserted before, and so is stored further down."""
    moved: list[Pair] = []
    for key in attrgetter("cards", "labels"), attrgetter("cards"):
        olds, news = _places(paired + moved)
        spare: defaultdict[object, deque[Trace]] = defaultdict(deque)
        for game in old.without(olds).games:
            spare[key(game)].append(game)
        for game in new.without(news).games:
            if game.place in may_move and spare.get(key(game)):
                moved.append((spare[key(game)].popleft(), game))
    return moved


def _changed(
    old: Sheet, new: Sheet, runs: list[Run], paired: list[Pair], forked: bool
) -> list[Pair]:
    olds, news = _places(paired)

    def gaps() -> Iterator[tuple[list[Trace], list[Trace], bool]]:
        for own, other in gaps_of(runs, len(old.games), len(new.games)):
            yield (
                [old.games[at] for at in own if old.games[at].place not in olds],
                [new.games[at] for at in other if new.games[at].place not in news],
                own.stop == len(old.games),
            )

    def likeliest_first() -> Iterator[Pair]:
        for before, after, _ in gaps():
            for step in (1, -1):
                ends = zip(before[::step], after[::step], strict=False)
                yield from (pair for pair in ends if _is_near(*pair))
        before, after = old.without(olds).games, new.without(news).games
        if len(before) * len(after) <= _FEW_LEFT:
            yield from ((a, b) for a in before for b in after if _is_near(a, b))
        for before, after, is_last in gaps():
            may_go_on = is_last and forked
            if may_go_on and len(before) == len(after) == 1:
                may_go_on = before[0].surprise > RARE
            if len(before) <= _MOST_RETYPED and not may_go_on:
                pairs = zip(before, after, strict=False)
                yield from ((a, b) for a, b in pairs if a.hands == b.hands or a.rest == b.rest)

    changed = []
    for before, after in likeliest_first():
        if before.place not in olds and after.place not in news:
            changed.append((before, after))
            olds.add(before.place)
            news.add(after.place)
    is_too_many = len(changed) > 1 + len(paired) / GAMES_AN_EDIT
    return [] if forked and is_too_many else changed  # such as two simulations from one seed


def _is_near(old: Trace, new: Trace) -> bool:
    """Whether they differ in one part, and the others are unlikely to agree by chance."""
    if min(old.surprise, new.surprise) < RARE:
        return False
    if old.rest != new.rest:
        return old.hands == new.hands
    others = Counter(old.hands) - Counter(new.hands)
    return others.total() <= 1 or old.later >= _TELLING_DRAWS
