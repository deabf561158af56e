"""A mulligan rule is a frozen set of switches, in one of two families.

Its game only supplies defaults, so rules that differ in nothing else are equal.
"""

from dataclasses import dataclass, field, fields
from typing import Literal, get_args, get_origin

from ..._errors import InputError, quoted, unknown, whole_number
from ..._limits import MAX_DECK_SIZE


@dataclass(frozen=True, kw_only=True)
class SwapRule:
    """The player returns chosen cards and draws as many.

    name: what results call the rule.
    hand: cards in the opening hand.
    game: the card game, such as "gwent", whose deck size is taken where none is given.
    max_return: the most cards that a player returns, unless told otherwise; all if None.
    one_at_a_time: each card is replaced before the next is chosen.
    returned_to: the "bottom", a "random" position each, or into a "shuffle" of the library.
    put_back: "before-draw" or "after-draw" of their replacements, or set aside until "at-end".
    bars: what cannot be a replacement: "nothing", the returned "copy", or any card of its "name".
    skipped: barred cards met while drawing "stay" where they are, or are set "aside" and put
        back at the end as returned cards are.
    final_shuffle: the library is shuffled when the mulligan is over.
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

    def __post_init__(self) -> None:
        _check_switches(self)
        if self.max_return is not None:
            whole_number("max_return", self.max_return, 0, MAX_DECK_SIZE)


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
    """

    name: str
    hand: int = 7
    game: str | None = field(default=None, compare=False)
    penalty: Literal["bottom", "fewer", "none"] = "bottom"
    free_mulligans: int = 0
    scry: bool = False
    rejected_to: Literal["shuffle", "bottom", "cut"] = "shuffle"
    bottomed_to: Literal["bottom", "shuffle", "top"] = "bottom"

    def __post_init__(self) -> None:
        _check_switches(self)
        whole_number("free_mulligans", self.free_mulligans, 0, 20)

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
    whole_number("hand", rule.hand, 1, MAX_DECK_SIZE)
    for switch in fields(rule):
        value = getattr(rule, switch.name)
        if get_origin(switch.type) is Literal and value not in get_args(switch.type):
            raise unknown(f"value for {switch.name}:", value, get_args(switch.type))
        if switch.type is bool and not isinstance(value, bool):
            raise InputError(f"{switch.name} must be true or false, not {quoted(value)}.")
