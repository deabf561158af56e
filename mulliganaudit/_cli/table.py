"""``mulliganaudit table``"""

from typing import Annotated

from typer import Option

from .._errors import unknown
from . import options
from .output import emit

_FORMATS = ("text", "markdown", "csv", "json")


def table(
    models: options.Models = None,
    rules: options.RulesAndMistakes = None,
    deck_size: options.DeckSize = None,
    hand: options.Hand = None,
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
    as_json: options.Json = False,
    report: options.Report = None,
    seed: options.Seed = 0,
) -> None:
    """How many repeats a player should see under each model."""
    from .._questions.table import table

    if format_ not in _FORMATS:
        raise unknown("format", format_, _FORMATS)
    result = table(
        models=models,
        rules=rules,
        deck_size=deck_size,
        hand=hand,
        returned=returned,
        top=top,
        copies=options.whole_numbers("--copies", copies),
        watch=watch,
        games=games,
        simulate=simulate,
        seed=seed,
    )
    emit(result, as_json=as_json or format_ == "json", report=report, markup=format_)
