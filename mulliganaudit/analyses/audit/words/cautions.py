"""The reasons to doubt a verdict: those that it hangs on, and the rest."""

from collections.abc import Iterator
from math import log

import numpy as np

from ....errors import Caution
from ....models.card_games import find_game
from ....readers.lands import few_basics
from ....report.words import counted, listed
from ...grouping import name_of
from ...reading_notes import cautions_on_games
from ..finding import Test, strongest
from ..readings import OF_HANDS, Reading
from ..striking import HANDFUL
from ..suspects import UNKNOWN, Audited
from ..verdict import HINT, Judgement
from ..views import Habit, Marking, View

_BY_LIST_PLACE = ("naive-swap", "random-sort")
_FEW_GAMES = 10
_OFTEN_NONE = 0.05  # hands without a land are rarer, and smoothing may do away with them
_TYPOS = "Check for a typo, or allow for some with --error-rate 0.01."
_TRACES = {
    Habit.MULLIGAN_BESIDE_HAND: "some hands stand beside a mulligan, and may be the ones kept",
    Habit.BLANK_HANDS: "some rows are blank, and may be hands that were rejected",
    Habit.SMALL_HANDS: "some hands are short of cards, as they are after a mulligan",
    Habit.CARDS_SEEN: "the number of cards varies, and a player may stop when short of lands",
}


def decisive(audit: Audited) -> Iterator[Caution]:
    """What a verdict hangs on, above all one of biased. The report begins with these."""
    judgement, settings = audit.judgement, audit.study.settings
    for rule in judgement.seen.guaranteed:
        if (game := find_game(rule.game)).hypotheses:
            names = ",".join(each.name for each in game.mulligans)
            yield Caution(
                "one-hypothesis",
                f"This verdict is against {rule.name} alone. Nobody knows how the game deals its "
                f"{rule.marked}, and an honest client that does it another way looks biased here. "
                f"To weigh the hypotheses, run compare with --models {names}.",
            )
        if judgement.biased:
            yield Caution(
                "marked-kind",
                f"This verdict holds only if the marked cards (--in-deck, or the lands) are all of "
                f"the deck's {rule.marked} and nothing else, and if the game deals as {rule.name} "
                "is described below.",
            )
    if not judgement.biased:
        return
    if not (judgement.seen.guaranteed or audit.is_of_code) and _looks_guaranteed(judgement):
        yield Caution(
            "maybe-guaranteed",
            "Some card or kind of card is in every first hand, or in none. Many games deal so by "
            "their own rules, as with a Basic, a quest or a weakness. If this one does, give its "
            "--rules, such as pokemon, pocket-redeal, hearthstone-quest or arkham.",
        )
    if not (settings.from_program or audit.study.stopped_early) and (few := _few_games(judgement)):
        yield Caution("few-games", few)
    if (
        settings.by
        and len(audit.groups) > 1
        and judgement.together < HINT
        and not settings.before_deal
    ):
        yield Caution(
            "groups-only",
            "Only the groups look biased, and together the games show nothing. Fair games look "
            f"just so if {listed(settings.by)} follows from the cards dealt. This verdict holds "
            "only if it was known before the deal.",
        )


def _looks_guaranteed(judgement: Judgement) -> bool:
    hands = judgement.seen.hands
    if hands.unshuffled:
        return False
    if hands.decks:
        cards, games = hands.cards, hands.decks.total()
        always = (cards.seen == cards.trials) & (cards.trials == games)
        if np.any(always | ((cards.seen == 0) & (cards.expected > _FEW_GAMES))):
            return True
    if Test.HAND not in hands.counts:
        return False
    seen, fair = hands.counts[Test.HAND].shares()
    return bool(seen[0] in (0, 1) and fair[0] > _OFTEN_NONE)


def _few_games(judgement: Judgement) -> str | None:
    seen, threshold = judgement.seen, -log(judgement.alpha)
    if rows := judgement.impossible:
        others = (f for f in judgement.ran if f.name not in (Test.MULLIGAN, Test.REPEATS))
        if judgement.count(View.IMPOSSIBLE) > HANDFUL or any(
            f.log_factor > threshold for f in others
        ):
            return None
        return f"{_decide([(row.file, row.line) for row in rows])} {_TYPOS}"
    if judgement.games <= _FEW_GAMES and not seen.shuffles:
        return (
            f"This verdict rests on only {counted(judgement.games, 'game')}, and so on the games "
            "that were not written down. It holds if these were all that were played. Among "
            "hundreds of fair games a few are always this strange, and those are remembered."
        )
    lead = strongest(judgement.ran)
    if lead.name == Test.REPEATED and lead.departure and lead.departure.about["again"] <= HANDFUL:
        again = counted(lead.departure.about["again"], "repeated deal")
        return f"This verdict rests on only {again}. A row that was copied looks the same."
    if striking := seen.striking.deciding(judgement.log_evidence, judgement.games):
        return f"{_decide([(row.file, row.line) for row in striking])} {_TYPOS}"
    return None


def _decide(rows: list[tuple[str, int]]) -> str:
    who = "One row decides" if len(rows) == 1 else f"Only {len(rows)} rows decide"
    return f"{who} this verdict: {'; '.join(f'{file}, line {line}' for file, line in rows)}."


