"""What a test saw, in a player's words."""

from typing import Any

from ...._errors import quoted
from ..finding import Departure, Sign, Test
from ..hands import Hands
from ..views import Draw, Marking, View

_MARKINGS = {
    Marking.LANDS: "lands",
    Marking.LIST_START: "cards from the first 40% of the list",
    Marking.GUESSED_LANDS: "basic lands or marked cards",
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
# The ways to write an order as picks, in the order in which they are counted.
_PICKED_BY = ("swapping from the top", "swapping from the bottom", "drawing from the list")


def marked_cards(hands: Hands) -> str:
    """What the declared set is called."""
    return _MARKINGS[next(iter(hands.markings)) if len(hands.markings) == 1 else Marking.AS_GIVEN]


def effect(departure: Departure, hands: Hands) -> str:
    about, mean, fair_mean = departure.about, departure.seen, departure.fair
    digits = 1 if abs(mean - fair_mean) >= 0.005 else 2  # enough to tell two shares apart
    seen, fair = f"{mean:.{digits}%}", f"{fair_mean:.{digits}%}"
    how_often = f"{seen} of the time, where a fair shuffle gives {fair}."
    counted: Any = about.get("what")
    what = _COUNTED.get(counted) or getattr(counted, "_counts", "") or marked_cards(hands)
    match departure.sign:
        case Sign.COUNT:
            where = "games" if isinstance(counted, type) else "hands"
            where += " after a mulligan" * (counted in (Test.LATER_HANDS, View.CAME_BACK))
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
            return f"{what} {how_often}"
        case Sign.KEPT:
            return (
                f"In {seen} of all games the first hand was kept with exactly {about['count']} of "
                f"the {what}, and a fair shuffle deals that only {fair} of the time."
            )
        case Sign.CARD_IN_HAND:
            card = f"name {about['place']} of each decklist"
            card = card if about["card"] is None else f"card {quoted(about['card'])}"
            card = f"Each copy of {card}" if about["copies"] else card[0].upper() + card[1:]
            return f"{card} is in the hand {how_often}"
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
