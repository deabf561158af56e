"""``mulliganaudit audit``"""

from typing import Annotated

from typer import Context, Exit, Option

from . import options
from .output import run

_GATE_CODES = {"fair": 0, "biased": 3, "mismatch": 3, "inconclusive": 4}
_LIVE = "Live programs and gates"


def audit(
    context: Context,
    files: options.Files = None,
    alpha: Annotated[
        float, Option(help="The chance of ever calling a fair shuffle biased.")
    ] = 0.001,
    tolerance: Annotated[
        float, Option(help="The largest error in a chance per game that counts as fair.")
    ] = 0.025,
    rules: Annotated[
        str | None,
        Option(metavar="NAME", help="The mulligan that counts as fair, or a TOML file."),
    ] = None,
    deck: Annotated[
        str | None,
        Option(metavar="FILE", help="The decklist, in the order that the shuffle starts from."),
    ] = None,
    lands: options.Lands = None,
    confirmed: Annotated[
        bool,
        Option(
            "--confirmed",
            help="Every game was recorded once and as it was dealt, from the deck given.",
        ),
    ] = False,
    kept_only: options.KeptOnly = False,
    first_hands: Annotated[
        bool,
        Option("--first-hands", help="Each hand is the first one dealt, even beside a mulligan."),
    ] = False,
    as_dealt: Annotated[
        bool, Option("--as-dealt", help="No rows or draws were sorted, or pasted twice.")
    ] = False,
    ignore: Annotated[
        list[str] | None,
        Option(metavar="PART", help="Do not judge the row-order, the draw-order or the draws."),
    ] = None,
    error_rate: options.ErrorRate = 0.0,
    tally: options.Tally = None,
    dataset: options.Dataset = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Read the files on this Dask cluster.")
    ] = None,
    command: Annotated[
        str | None,
        Option(
            metavar="'PROGRAM ARGS'",
            help="Run this program, with no shell, and audit the deals that it prints.",
            rich_help_panel=_LIVE,
        ),
    ] = None,
    gate: Annotated[
        bool,
        Option(
            "--gate",
            help="Exit with 0 if fair, 3 if biased, 4 if inconclusive.",
            rich_help_panel=_LIVE,
        ),
    ] = False,
    restart: Annotated[
        bool,
        Option("--restart", help="Start the program afresh for each deal.", rich_help_panel=_LIVE),
    ] = False,
    timeout: Annotated[
        float, Option(help="Seconds to wait for the program's next deal.", rich_help_panel=_LIVE)
    ] = 30,
    time_limit: Annotated[
        float,
        Option(help="Seconds after which the deals so far are judged.", rich_help_panel=_LIVE),
    ] = 600,
    early_stop: Annotated[
        bool,
        Option(
            help="Stop a program or standard input once the verdict is settled.",
            rich_help_panel=_LIVE,
        ),
    ] = True,
    column: options.Column = None,
    where: options.Where = None,
    by: options.By = None,
    before_deal: options.BeforeDeal = False,
    hand: options.Hand = None,
    deck_size: options.DeckSize = None,
    in_deck: options.InDeck = None,
    returned: options.Returned = None,
    top: options.Top = None,
    copies: options.Copies = None,
    watch: options.Watch = None,
    as_json: options.Json = False,
    report: options.Report = None,
    seed: options.Seed = 0,
) -> None:
    """Is the shuffle rigged, or were you unlucky? Give a sheet or a log, - or --command."""
    result = run(context, "audit", data=files or None, gate=gate)
    if gate:
        raise Exit(_GATE_CODES[result.verdict])