def cautions(audit: Audited) -> Iterator[Caution]:
    judgement = audit.judgement
    seen, hands = judgement.seen, judgement.seen.hands
    yield from _of_the_reading(judgement)
    yield from cautions_on_games(audit.study.log)
    if hands.unjudged:
        yield Caution(
            "no-rejected-hands",
            f"{counted(hands.unjudged, 'kept hand')} came with no record of any rejected hand, and "
            "could not be judged: without the total number of games, a picky player and a "
            "smoothed shuffle look the same. Add a row with blank hits for each rejected first "
            "hand, or give each game's number of mulligans.",
        )
    if unsure := seen.total(View.NO_SURE_HAND):
        yield Caution(
            "no-first-hands",
            f"Of {counted(unsure, 'hand')}, none is sure to be a first hand, so they could not be "
            "judged. Give each game's number of mulligans, free ones included.",
        )
    constant = hands.decks and Test.HAND not in hands.counts and not seen.guaranteed
    if constant and Marking.LEARNED not in hands.markings:
        text = "The lands are none or all of the deck, so no count of them was tested. Check them."
        yield Caution("no-lands", text)
    deck = hands.only_deck
    if deck and deck.lands is None and deck.marks.has_lands[0] and (few := few_basics(deck.deck)):
        yield few
    logs_rejected = (
        seen.shuffles or seen.total(View.GAMES_WITH_MULLIGANS) or seen.settings.first_hands
    )
    of_hands = audit.suspect in ("hand-smoothing", UNKNOWN) and Test.HAND in hands.counts
    if of_hands and seen.may_mulligan and not (hands.kept_only.any() or logs_rejected):
        yield Caution(
            "maybe-kept-hands",
            "This holds if every first hand was logged. Kept hands alone look smoothed under a "
            "fair shuffle too; for those, give --kept-only.",
        )
    if audit.suspect == "naive-swap" and Test.HAND in hands.counts and not hands.decks:
        yield Caution(
            "maybe-miscounted",
            "Counts show only that the average has moved, and a fair shuffle of a miscounted deck "
            "looks the same. Check in_deck and deck_size first.",
        )
    if audit.suspect in _BY_LIST_PLACE and hands.decks and not seen.shuffles:
        yield Caution(
            "similar-faults",
            "Hands show only the top of the deck, where other faults that favour one end of the "
            "list, such as a short range or a partial shuffle, look much the same. Whole shuffles "
            "tell them apart.",
        )
    repeats = audit.suspect == "repeated-seed" and strongest(judgement.ran).name != Test.SHARED_SEED
    if repeats and not seen.settings.as_dealt:
        text = "A game that was recorded twice looks the same. Check that no rows were copied."
        yield Caution("maybe-copied", text)
    biased = [name_of(name) for name, group in audit.groups.items() if group.judgement.biased]
    if biased and not judgement.biased:
        yield Caution("biased-group", f"Judged by itself, {listed(biased)} is biased.")


def _of_the_reading(judgement: Judgement) -> Iterator[Caution]:
    """Which reading was taken, and the flag that would give more power."""
    habits, careful = judgement.seen.habits, judgement.reading is Reading.CAREFUL
    literal = judgement.literal or 0
    if habits & OF_HANDS:
        traces = listed([text for habit, text in _TRACES.items() if habit in habits])
        taken = (
            "They were read as kept hands, and the only bet was that some hand is kept as the "
            "first more often than it can be dealt."
        )
        if habits & OF_HANDS == {Habit.CARDS_SEEN}:
            taken = (
                "They were read as cards seen, with bets that hold wherever the player stopped, so "
                "long as each row begins with the game's first hand. If some follow a mulligan, "
                "add a column of mulligans."
            )
        if not careful:
            taken = (
                "They were read as first hands, and show no bias as such. They would be called "
                "biased only on evidence that holds either way."
            )
        yield Caution(
            "cards-seen" if habits & OF_HANDS == {Habit.CARDS_SEEN} else "kept-hands",
            f"The rows may not be first hands: {traces}. {taken} Only if each row is the first "
            f"hand dealt, of a size fixed beforehand, give --first-hands for more power.",
        )
    if Habit.SORTED_DRAWS in habits:
        yield Caution(
            "sorted-draws",
            "The draws look sorted, so only their number of lands was judged, and not their order. "
            "If they stand as they were drawn, give --as-dealt for more power.",
        )
    if Habit.SORTED_ROWS in habits:
        yield Caution(
            "sorted-rows",
            "The rows look sorted, so no hand was judged against the one before. If they stand as "
            "they were played, give --as-dealt for more power.",
        )
    if careful and Habit.MULLIGANS_LEFT_OUT in habits and Habit.SMALLER_LATER_HANDS not in habits:
        yield Caution(
            "mulligans-left-out",
            "Some mulligans do not fit the rules or do not list every hand. The others may have "
            "been picked out by their cards, so none was judged. Check --rules, and list each "
            "hand as it was offered, before any card is bottomed.",
        )
    if careful and habits & {Habit.SWAP_AS_HANDS, Habit.SMALLER_LATER_HANDS}:
        may_be = (
            "the hand after a swap"
            if Habit.SWAP_AS_HANDS in habits
            else "the cards kept after bottoming"
        )
        yield Caution(
            "no-rules",
            f"No rules are named, and a later hand may be {may_be}, so the mulligan was not "
            "judged. If whole hands were dealt afresh, give --rules, such as london or paris. "
            "List a swap's cards under returned and replacements.",
        )
    if habits == {Habit.STREAKY_ROWS} and literal >= HINT and not judgement.biased:
        yield Caution(
            "maybe-sorted",
            "Neighbouring rows hold like hands, as they do after sorting, so their order was not "
            "judged. If they stand as they were played, give --as-dealt for more power.",
        )
