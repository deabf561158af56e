"""``mulliganaudit simulate``"""

from pathlib import Path
from typing import Annotated

from typer import Context, Option

from . import options
from .output import run


def simulate(
    context: Context,
    rules: options.Rules,
    deck: Annotated[str, Option(metavar="FILE", help="A decklist, or NAME=COUNT pairs.")],
    games: Annotated[int, Option(help="How many games to write.")],
    output: Annotated[Path, Option(metavar="FILE", help="The games file to write: games.jsonl.")],
    deck_size: options.DeckSize = None,
    hand: Annotated[int | None, Option(help="Cards in the hand, if not the rule's.")] = None,
    draws: Annotated[int, Option(help="Draws recorded after the mulligan.")] = 5,
    mulligans: Annotated[int | None, Option(help="The most mulligans: 3 unless given.")] = None,
    max_return: options.MaxReturn = None,
    want: Annotated[
        list[str] | None, Option(metavar="NAME", help="Mulligan to find this card. Repeatable.")
    ] = None,
    keep_lands: options.KeepLands = None,
    ideal_lands: options.IdealLands = 3,
    lands: options.Lands = None,
    shuffle: Annotated[
        str | None, Option(metavar="FAULT", help="Deal from a faulty shuffle, such as naive-swap.")
    ] = None,
    overwrite: Annotated[
        bool, Option("--overwrite", help="Replace a file that holds more than generated games.")
    ] = False,
    as_json: options.Json = False,
    report: options.Report = None,
    seed: Annotated[int | None, Option(help="Fixes the games; a fresh one unless given.")] = None,
) -> None:
    """Write a generated log, to rehearse a study on.

    Without --want or --keep-lands, the player rejects hands and sends back cards at random.
    """
    run(context, "simulate")
