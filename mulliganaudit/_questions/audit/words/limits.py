"""What an audit assumed, and the faults that its data could not have shown."""

from collections import Counter
from collections.abc import Iterator

from ...._errors import quoted
from ...._report.words import counted, listed
from ..finding import Test
from ..hands import HandTally
from ..histograms import Strata
from ..study import Study
from ..tally import Tally
from ..verdict import Judgement

_MOST_LISTED = 3


def bounded(judgement: Judgement) -> str:
    """The chances that the bound covers, to follow the word "no"."""
    tally = judgement.tally
    hands = tally.first_hands
    chances = []
    if hands.layouts:
        chances.append("card's chance to be in the opening hand")
    if Test.HAND in hands.counts:
        chances.append(f"chance of holding a given number of {hands.marked_words}")
    if tally.repeats:
        chances.append("chance of a given number of repeats")
    return ", nor any ".join(chances) + "," * (len(chances) > 1)


def blind_spots(judgement: Judgement) -> list[str]:
    return [
        *_blind_spots(judgement.tally),
        "Whether someone who knows the generator could predict the deals.",
    ]


def _blind_spots(tally: Tally) -> Iterator[str]:
    hands, records = tally.first_hands, tally.records
    if hands.kept_only:
        yield (
            "Fairness, or any bias that a keep policy could imitate: rejected hands were not "
            "logged. Only a kind of hand that is kept more often than it can be dealt shows."
        )
    if not (tally.events() or hands.kept_only):
        yield "Any fault at all: every deal of these cards looks the same."
    if tally.shuffles:
        yield from _of_shuffles(tally)
    elif records:
        yield (
            "Faults that show only in whole decks, such as Sattolo's, or in the order of games, "
            "such as adjacent seeds. Record whole shuffles for these."
        )
    elif Test.HAND in hands.counts or hands.kept_only:
        yield (
            "Any fault that leaves this one count as it should be: a favoured card, clumps, the "
            "draws, streaks from game to game, bad seeds, and mostly Sattolo's. Record "
            "games or whole shuffles for these."
        )
    if tally.repeats:
        yield "A fault in the opening shuffle, or in the order of the cards that come back."
    elif not (records and records.later.mulligans):
        yield "A fault in the mulligan: no game shows the cards before and after one."
    if records and not any(records.later.draws.values()):
        yield "A fault in the draws: no game lists any that can be judged."
    if any(layout.lands is None for layout in hands.layouts):
        yield "Slight smoothing of the lands, as they were not named. Give --lands."
    if not hands.kept_only and max(len(hands.layouts), len(_set_ups(hands))) > 1:
        yield "Errors that cancel between decks: the bound is on the average over all games."


def _of_shuffles(tally: Tally) -> Iterator[str]:
    seeds = float(f"{tally.games**2 / 2:.1g}")
    yield f"Seeds from a pool of over about {max(seeds, 1):,.0f}, which would not yet repeat."
    yield "Most biases by position, if each deal was shuffled from the last and not from the list."
    yield "A program that deals alike each time it starts, unless each deal had its own run."
    if not all(layout.distinct for layout in tally.shuffles):
        yield (
            "Faults of parity, cycles and random picks, which copies of a card hide. Shuffle "
            "distinct cards for these."
        )
    if any(part.unpaired for part in tally.shuffles.values()):
        yield (
            "Any but overwhelming dependence between successive games, in rows that look sorted, "
            "are fewer than the cards, or come from a tiny deck."
        )


def _set_ups(hands: HandTally) -> Counter[tuple]:
    """The games of each (deck size, marked cards, hand)."""
    set_ups: Counter[tuple] = Counter()
    for strata in (hands.kept, hands.counts.get(Test.HAND, Strata())):
        for key, games in strata.games.items():
            set_ups[key[:-1]] += games
    return set_ups


def _decks(hands: HandTally) -> Iterator[str]:
    set_ups = _set_ups(hands)
    for (size, marked, hand), games in set_ups.most_common(_MOST_LISTED):
        yield (
            f"In {counted(games, 'game')}, a hand of {hand} from a deck of {size} with {marked} "
            f"{hands.marked_words}."
        )
    if len(set_ups) > _MOST_LISTED:
        yield f"There are {len(set_ups):,} such set-ups, and each game is scored against its own."
    if len(hands.layouts) == 1:
        (layout,) = hands.layouts
        first = list(map(quoted, layout.names[:_MOST_LISTED]))
        names = counted(len(layout.names), "name")
        yield f"The deck has {names}, beginning {listed(first)}."


def assumptions(judgement: Judgement, study: Study) -> Iterator[str]:
    tally, settings = judgement.tally, study.settings
    if study.stopped_early:
        yield "The verdict was settled, so the rest of the stream was not read."
    yield from _decks(tally.first_hands)
    if tally.shuffles:
        yield "Each shuffle starts from the same order: the decklist's, or else the sorted one."
    if tally.repeats:
        default = "" if settings.rule else ", which equals a full shuffle; change it with --rules"
        yield f"The fair law is {tally.repeats.rule.name}{default}."
        for scenario in list(dict.fromkeys(key[0] for key in tally.repeats.games))[:_MOST_LISTED]:
            copies = f", further copies {scenario.copies}" * any(scenario.copies)
            yield (
                f"A deck of {scenario.deck_size}, a hand of {scenario.hand}, a library of "
                f"{scenario.library}, {scenario.returned} {scenario.watch}{copies}, and the top "
                f"{scenario.top} looked at."
            )
    if tally.records:
        rules = settings.rule.name if settings.rule else "each game's own rules, or else london"
        yield f"The fair mulligan is {rules}."
    yield "Games were recorded whatever they dealt, and each only once."
    yield (
        f"The false-alarm rate is {judgement.alpha:g}. The tests' Bayes factors are averaged, each "
        "over effects from very small to very large, with priors that were fixed beforehand."
    )
    if len(study.groups) > 1:
        yield (
            f"Each of the {len(study.groups):,} groups is judged at that share of the rate. The "
            "overall factor is the average of the pooled one and the groups' average."
        )
