from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from . import options
from .output import run


def convert(
    context: Context,
    logs: Annotated[
        list[str],
        Argument(metavar="LOG", help="Client logs, sheets of games, folders of them, or arena."),
    ],
    output: Annotated[
        Path, Option(metavar="FILE", help="The games file to write or add to: games.jsonl.")
    ],
    lands: options.Lands = None,
    deck: Annotated[
        str | None, Option(metavar="FILE", help="The deck of games that do not give theirs.")
    ] = None,
    where: options.Where = None,
    before_deal: options.BeforeDeal = False,
    by: Annotated[
        list[str] | None, Option(metavar="COLUMN", help="Count the games of each group.")
    ] = None,
    append: Annotated[bool, Option("--append", help="A doubtful sheet holds other games.")] = False,
    replace: Annotated[
        bool, Option("--replace", help="A doubtful sheet replaces the games stored from it.")
    ] = False,
    as_json: options.Json = False,
    seed: options.Seed = 0,
    report: options.Report = None,
) -> None:
    """Keep the games of Arena, Hearthstone or 17lands logs in one file, each game once.

    In Arena, switch on Options > Account > Detailed Logs (Plugin Support).
    Arena overwrites Player.log, so convert it whenever you have played.
    The word arena stands for the log in its usual place:

    Windows: %USERPROFILE%\\AppData\\LocalLow\\Wizards Of The Coast\\MTGA
    macOS: ~/Library/Logs/Wizards Of The Coast/MTGA
    """
    run(context, "convert")
