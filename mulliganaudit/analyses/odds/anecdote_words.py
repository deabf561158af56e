"""An anecdote's chance in words, with what a player needs to weigh it."""

from collections.abc import Iterator
from fractions import Fraction

from ...report.document import BarChart, Block, Conclusion, Paragraph, Series, Table
from ...report.words import counted, listed
from .anecdote import Repetition, SeenOdds
from .phrases import TINIEST, chance, rounded, wanted
from .words import sweep_blocks

_RARE = 0.05
_CROWDS = [10**power for power in range(2, 8)]
_ROWS_EACH_SIDE = 7
_IMPOSSIBLE = Paragraph("It cannot happen with this deck. Check the numbers.")
_PICKED = (
    "An event that is picked out after it happened proves little, since many other runs of luck "
    "would have stood out as much. To test a shuffler, write down every game from now on, and "
    "give the file to mulliganaudit audit."
)


def seen_event(odds: SeenOdds, when: str) -> str:
    return f"to see {listed([wanted(want) for want in odds.wants])} {when}"


def seen_blocks(odds: SeenOdds) -> Iterator[Block]:
    if odds.law:
        yield from _law_blocks(odds)
    yield from sweep_blocks(odds.sweep)


def _law_blocks(odds: SeenOdds) -> Iterator[Block]:
    law, want = odds.law, odds.wants[0]
    asked = min(max(want.needed if want.most is None else want.most, min(law)), max(law))
    shown = [hits for hits in law if abs(hits - asked) <= _ROWS_EACH_SIDE]
    mean = odds.seen * want.copies / odds.deck_size
    said = f"On average, {mean:.2f} of them are among {counted(odds.seen, 'card')}."
    if want.needed == want.most and min(law) < want.needed < max(law):
        said += " An exact number says little about luck: judge that by at most or at least."
    yield Paragraph(said)

    def row(hits: int) -> list[str]:
        below = sum(share for other, share in law.items() if other < hits)
        return [str(hits), *map(_cell, (law[hits], below + law[hits], 1 - below))]

    yield Table(["Seen", "Exactly", "At most", "At least"], list(map(row, shown)))
    yield BarChart(
        title=f"How many are among {counted(odds.seen, 'card')}",
        x_label="Seen",
        y_label="Probability",
        categories=list(map(str, shown)),
        bars=[Series("probability", [float(law[hits]) for hits in shown])],
    )


def _cell(share: Fraction | int) -> str:
    if share < 1e-5:
        return f"{float(share):.2e}"
    return ">0.999999" if 0 < 1 - share < 1e-6 else f"{float(share):.6f}"


def one_game_blocks(event: str, per_game: float) -> Iterator[Block]:
    yield Conclusion(f"The chance {event} is {chance(per_game)}.")
    if not per_game:
        yield _IMPOSSIBLE
    elif per_game < _RARE:
        yield Paragraph(
            f"That is for one game. {_crowd(per_game, 'play one game')} For the chance that it "
            "happens to you sooner or later, add --games N with all the games that you have played."
        )


def repeated_blocks(event: str, per_game: float, repetition: Repetition) -> Iterator[Block]:
    games, times, overall = repetition.games, repetition.times, repetition.chance(per_game)
    often = {1: "once", 2: "twice"}.get(times, f"{times:,} times")
    # Floats give out at both ends, long before the event is impossible or certain.
    shown = min(max(overall, TINIEST / 10), 1 - 1e-15) if 0 < per_game < 1 else overall
    yield Conclusion(
        f"In one game, the chance {event} is {chance(per_game)}. The chance that it happens at "
        f"least {often} in {counted(games, 'game')} is {chance(shown)}."
    )
    if not per_game:
        yield _IMPOSSIBLE
        return
    yield Paragraph(
        f"A fair shuffle does it {rounded(games * per_game)} times in {counted(games, 'game')} on "
        f"average. {_crowd(overall, 'play as many')}"
    )
    if overall < _RARE:
        yield Paragraph(_PICKED)


def _crowd(share: float, playing: str) -> str:
    crowd = next((size for size in _CROWDS if size * share >= 5), _CROWDS[-1])
    players = f"{crowd:,} players who each {playing}"
    if crowd * share < 0.05:
        return (
            f"Even among {players}, it would hardly happen to anyone. Check the numbers, and "
            "whether cards were fetched, scried or put on the bottom."
        )
    if crowd * share < 1:
        return f"Among {players}, it may well happen to nobody, but it could happen to one."
    if share > 0.995:
        return "It happens to nearly every player."
    someone = ", so it is all but sure to happen to someone" if crowd * share >= 5 else ""
    ending = someone if share < _RARE else ""
    return f"Among {players}, it happens to about {crowd * share:,.0f}{ending}."
