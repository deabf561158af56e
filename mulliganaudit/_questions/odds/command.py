"""``odds``: a deck builder's exact chances."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ..._errors import InputError, quoted, unknown, whole_number
from ..._limits import MAX_DECK_SIZE
from ..._models.catalog import RuleLike, find_rule
from ..._models.mulligans.finding.chance import Search
from ..._models.mulligans.keeping import LandPolicy, LandRanges
from ..._models.mulligans.rules import RedrawRule, most_mulligans
from ..._reading.decklist import DeckLike, read_deck
from ..._reading.lands import LandsLike
from ..._reading.options import ReadLog
from ..._report.provenance import recorded
from ..decks import lands_in
from ..rule_words import describe
from .cards import card_odds, joint_odds
from .lands import land_odds
from .result import Answer, Odds
from .wants import read_wants

_LARGEST_HAND = 30
_MOST_SWEPT_SIZES = 100
_MULLIGANS_FOR_LANDS = 3


@recorded
def odds(
    *,
    rules: RuleLike = "london",
    deck_size: int | None = None,
    deck: DeckLike | None = None,
    want: int | str | Sequence[int | str] = (),
    mulligans: int | None = None,
    max_return: int | None = None,
    hand: int | None = None,
    turn: int | None = None,
    on_the_draw: bool = False,
    policy: str = "pieces",
    sweep: Iterable[int] = (),
    joint: bool = False,
    keep_lands: LandRanges | None = None,
    ideal_lands: int = 3,
    land_count: int | None = None,
    lands: LandsLike | None = None,
) -> Odds:
    """The exact chance to hold some cards, or the law of the kept hand's size and lands.

    deck_size, deck: the number of cards, or a decklist.
    want: for each card of the combination, its copies in the deck, or with ``deck`` its name.
        "A|B" accepts either card, and an ending ":2" asks for at least two.
    mulligans: under a redraw rule, the most to take; 0 by default, and 3 with ``keep_lands``.
    max_return: under a swap rule, the most cards to return; as many as it allows by default.
    hand: the cards in the opening hand, if not the rule's.
    turn, on_the_draw: count the draws up to this turn; on the play, turn 1 has none.
    policy: "pieces" keeps the wanted cards held and mulligans for the rest; "best" is optimal.
    sweep: further deck sizes to answer for, with the same wanted cards.
    joint: also give the joint law of the wanted cards' copies, with no mulligan.
    keep_lands: the lands to keep, after bottoming, for each hand offered: "2-5" or "2-5,2-4,1-4".
    ideal_lands: bottoming leaves as near to so many lands as it can.
    land_count, lands: how many lands the deck has, or which of ``deck`` they are (the basics).
    """
    log, rule = ReadLog(), find_rule(rules)
    rule = rule if hand is None else replace(rule, hand=hand)
    whole_number("For odds, the hand", rule.hand, 1, _LARGEST_HAND)
    cards = None if deck is None else read_deck(deck, log)
    if cards is not None and deck_size not in (None, len(cards)):
        raise InputError(
            f"The deck has {len(cards)} cards, but the deck size given is {deck_size}."
        )
    if cards is None and deck_size is None:
        raise InputError("Give the deck: --deck-size N, or --deck FILE.")
    size = len(cards) if cards is not None else deck_size
    size = whole_number(
        f"With a hand of {rule.hand}, the deck size", size, rule.hand, MAX_DECK_SIZE
    )
    assumptions = [f"A fair shuffle of {size} cards, and a hand of {rule.hand}.", describe(rule)]
    wants = read_wants(want, cards)

    if keep_lands is not None or land_count is not None or lands is not None:
        if wants or turn is not None or sweep or joint:
            raise InputError("Ask about lands kept, or about --want cards, but one at a time.")
        if not isinstance(rule, RedrawRule):
            raise InputError(
                f"Keeping by lands needs a redraw rule such as london, not {rule.name}."
            )
        if land_count is None and cards is None:
            raise InputError("Say how many lands the deck has: --land-count N, or --deck FILE.")
        if land_count is None and cards is not None:
            names = lands_in(cards, lands)
            land_count = sum(cards.counts[name] for name in names)
            assumptions.append(f"The lands are {', '.join(sorted(names))}.")
        answer = land_odds(
            rule,
            size,
            whole_number("land_count", land_count, 0, size),
            LandPolicy.of("2-5" if keep_lands is None else keep_lands, ideal_lands),
            most_mulligans(rule, mulligans, max_return, _MULLIGANS_FOR_LANDS),
        )
        return _result([answer], assumptions + log.notes)

    if not wants:
        raise InputError("Say what to look for: --want 4 for a playset, or --keep-lands 2-5.")
    if policy not in ("pieces", "best"):
        raise unknown("policy", policy, ("pieces", "best"))
    if on_the_draw and turn is None:
        turn = 1
    draws = 0 if turn is None else whole_number("turn", turn, 1, MAX_DECK_SIZE) - (not on_the_draw)
    copies, needed = tuple(w.copies for w in wants), tuple(w.needed for w in wants)
    most = most_mulligans(rule, mulligans, max_return, 0)
    search = Search(rule, size, copies, needed, draws, most, policy == "best")
    sizes = _swept(sweep)
    for each in (size, *sizes):
        _check_room(replace(search, deck_size=each))
    side = "on the draw" if on_the_draw else "on the play"
    when = "in the opening hand" if turn is None else f"by turn {turn} {side}"
    answers = [card_odds(search, wants, when, sizes, cards)]
    if joint:
        answers.append(joint_odds(search, wants))
    return _result(answers, assumptions + log.notes)


def _result(answers: list[Answer], assumptions: list[str]) -> Odds:
    return Odds(answers[0].keys["probability"], answers, assumptions)


def _swept(sweep: Iterable[int]) -> list[int]:
    sizes: list[int] = []
    for size in sweep:
        sizes.append(whole_number("Each deck size of the sweep", size, 1, MAX_DECK_SIZE))
        if len(sizes) > _MOST_SWEPT_SIZES:
            raise InputError(f"A sweep covers at most {_MOST_SWEPT_SIZES} sizes: {quoted(sweep)}.")
    return sorted(set(sizes))


def _check_room(search: Search) -> None:
    size, rule = search.deck_size, search.rule
    if sum(search.copies) > size:
        raise InputError(f"{sum(search.copies)} wanted cards do not fit in a deck of {size}.")
    if rule.hand + search.draws > size:
        raise InputError(f"A deck of {size} cannot supply a hand and {search.draws} draws.")
    if isinstance(rule, RedrawRule):
        return
    # Under barring, a returned piece takes its other copies out of the replacements.
    barred = sum(search.copies) if rule.bars == "name" else 0
    if search.most and rule.hand + search.most + barred > size:
        raise InputError(
            f"A deck of {size} may run out of replacements for {search.most} returned cards. "
            "Lower --max-return."
        )
