"""How many lands give each colour."""

from typing import NamedTuple

from ...core.cards import COLOURS, CardList
from .demand import ManaBase
from .spells import land_copies, spell_copies


class Sources(NamedTuple):
    """untapped and fetching are among the lands. spells: the copies that ask for the colour."""

    lands: int
    untapped: int
    fetching: int
    spells: int


def sources_by_colour(deck: CardList) -> dict[str, Sources]:
    """For each colour that some spell asks for, but not a hybrid's half that no land gives."""
    base, found = ManaBase(land_copies(deck)), {}
    for colour in COLOURS:
        giving = {land: n for land, n in base.copies.items() if colour in base.made[land][0]}
        spells = sum(
            copies
            for card, copies in spell_copies(deck).items()
            if card.cost
            and any(colour in each and (giving or len(each) == 1) for each in card.cost.symbols)
        )
        if spells:
            found[colour] = Sources(
                lands=sum(giving.values()),
                untapped=sum(n for land, n in giving.items() if colour in base.made[land][1]),
                fetching=sum(n for land, n in giving.items() if land.fetch),
                spells=spells,
            )
    return found
