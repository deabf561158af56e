"""``mulliganaudit odds``"""

import re
from typing import Annotated, Any

from typer import Context, Option

from ..errors import InputError, quoted
from . import options
from .output import run
from .values import whole_numbers

_CARDS = "Finding cards"
_ANECDOTE = "How unlucky was that?"


def _number(metavar: str, text: str) -> Any:
    return Option(metavar=metavar, help=text, rich_help_panel=_ANECDOTE)


def odds(
    context: Context,
    rules: Annotated[str | None, Option(help="The mulligan; london by default.")] = None,
    deck_size: Annotated[int | None, Option(help="Cards in the deck.")] = None,
    deck: options.Decklist = None,
    hand: Annotated[int | None, Option(help="Cards in the hand, if not the rule's.")] = None,
    mulligans: Annotated[
        int | None, Option(help="The most mulligans: 0 unless given, or 3 when keeping by lands.")
    ] = None,
    max_return: options.MaxReturn = None,
    want: Annotated[
        list[str] | None,
        Option(
            metavar="COPIES",
            help="A card to hold: its copies, or its name in --deck, or the word lands. A|B takes "
            "either, and an ending :2 asks for two. Repeatable.",
            rich_help_panel=_CARDS,
        ),
    ] = None,
    turn: Annotated[
        int | None, Option(help="Count the draws up to this turn.", rich_help_panel=_CARDS)
    ] = None,
    on_the_draw: Annotated[
        bool,
        Option("--on-the-draw/--on-the-play", help="Whether turn 1 draws.", rich_help_panel=_CARDS),
    ] = False,
    policy: Annotated[
        str, Option(metavar="pieces|best", help="How to mulligan.", rich_help_panel=_CARDS)
    ] = "pieces",
    sweep: Annotated[
        str | None,
        Option(metavar="40-45", help="Also answer for these deck sizes.", rich_help_panel=_CARDS),
    ] = None,
    joint: Annotated[
        bool,
        Option("--joint", help="Also the joint law of the cards' copies.", rich_help_panel=_CARDS),
    ] = False,
    at_least: Annotated[int | None, _number("K", "K or more of one --want, or of lands.")] = None,
    at_most: Annotated[int | None, _number("K", "K or fewer of one --want, or of lands.")] = None,
    exactly: Annotated[int | None, _number("K", "Just K of one --want, or of lands.")] = None,
    seen: Annotated[int | None, _number("N", "Cards looked at: the hand and the draws.")] = None,
    games: Annotated[int | None, _number("N", "The chance that it happens in N games.")] = None,
    times: Annotated[int | None, _number("T", "With --games: at least T times, not once.")] = None,
    keep_lands: options.KeepLands = None,
    ideal_lands: options.IdealLands = 3,
    land_count: Annotated[
        int | None, Option(help="Lands in the deck.", rich_help_panel=options.KEEPING)
    ] = None,
    lands: options.Lands = None,
    as_json: options.Json = False,
    report: options.Report = None,
    seed: options.Seed = 0,
) -> None:
    """The exact chance to find your cards, to keep a hand, or to be as unlucky as you were."""
    run(context, "odds", sweep=_sizes(sweep))


def _sizes(sweep: str | None) -> range | list[int]:
    span = re.fullmatch(r"\s*([0-9]{1,9})\s*-\s*([0-9]{1,9})\s*", sweep or "")
    if not span:
        return whole_numbers("--sweep", sweep) or []
    if int(span[1]) > int(span[2]):
        raise InputError(f"--sweep runs from the smaller size to the larger, not {quoted(sweep)}.")
    return range(int(span[1]), int(span[2]) + 1)
