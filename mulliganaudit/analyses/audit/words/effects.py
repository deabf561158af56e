"""What a test saw, in a player's words."""

from math import log10
from typing import Any

from ....errors import quoted
from ....evidence.any_order import Rival
from ....report.words import factor, percent
from ..finding import Departure, Sign, Test
from ..hands import Hands
from ..views import Draw, Marking, View

_MARKINGS = {
    Marking.LANDS: "lands",
    Marking.LIST_START: "cards from the first 40% of the list",
    Marking.GUESSED_LANDS: "basic lands or marked cards",
    Marking.LEARNED: "lands known from earlier games",
    Marking.AS_GIVEN: "marked cards",
}
_COUNTED = {
    Test.LIKELY_LANDS: "basic lands or commonest cards",
    Test.LIST_START: "cards in the first 40% of the list",
    Test.LIST_END: "cards in the last 40% of the list",
    Test.LATER_HANDS: "lands or marked cards",
    View.CAME_BACK: "rejected cards or their copies",
    Test.IN_PLACE: "Places that still hold the card they started with",
    Test.NEIGHBOURS: "Cards still next to their neighbour in the list",
    Test.RUNS: "Cards followed by one from earlier in the list",
    Test.CLUMPS: "Changes between marked and other cards down the deck",
    Test.RISING: "Breaks between rising sequences",
    Test.CYCLES: "Cycles in the permutation",
    Test.PARITY: "The permutation is odd",
    Test.CLUMPED: "Pairs of copies of one card, in the first cards dealt,",
    View.CARDS_SEEN: "Marked cards among those seen",
    View.DRAWN_LANDS: "Lands or marked cards among a game's draws",
    Draw.SECOND_COPY: "Where it could be, a draw is a copy of a card that was seen before",
    Draw.THIRD_COPY: "Where it could be, a draw is a copy of a card that was seen twice before",
    Draw.TWIN: "Where it could be, a draw is a copy of the draw just before it",
    Draw.LAND: "A draw is a land or marked card",
    Draw.LIST_START: "A draw comes from the first 40% of the list",
    Draw.STREAK: "A draw is of the same kind, marked or not, as the draw before it",
    Draw.RICH: "A draw is of the kind, marked or not, that the hand was rich in",
    Draw.COPY: "A draw is a copy of a card in the hand",
    Draw.SENT_BACK: "A draw has the name of a card that the mulligan sent back",
}
_CARRIED_OVER = {
    Test.IN_PLACE: "Cards in the same place as in the game before",
    Test.NEIGHBOURS: "Neighbours kept from the game before",
}
_AGAINST_THE_DECK = {
    Rival.MORE: "are too many",
    Rival.FEWER: "are too few",
    Rival.WILDER: "vary too much from game to game",
    Rival.STEADIER: "keep too close to their share of the deck",
}
# The ways to write an order as picks, in the order in which they are counted.
_PICKED_BY = ("swapping from the top", "swapping from the bottom", "drawing from the list")


def marked_cards(hands: Hands) -> str:
    """What the declared set is called."""
    return _MARKINGS[next(iter(hands.markings)) if len(hands.markings) == 1 else Marking.AS_GIVEN]


def _shares(seen: float, fair: float) -> list[str]:
    """With enough digits to tell them apart, and never as 0% or 100% unless they are."""
    digits = 1 if abs(seen - fair) >= 0.005 else 2 if abs(seen - fair) >= 0.0005 else 3
    return [
        f"1 in {factor(-log10(share))}" if 0 < share < 0.001 else percent(share, digits)
        for share in (seen, fair)
    ]


def _after_the_last(about: Any) -> str:
    kinds = {View.AFTER_POOR: "short of lands or marked cards", View.AFTER_RICH: "rich in them"}
    if about["spread"]:
        nearer = "nearer to" if about["spread"] < 0 else "further from"
        return (
            f"A hand depends on the one before. After a hand {kinds[View.AFTER_POOR]}, the next is "
            f"{nearer} the average than after one {kinds[View.AFTER_RICH]}."
        )
    parts = [
        f"after a hand {kinds[view]}, the next holds {mean:.2f} on average, where a fair deal "
        f"gives {fair:.2f}"
        for view, (mean, fair) in about["means"].items()
    ]
    return f"A hand depends on the one before: {'; '.join(parts)}."


