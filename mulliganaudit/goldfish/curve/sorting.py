"""A real deck's cards, sorted into the kinds of a curve format."""

from collections import Counter
from dataclasses import dataclass, replace

from ...core.cards import Card, CardList
from ...limits import MAX_CURVE_CARDS
from ..ranking import Counts
from .model import DEAREST, DEAREST_SOURCE, MOST_MANA, CurveModel, Kind, drop, source


@dataclass(frozen=True)
class Sorting:
    """model: the format's own, with the list's size, commanders and any kinds that it lacked."""

    model: CurveModel
    cards: CardList
    kind_of: dict[Card, Kind]

    @property
    def deck(self) -> Counts:
        return tuple(sum(self.copies_of(kind).values()) for kind in self.model.listed)

    def copies_of(self, kind: Kind) -> dict[Card, int]:
        copies = self.cards.copies
        return {card: copies[card] for card in copies if self.kind_of[card] == kind}


def sort_cards(model: CurveModel, cards: CardList) -> Sorting:
    """A list with no commander keeps the format's."""
    sorting = _sorted(model, cards, MOST_MANA)
    return sorting if len(sorting.model.kinds) <= MAX_CURVE_CARDS else _sorted(model, cards, 1)


def cost_of(card: Card) -> int:
    return card.cost.mana if card.cost else 0


def _sorted(model: CurveModel, cards: CardList, most_mana: int) -> Sorting:
    own = {_traits(kind): kind for kind in reversed(model.kinds)}
    found = {card: _kind(card, most_mana, own) for card in cards.copies}
    copies: Counter[Kind] = Counter()
    for card, kind in found.items():
        copies[kind] += cards.copies[card]
    always = model.always if model.always and copies[model.always] == 1 else None
    listed = sorted({*model.listed, *copies} - {always}, key=_traits)
    commanders = tuple(min(cost_of(card), DEAREST) for card in cards.commanders)
    fitted = replace(
        model,
        listed=tuple(listed),
        always=always,
        deck_size=cards.size,
        commanders=commanders or model.commanders,
    )
    return Sorting(fitted, cards, found)


def _traits(kind: Kind) -> tuple[bool, bool, int, int, bool]:
    """All that play depends on. They order the kinds: drops, sources, lands."""
    return kind.land, not kind.is_drop, kind.cost, kind.mana, kind.tapped


def _kind(card: Card, most_mana: int, own: dict[tuple, Kind]) -> Kind:
    land, gives, cost = card.land, card.source, cost_of(card)
    if land and (land.makes or land.fetch or card.unmodelled):
        is_slow = land.tapped or not (land.makes or land.fetch)  # such as Temple of the False God
        kind = Kind("Tapped land" if is_slow else "Land", land=True, tapped=is_slow)
    elif gives and card.cost and cost <= DEAREST_SOURCE:
        kind = _source(cost, min(gives.mana, MOST_MANA), gives.waits)
        if _traits(kind) not in own:
            kind = _source(cost, min(gives.mana, most_mana), gives.waits)
    else:
        kind = drop(min(cost, DEAREST))
    return own.get(_traits(kind), kind)


def _source(cost: int, mana: int, waits: bool) -> Kind:
    name = f"{cost}-mana {'slow source' if waits else 'rock'}" + f" giving {mana}" * (mana > 1)
    return source(name, cost, mana, waits)
