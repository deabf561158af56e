"""``mulliganaudit table``"""

from typing import Annotated

from typer import Context, Option

from ..errors import unknown
from . import options
from .output import run

_FORMATS = ("text", "markdown", "csv", "json")


def table(
    context: Context,
    models: options.Models = None,
    rules: options.RulesAndMistakes = None,
    deck_size: options.DeckSize = None,
    hand: options.Hand = None,
    in_deck: options.InDeck = None,
    returned: options.Returned = None,
    top: options.Top = None,
    copies: options.Copies = None,
    watch: options.Watch = None,
    games: Annotated[int, Option(help="Give the counts expected in so many games.")] = 500,
    simulate: Annotated[
        int | None, Option(metavar="N", help="Play N games instead of using the exact law.")
    ] = None,
    format_: Annotated[
        str, Option("--format", metavar="|".join(_FORMATS), help="How to print the table.")
    ] = "text",
    time_limit: options.TimeLimit = 30,
    as_json: options.Json = False,
    report: options.Report = None,
    seed: options.Seed = 0,
) -> None:
    """How many repeats, or marked cards in hand, a player should see under each model."""
    if format_ not in _FORMATS:
        raise unknown("format", format_, _FORMATS)
    run(context, "table", markup=format_)
