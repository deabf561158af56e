"""A mulligan rule is a frozen set of switches, in one of two families.

Its game only supplies defaults, so rules that differ in nothing else are equal.
"""

from dataclasses import dataclass, field, fields
from typing import Literal, get_args, get_origin

from ...errors import InputError, quoted, unknown, whole_number
from ...limits import MAX_DECK_SIZE

Method = Literal["none", "redeal", "forced", "first", "replace", "all", "without", "mixed"]
# On the marked cards of one deal: how it is made, or the numbers of them that are equally likely.
Guarantee = Method | tuple[int, ...]


@dataclass(frozen=True, kw_only=True)
class SwapRule:
    """The player returns chosen cards and draws as many.

    name: what results call the rule.
    hand: cards in the opening hand.
    game: the card game, such as "gwent", whose deck size is taken where none is given.
    max_return: the most cards that a player returns, unless told otherwise; all if None. One at
        a time it may exceed the hand, as a replacement can be returned again.
    one_at_a_time: each card is replaced before the next is chosen.
    returned_to: the "bottom", a "random" position each, or into a "shuffle" of the library.
    put_back: "before-draw" or "after-draw" of their replacements, or set aside until "at-end".
    bars: what cannot be a replacement: "nothing", the returned "copy", or any card of its "name".
    skipped: barred cards met while drawing "stay" where they are, or are set "aside" and put
        back at the end as returned cards are.
    final_shuffle: the library is shuffled when the mulligan is over.
    guarantee, marked: as in ``RedrawRule``. Only "without" holds for the replacements too.
    """

    name: str
    hand: int
    game: str | None = field(default=None, compare=False)
    max_return: int | None = None
    one_at_a_time: bool = False
    returned_to: Literal["bottom", "random", "shuffle"] = "shuffle"
    put_back: Literal["before-draw", "after-draw", "at-end"] = "at-end"
    bars: Literal["nothing", "copy", "name"] = "nothing"
    skipped: Literal["stay", "aside"] = "stay"
    final_shuffle: bool = False
    guarantee: Method = "none"
    marked: str = field(default="marked cards", compare=False)

    def __post_init__(self) -> None:
        _check_switches(self)
        if self.max_return is not None:
            whole_number("max_return", self.max_return, 0, MAX_DECK_SIZE)
        if self.guarantee == "forced":
            raise InputError('guarantee = "forced" redraws whole hands. For a swap, say "redeal".')
        plain = self.returned_to == "shuffle" and self.bars == "nothing" and not self.one_at_a_time
        if self.guarantee == "without" and not plain:
            raise InputError(
                'guarantee = "without" is known only for cards that are returned together into a '
                "shuffle. Leave out returned_to, bars and one_at_a_time."
            )


@dataclass(frozen=True, kw_only=True)
class RedrawRule:
    """The player rejects the whole hand and is dealt another.

    name: what results call the rule.
    hand: cards in the opening hand.
    game: the card game, such as "magic", whose deck size is taken where none is given.
    penalty: for each paid mulligan, put a card of the kept hand on the "bottom", draw one
        "fewer", or "none".
    free_mulligans: how many mulligans cost nothing.
    scry: after a mulligan, look at the top card and leave it or put it on the bottom.
    rejected_to: the rejected hand goes into a "shuffle", on the "bottom" with no shuffle, or on
        top before one "cut" at a uniform place. Its own order is random.
    bottomed_to: the cards paid go on the "bottom", into a "shuffle", or on "top".
    max_mulligans: the most that the game allows, which may be 0; no limit if None.
    guarantee: on the marked cards of a hand. It has one, by a "redeal" that the player never sees
        or a "forced" one that they do, by dealing one "first", or by letting one "replace" a
        card. Or it has "all" of them, is "without" any, or is dealt again until it is "mixed".
    redraw_holds: in place of that, a later hand has one of these numbers of them, each as often.
    marked: what the game calls those cards, such as "Basics".
    """

    name: str
    hand: int = 7
    game: str | None = field(default=None, compare=False)
    penalty: Literal["bottom", "fewer", "none"] = "bottom"
    free_mulligans: int = 0
    scry: bool = False
    rejected_to: Literal["shuffle", "bottom", "cut"] = "shuffle"
    bottomed_to: Literal["bottom", "shuffle", "top"] = "bottom"
    max_mulligans: int | None = None
    guarantee: Method = "none"
    redraw_holds: tuple[int, ...] = ()
    marked: str = field(default="marked cards", compare=False)

    def __post_init__(self) -> None:
        _check_switches(self)
        whole_number("free_mulligans", self.free_mulligans, 0, 20)
        if self.max_mulligans is not None:
            whole_number("max_mulligans", self.max_mulligans, 0, 20)
        if not isinstance(holds := self.redraw_holds, list | tuple):
            raise InputError(f"redraw_holds is a list such as [2, 3, 4], not {quoted(holds)}.")
        holds = tuple(whole_number("Each of redraw_holds", n, 0, MAX_DECK_SIZE) for n in holds)
        object.__setattr__(self, "redraw_holds", tuple(sorted(set(holds))))
        if (holds or self.guarantee != "none") and self.rejected_to != "shuffle":
            raise InputError("A guaranteed hand is dealt from a shuffle. Leave out rejected_to.")
        if self.guarantee == "forced" and self.max_mulligans != 0:
            raise InputError('guarantee = "forced" is the only mulligan. Give max_mulligans = 0.')

    def cards_kept(self, mulligans: int, hand: int | None = None) -> int:
        """The size of a hand kept after so many mulligans, from a first hand of ``hand``."""
        paid = 0 if self.penalty == "none" else max(0, mulligans - self.free_mulligans)
        return max(0, (hand or self.hand) - paid)

    def cards_dealt(self, mulligans: int, hand: int | None = None) -> int:
        """The size of the hand offered after so many mulligans."""
        return self.cards_kept(mulligans, hand) if self.penalty == "fewer" else hand or self.hand


Rule = SwapRule | RedrawRule


def _check_switches(rule: Rule) -> None:
    if not isinstance(rule.name, str) or not rule.name.strip():
        raise InputError(f"A rule's name must be non-empty text, not {quoted(rule.name)}.")
    if not isinstance(rule.marked, str):
        raise InputError(f'marked is a word such as "Basics", not {quoted(rule.marked)}.')
    whole_number("hand", rule.hand, 1, MAX_DECK_SIZE)
    for switch in fields(rule):
        value = getattr(rule, switch.name)
        if get_origin(switch.type) is Literal and value not in get_args(switch.type):
            raise unknown(f"value for {switch.name}:", value, get_args(switch.type))
        if switch.type is bool and not isinstance(value, bool):
            raise InputError(f"{switch.name} must be true or false, not {quoted(value)}.")
