"""``mulliganaudit plan``"""

from pathlib import Path
from typing import Annotated

from typer import Context, Option

from . import options
from .output import run

_AUDIT = "Planning an audit"


def plan(
    context: Context,
    models: Annotated[
        str | None,
        Option(metavar="TRUE,RIVAL", help="The model taken to be true, then one or more rivals."),
    ] = None,
    rules: options.RulesAndMistakes = None,
    bayes_factor: Annotated[float, Option(help="The evidence wanted against a rival.")] = 100,
    power: Annotated[float, Option(help="The chance of ending with a clear answer.")] = 0.8,
    sheet: Annotated[
        Path | None, Option(metavar="FILE", help="Write a new .csv or .xlsx sheet to fill in.")
    ] = None,
    deck_size: options.DeckSize = None,
    hand: options.Hand = None,
    returned: options.Returned = None,
    top: options.Top = None,
    copies: options.Copies = None,
    watch: options.Watch = None,
    tolerance: Annotated[
        float | None,
        Option(help="Plan for audit to say fair at this tolerance.", rich_help_panel=_AUDIT),
    ] = None,
    alpha: Annotated[
        float, Option(help="The audit's false-alarm rate.", rich_help_panel=_AUDIT)
    ] = 0.001,
    record: Annotated[
        str | None,
        Option(
            metavar="KIND",
            help="What will be logged: shuffles, hand-counts or repeats.",
            rich_help_panel=_AUDIT,
        ),
    ] = None,
    in_deck: options.InDeck = None,
    time_limit: options.TimeLimit = 30,
    as_json: options.Json = False,
    report: options.Report = None,
    seed: options.Seed = 0,
) -> None:
    """How many games a study needs, what deck to build, and a sheet to fill in."""
    run(context, "plan")
