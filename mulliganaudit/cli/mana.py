"""``mulliganaudit goldfish mana``"""

from typing import Annotated

from typer import Argument, Context, Option

from . import options
from .output import run

_GAME = "The game"


def mana(
    context: Context,
    deck: Annotated[
        str,
        Argument(
            metavar="DECK",
            help="A decklist, an MTGJSON deck, or a table of count, name, mana_cost, type and "
            "produces.",
            show_default=False,
        ),
    ],
    cards: options.Cards = None,
    overrides: options.Overrides = None,
    deck_size: options.DeckSize = None,
    rules: Annotated[
        str | None,
        Option(
            metavar="london|commander",
            help="Commander has a free mulligan and a draw on turn 1. It is the default for a list "
            "with a commander, or of 98 to 100 cards.",
            rich_help_panel=_GAME,
        ),
    ] = None,
    mulligans: Annotated[
        int | None,
        Option(
            help="The most mulligans, a free one included. Default: down to four cards.",
            rich_help_panel=_GAME,
        ),
    ] = None,
    on_the_draw: Annotated[
        bool | None,
        Option(
            "--on-the-draw/--on-the-play",
            help="Whether turn 1 has a draw.",
            rich_help_panel=_GAME,
            show_default=False,
        ),
    ] = None,
    optimize: Annotated[
        bool, Option("--optimize", help="Also prove the best split of the basic lands.")
    ] = False,
    simulate: Annotated[
        int | None, Option(metavar="N", help="Play N games for each spell instead of computing.")
    ] = None,
    as_json: options.Json = False,
    seed: options.Seed = 0,
    report: options.Report = None,
) -> None:
    """Can I cast my spells? Each one's exact chance on curve, and the colour that fails it."""
    run(context, "goldfish.mana")