def effect(departure: Departure, hands: Hands) -> str:
    about, mean, fair_mean = departure.about, departure.seen, departure.fair
    seen, fair = _shares(mean, fair_mean)
    how_often = f"{seen} of the time, where a fair shuffle gives {fair}."
    counted: Any = about.get("what")
    what = _COUNTED.get(counted) or getattr(counted, "_counts", "") or marked_cards(hands)
    match departure.sign:
        case Sign.COUNT:
            where = "games" if isinstance(counted, type) else "hands"
            if counted in (Test.LATER_HANDS, View.CAME_BACK):
                where = "the deals after a mulligan"
            return (
                f"{seen} of {where} hold exactly {about['count']} of the {what}, where a fair deal "
                f"gives {fair}; the average is {about['mean']:.2f} against "
                f"{about['fair_mean']:.2f}."
            )
        case Sign.AVERAGE:
            varying = f" They vary {'more' if about['spread'] > 0 else 'less'} than they should."
            average = f"{what} average {mean:,.2f}, where a fair shuffle gives {fair_mean:,.2f}."
            return average + varying * bool(about["spread"])
        case Sign.SHARE:
            if about.get("faint"):
                return f"{what} too often with some cards left, and too seldom with others."
            return f"{what} {how_often}"
        case Sign.ANY_ORDER:
            how = _AGAINST_THE_DECK[about["rival"]]
            return (
                f"{what} {how}. They average {mean:.2f}, where a fair shuffle gives "
                f"{fair_mean:.2f}."
            )
        case Sign.KEPT:
            return (
                f"In {seen} of all games the first hand was kept with exactly {about['count']} of "
                f"the {what}, and a fair shuffle deals that only {fair} of the time."
            )
        case Sign.CARD_IN_HAND | Sign.CARD_IN_DRAWS:
            card = f"name {about['place']} of each decklist"
            card = card if about["card"] is None else f"card {quoted(about['card'])}"
            if departure.sign is Sign.CARD_IN_DRAWS:
                return f"After the opening hand, a draw is {card} {how_often}"
            card = f"Each copy of {card}" if about["copies"] else card[0].upper() + card[1:]
            return f"{card} is in the hand {how_often}"
        case Sign.THROUGHOUT:
            return (
                f"First hands hold {about['mean']:.2f} lands or marked cards, where a fair deal "
                f"gives {about['fair_mean']:.2f}, and a draw is one {how_often}"
            )
        case Sign.LAST_HAND:
            return _after_the_last(about)
        case Sign.SHARED_SEED:
            return (
                f"Two decks get one permutation: in {about['alike']:,} of the {about['pairs']:,} "
                "pairs of rows that were compared, the cards come from the same places of two "
                "lists."
            )
        case Sign.PLACE:
            place = f"in place {about['count'] + 1} from the top"
            place = "deeper than those looked at" if about["deeper"] else place
            return f"Returned card {counted.card + 1} is {place} {how_often}"
        case Sign.LISTED:
            if about["card"] is None:
                return f"The outcome {quoted(about['outcome'])} comes {how_often}"
            card = f"Card {quoted(about['card'])}" if about["card"] else "The card"
            place = "on top" if about["outcome"] == "place 1" else f"in {about['outcome']}"
            return f"{card} is {place} {how_often}"
        case Sign.IMPOSSIBLE:
            return f"{seen} of the rows cannot come from a fair deal, where typos explain {fair}."
        case Sign.MISTAKE:
            share = "" if mean == 1 else f", in about 1 game in {1 / mean:.0f}"
            return f"The cards seen after mulligans are likelier under {about['name']}{share}."
        case Sign.SAME_DEALS:
            deals = f"{about['games']:,} {counted}"
            return f"{about['again']:,} of the {deals} are the same as an earlier one."
        case Sign.CARD_IN_PLACE:
            place = f"place {about['place']} from the top"
            return f"Card {quoted(about['card'])} is in {place} {how_often}"
        case Sign.FOLLOWER:
            card, follower = about["card"], about["follower"]
            event = "is last" if card == follower else f"is followed by {quoted(follower)}"
            return f"Card {quoted(card)} {event} {how_often}"
        case Sign.LIST_DRIFT:
            return (
                f"Where a card ends up depends on its place in the list. A hand holds {mean:.2f} "
                f"cards from the first 40% of it, where a fair shuffle gives {fair_mean:.2f}."
            )
        case Sign.ONE_PICK | Sign.LOW_PICKS:
            how = f"{seen} fall in the near half of their range"
            if departure.sign is Sign.ONE_PICK:
                how = f"with {about['left']} cards left, one of them is picked {seen} of the time"
            return (
                f"The random picks that would deal these decks by {_PICKED_BY[about['code']]} are "
                f"uneven: {how}, where fair picks give {fair}."
            )
        case Sign.CARRIED_OVER:
            what = _CARRIED_OVER[about["what"]]
            return f"{what} average {mean:.2f}, where a fair shuffle gives {fair_mean:.2f}."
        case Sign.DRIFT_FROM_LAST:
            return "Where a card ends up depends on its place in the game before."
        case Sign.PREDICTED:
            return (
                f"One game predicts a card of the next: a guess that should be right {fair} of the "
                f"time is right {seen} of the time."
            )
