"""``mulliganaudit fit``"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from . import options
from .output import run

_SAMPLING = "Sampling"


def fit(
    context: Context,
    kind: Annotated[
        str,
        Argument(metavar="KIND", help="mixture, smoothing, sources or change.", show_default=False),
    ],
    files: options.Files = None,
    dataset: options.Dataset = None,
    tally: options.Tally = None,
    models: options.Models = None,
    rules: options.RulesAndMistakes = None,
    time: Annotated[
        str | None,
        Option(metavar="COLUMN", help="For change: the column of dates, numbers or versions."),
    ] = None,
    deck: Annotated[
        str | None, Option(metavar="FILE", help="The decklist, for shuffles or games without one.")
    ] = None,
    lands: options.Lands = None,
    in_deck: options.InDeck = None,
    first_hands: options.FirstHands = False,
    kept_only: options.KeptOnly = False,
    column: options.Column = None,
    where: options.Where = None,
    before_deal: options.BeforeDeal = False,
    by: options.By = None,
    deck_size: options.DeckSize = None,
    hand: options.Hand = None,
    returned: options.Returned = None,
    top: options.Top = None,
    copies: options.Copies = None,
    watch: options.Watch = None,
    draws: Annotated[
        int, Option(help="Draws in each of four chains.", rich_help_panel=_SAMPLING)
    ] = 1000,
    smc: Annotated[
        bool,
        Option(
            "--smc",
            help="For mixture: check the evidence by sequential Monte Carlo.",
            rich_help_panel=_SAMPLING,
        ),
    ] = False,
    save: Annotated[
        Path | None,
        Option(metavar="FILE", help="Write the draws as NetCDF.", rich_help_panel=_SAMPLING),
    ] = None,
    time_limit: options.TimeLimit = 30,
    as_json: options.Json = False,
    report: options.Report = None,
    seed: options.Seed = 0,
) -> None:
    """How strong, since when, and from whom: models with parameters.

    mixture: what share of games follows each of --models.

    smoothing: how strongly hands are pulled toward the deck's share of lands.

    sources --by COLUMN: whether one contributor or batch differs.

    change --time COLUMN: whether and when the behaviour changed.
    """
    run(context, "fit", data=files or None)
