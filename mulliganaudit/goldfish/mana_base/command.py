"""Can I cast my spells?"""

from ...core.cards import CardList
from ...errors import InputError, quoted, unknown, whole_number
from ...files import PathLike
from ...limits import MAX_SEED, MAX_SIMULATED_GAMES, MAX_SPELL_COST
from ...readers.decklist import DeckLike
from ...readers.options import ReadLog
from ...report.provenance import recorded
from ..cards import read_card_list
from ..inputs import true_or_false
from .answer import Answer, Improvement
from .basics import best_split
from .chances import Reckoner
from .result import ManaCheck
from .spells import land_copies, spell_copies
from .table import HAND, MOST_BOTTOMED, TableRules

_FREE_MULLIGANS = {"london": 0, "commander": 1}
_COMMANDER_SIZES = range(98, 101)


@recorded
def mana(
    deck: DeckLike,
    *,
    cards: PathLike | None = None,
    overrides: PathLike | None = None,
    rules: str | None = None,
    mulligans: int | None = None,
    on_the_draw: bool | None = None,
    optimize: bool = False,
    simulate: int | None = None,
    seed: int = 0,
) -> ManaCheck:
    """Each spell's exact chance to be cast on curve from the deck's lands.

    deck: a decklist, or a table or MTGJSON deck that carries its cards' facts.
    cards: MTGJSON's or Scryfall's card data, for the facts that the deck's file lacks.
    overrides: a table that corrects how cards are read.
    rules: "london", or "commander" for a free mulligan and a draw on turn 1. That is the default
        for a list with a commander, or of 98 to 100 cards.
    mulligans: the most to take, a free one included. By default, down to four cards.
    on_the_draw: whether turn 1 has a draw, if not as the rules say.
    optimize: also find the best split of the basic lands.
    simulate: play so many games for each spell instead of computing.
    """
    seed = whole_number("The seed", seed, 0, MAX_SEED)
    true_or_false("optimize", optimize)
    if simulate is not None:
        simulate = whole_number("The number of games", simulate, 1, MAX_SIMULATED_GAMES)
    log = ReadLog()
    listed = read_card_list(deck, cards=cards, overrides=overrides, log=log)
    table = _table_rules(listed, rules, mulligans, on_the_draw)
    _check_length(listed, table)
    exactly = Reckoner(listed.size, table, seed=seed)
    improvement = _improvement(listed, exactly) if optimize else None
    reckoner = Reckoner(listed.size, table, simulate, seed) if simulate else exactly
    castings = reckoner.castings(listed)
    return ManaCheck._of(
        Answer(listed, table, rules is not None, simulate, castings, improvement, log)
    )


def _table_rules(
    deck: CardList, rules: str | None, mulligans: int | None, on_the_draw: bool | None
) -> TableRules:
    if rules is None:
        rules = "commander" if deck.commanders or deck.size in _COMMANDER_SIZES else "london"
    if not isinstance(rules, str) or rules not in _FREE_MULLIGANS:
        raise unknown("rule", rules, _FREE_MULLIGANS)
    free = _FREE_MULLIGANS[rules]
    most = MOST_BOTTOMED + free
    if mulligans is not None:
        most = min(most, whole_number(f"Under {rules}, mulligans", mulligans, 0, HAND + free))
    draws = rules == "commander" if on_the_draw is None else on_the_draw
    return TableRules(free, most, true_or_false("on_the_draw", draws))


def _check_length(deck: CardList, rules: TableRules) -> None:
    """A spell that costs more than the deck has lands needs no game: it is never cast."""
    if deck.size < HAND:
        raise InputError(f"An opening hand takes {HAND} cards, and this deck has {deck.size}.")
    lands = land_copies(deck).total()
    for card in spell_copies(deck):
        turn = card.cost.mana if card.cost and card.cost.mana <= lands else 0
        if turn > MAX_SPELL_COST:
            raise InputError(
                f"{quoted(card.name)} costs {turn:,}, and games are followed for "
                f"{MAX_SPELL_COST} turns at most. Correct its mana_cost."
            )
        if HAND + rules.draws(turn) > deck.size:
            raise InputError(
                f"A deck of {deck.size} cards runs out before turn {turn}, when "
                f"{quoted(card.name)} is on curve. Give the whole deck."
            )


def _improvement(deck: CardList, reckoner: Reckoner) -> Improvement:
    split = best_split(deck, reckoner)
    return Improvement(split, reckoner.castings(deck), reckoner.castings(split.deck))
