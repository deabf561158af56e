"""What an audit assumed, and the faults that its data could not have shown."""

from collections.abc import Iterator

from ....errors import quoted
from ....models.mulligans.words import describe
from ....models.statistics.repeats import Repeats
from ....report.words import counted, listed
from ..finding import Stage, Test
from ..hands import Hands
from ..seen import Seen
from ..study import Study
from ..tallied import tallied_in
from ..verdict import Judgement
from ..views import Draw, Habit, Marking, View
from ..written_counts import kinds_in
from .effects import marked_cards

_MOST_LISTED = 3


def bounded(judgement: Judgement) -> str:
    """The chances that the bound covers, to follow the word "no"."""
    hands = judgement.seen.hands
    chances = []
    if hands.decks:
        given = ", given how many of its kind are," * bool(judgement.seen.guaranteed)
        chances.append(f"card's chance to be in the opening hand{given}")
    if Test.HAND in hands.counts:
        chances.append(f"chance of holding a given number of {marked_cards(hands)}")
    for kind in kinds_in(judgement.seen.tally):
        chances.append(f"chance of a given number of {kind._heading.lower()}")
    if tallied_in(judgement.seen.tally):
        chances.append("listed outcome's chance")
    only_some = judgement.unjudged_draws > 0
    later = [
        f"the {name}" + " that could be judged" * (only_some and name == Stage.DRAWS)
        for name in (Stage.MULLIGAN, Stage.DRAWS)
        if (stage := judgement.stages.get(name))
        and stage.bound is not None
        and judgement.count(View.RECORDS) + len(hands.decks)
    ]
    if later:
        chances.append(f"chance per game in {' or '.join(later)}")
    return (", nor any ".join(chances) + "," * (len(chances) > 1)).replace(",,", ",")


def blind_spots(judgement: Judgement, of_code: bool) -> list[str]:
    predictable = "Whether someone who knows the generator could predict the deals."
    return [*_blind_spots(judgement, of_code), *[predictable] * of_code]


def _blind_spots(judgement: Judgement, of_code: bool) -> Iterator[str]:
    seen, hands = judgement.seen, judgement.seen.hands
    records, kept_only = seen.total(View.RECORDS), hands.kept_only.any()
    if kept_only:
        yield (
            "Fairness, or any bias that a keep policy could imitate: rejected hands were not "
            "logged. Only a kind of hand that is kept more often than it can be dealt shows."
        )
    if judgement.stages.get(Stage.HAND) and not (judgement.ran or kept_only or hands.decks):
        if seen.guaranteed:
            yield "Any fault in the opening hand but a broken guarantee."
        else:
            yield "Any fault at all: every deal of these cards looks the same."
    if any(rule.guarantee == "forced" for rule in seen.guaranteed):
        yield "How often a hand must be redrawn: only the hands that games start with were judged."
    if seen.guaranteed and hands.decks:
        yield (
            "Copies that come together in the hand, a slight pull by place in the list, or two "
            "decks from one seed: those tests know no guarantee, and were not run under one."
        )
    if seen.shuffles:
        yield from _of_shuffles(seen)
    elif tallies := tallied_in(seen.tally):
        of_places = any(each.listing.cards for each in tallies)
        cut = ", and a mere cut of the deck does. So places can never show fairness" * of_places
        yield f"Any fault that leaves these counts as they should be{cut}."
        return
    elif records and records == seen.total(View.UNLISTED):
        yield "Any fault but in where the returned cards go: the log holds no decklist."
        return
    elif records:
        such_as = ", such as Sattolo's or adjacent seeds. Record whole shuffles for these" * of_code
        yield f"Faults that show only in whole decks{such_as}."
    elif Test.HAND in hands.counts or kept_only or seen.tally[View.CARDS_SEEN]:
        yield (
            "Any fault that leaves this one count as it should be: a favoured card, clumps or "
            "rigged draws. Write down every card that you see for these."
        )
    if Stage.HAND in judgement.stages and Test.LAST_HAND not in judgement.tests:
        why = (
            "look sorted" if Habit.SORTED_ROWS in seen.habits else "are not successive first hands"
        )
        if seen.guaranteed and Test.HAND not in hands.counts:
            why = "show no count that can vary under a known law"
        yield f"A hand that depends on the one before, as under a pity timer: the rows {why}."
    if seen.tally[Repeats]:
        order = ", or in the order of the cards that come back" * (
            Test.PLACES not in judgement.tests
        )
        yield f"A fault in the opening shuffle{order}."
    elif seen.may_mulligan and not seen.total(View.MULLIGANS):
        why = "no game shows the cards before and after one"
        if seen.total(View.NO_LAW) and seen.total(View.GAMES_WITH_MULLIGANS):
            why = "none could be judged"
        yield f"A fault in the mulligan: {why}."
    if records and not (seen.tally[Draw.LAND] or seen.tally[View.DRAWN_LANDS]):
        yield "A fault in the draws: no game lists any that can be judged."
    if Marking.LIST_START in hands.markings:
        yield "Slight smoothing of the lands, as they were not named. Give --lands."
    if not kept_only and max(len(hands.decks), len(hands.set_ups)) > 1:
        yield "Errors that cancel between decks: the bound is on the average over all games."


