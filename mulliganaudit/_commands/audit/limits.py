"""What an audit assumed, and the faults that its data could not have shown."""

from collections.abc import Iterator

from ..._audit.finding import Test
from ..._audit.study import Study
from ..._audit.succession import can_follow
from ..._audit.tally import Tally
from ..._audit.verdict import Judgement
from ..._report.words import counted

_MOST_DECKS = 5


def bounded(judgement: Judgement) -> str:
    """The chances that the bound covers, to follow the word "no"."""
    tally = judgement.tally
    hands = tally.first_hands
    chances = []
    if hands.layouts:
        chances.append("card's chance to be in the opening hand")
    if Test.HAND in hands.counts:
        chances.append(f"chance of a hand with a given number of the {hands.marked_words}")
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
            "draws, repeated or adjacent seeds, and mostly Sattolo's. Record games or whole "
            "shuffles for these."
        )
    if tally.repeats:
        yield "A fault in the opening shuffle, or in the order of the cards that come back."
    elif not (records and records.later.mulligans):
        yield "A fault in the mulligan: no game shows the cards before and after one."
    if records and not any(records.later.draws.values()):
        yield "A fault in the draws: no game lists any that can be judged."
    if any(layout.lands is None for layout in hands.layouts):
        yield "Slight smoothing of the lands, as they were not named. Give --lands."
    if len(hands.layouts) > 1 or any(
        len(part.histogram().counts) > 1 for part in hands.counts.values()
    ):
        yield "Errors that cancel between decks: the bound is on the average over all games."


def _of_shuffles(tally: Tally) -> Iterator[str]:
    seeds = tally.games**2 // 2
    yield f"Seeds from a pool of more than about {float(f'{max(seeds, 1):.1g}'):,.0f}, which would not yet repeat."
    yield "A program that deals alike each time it starts, unless each deal had its own run."
    if not all(layout.distinct for layout in tally.shuffles):
        yield (
            "Faults of parity, cycles and random picks, which copies of a card hide. Shuffle "
            "distinct cards for these."
        )
    if any(part.unpaired or not can_follow(layout) for layout, part in tally.shuffles.items()):
        yield (
            "Dependence between successive games, in rows that look sorted, are fewer than the "
            "cards, or come from a tiny deck."
        )


def assumptions(judgement: Judgement, study: Study) -> Iterator[str]:
    tally, settings = judgement.tally, study.settings
    hands = tally.first_hands
    if study.stopped_early:
        yield "The verdict was settled, so the rest of the stream was not read."
    for layout in list(hands.layouts)[: 1 if len(hands.layouts) > _MOST_DECKS else None]:
        marked = "lands" if layout.lands is not None else "marked cards, the first of the list"
        yield (
            f"A deck of {layout.size} cards with {counted(len(layout.names), 'name')} and "
            f"{layout.in_deck(layout.marked)} {marked}; a hand of {layout.hand}."
        )
    if len(hands.layouts) > _MOST_DECKS:
        yield f"There are {len(hands.layouts):,} decks, and each game is scored against its own."
    counts = (
        hands.kept.games + hands.counts[Test.HAND].games
        if not hands.layouts and Test.HAND in hands.counts
        else hands.kept.games
    )
    if set_ups := {key[:-1] for key in counts}:
        size, marked_cards, hand, _ = counts.most_common(1)[0][0]
        others = f" Each game is scored against its own, of {len(set_ups):,}." * (len(set_ups) > 1)
        yield f"A hand of {hand} from {size} cards with {marked_cards} {hands.marked_words}.{others}"
    if tally.shuffles:
        yield "Each shuffle starts from the same order: the decklist's, or else the sorted one."
    if tally.repeats:
        default = "" if settings.rule else ", which equals a full shuffle; change it with --rules"
        yield f"The fair law is {tally.repeats.rule.name}{default}."
        for scenario in list(dict.fromkeys(key[0] for key in tally.repeats.games))[:_MOST_DECKS]:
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