def _of_shuffles(seen: Seen) -> Iterator[str]:
    seeds = float(f"{seen.total(View.GAMES) ** 2 / 2:.1g}")
    yield f"Seeds from a pool of over about {max(seeds, 1):,.0f}, which would not yet repeat."
    yield "Most biases by position, if each deal was shuffled from the last and not from the list."
    yield "A program that deals alike each time it starts, unless each deal had its own run."
    if not all(part.marked.distinct for part in seen.whole_decks):
        yield (
            "Faults of parity, cycles and random picks, which copies of a card hide. Shuffle "
            "distinct cards for these."
        )
    if any(part.unpaired for part in seen.whole_decks):
        yield (
            "Any but overwhelming dependence between successive games, in rows that look sorted, "
            "are fewer than the cards, or come from a tiny deck."
        )


def _decks(hands: Hands) -> Iterator[str]:
    if Marking.LEARNED in hands.markings:
        yield (
            "The lands are those that the logs showed. The verdict counts one only in the games "
            "after it was first seen, as a card that was seen is likelier to have been in the hand."
        )
        return
    set_ups = hands.set_ups
    for count, games in set_ups.most_common(_MOST_LISTED):
        yield (
            f"In {counted(games, 'game')}, a hand of {count.hand} from a deck of {count.deck_size} "
            f"with {count.in_deck} {marked_cards(hands)}."
        )
    if len(set_ups) > _MOST_LISTED:
        yield f"There are {len(set_ups):,} such set-ups, and each game is scored against its own."
    if marked := hands.only_deck:
        first = list(map(quoted, marked.names[:_MOST_LISTED]))
        names = counted(len(marked.names), "name")
        yield f"The deck has {names}, beginning {listed(first)}."


def assumptions(judgement: Judgement, study: Study) -> Iterator[str]:
    seen, settings = judgement.seen, study.settings
    if study.stopped_early:
        yield "The verdict was settled, so the rest of the stream was not read."
    yield from _decks(seen.hands)
    for rule in seen.guaranteed[:_MOST_LISTED]:
        yield f"The marked cards are the {rule.marked}, and a fair deal is that of {describe(rule)}"
    for tallied in tallied_in(seen.tally)[:_MOST_LISTED]:
        if tallied.listing.cards:
            places = round(1 / tallied.listing.low[0])
            yield f"A fair shuffle puts a card in each of {places} places as often."
        else:
            yield "Each game had one of the listed outcomes, whose fair chances are those given."
    if seen.shuffles:
        yield "Each shuffle starts from the same order: the decklist's, or else the sorted one."
    if kinds_in(seen.tally):
        default = "" if settings.model else ", which equals a full shuffle; change it with --rules"
        yield f"The fair law is {settings.fair_mulligan.name}{default}."
        scenarios = dict.fromkeys(scenario for scenario, _ in seen.tally[Repeats].seen)
        for scenario in list(scenarios)[:_MOST_LISTED]:
            copies = f", further copies {scenario.copies}" * any(scenario.copies)
            yield (
                f"A deck of {scenario.deck_size}, a hand of {scenario.hand}, a library of "
                f"{scenario._library}, {scenario.returned} {scenario.watch}{copies}, and the top "
                f"{scenario.top} looked at."
            )
    if seen.total(View.RECORDS):
        rules = (
            settings.model.name
            if settings.model
            else "each game's own rules" + ", or else london" * bool(seen.total(View.RULES_GUESSED))
        )
        if seen.may_mulligan:
            yield f"The fair mulligan is {rules}."
    yield "Games were recorded whatever they dealt, and each only once."
    yield (
        f"The false-alarm rate is {judgement.alpha:g}. The tests' Bayes factors are averaged "
        "within a stage and multiplied from one to the next, with priors that were fixed "
        "beforehand."
    )
    if settings.first_hands:
        yield "Each hand is the first one dealt, as --first-hands says."
    if settings.error_rate:
        yield (
            f"Up to {settings.error_rate:.3g} of the rows may be typos. Rows that a fair deal "
            f"cannot give: {seen.total(View.IMPOSSIBLE):,}. The bound is on the games as they are "
            "written."
        )
    if (groups := len(study.seen.tally.groups)) > 1:
        yield (
            f"Each of the {groups:,} groups is judged at that share of the rate. The "
            "overall factor is the average of the pooled one and the groups' average."
        )
