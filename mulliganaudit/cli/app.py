"""The list of commands."""

from typing import Annotated

import typer

from ..version import __version__
from . import audit, compare, convert, fit, goldfish, mana, odds, plan, simulate, table
from .parsing import Command, Group

app = typer.Typer(
    cls=Group, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
)
app.command(cls=Command)(compare.compare)
app.command(cls=Command)(table.table)
app.command(cls=Command)(odds.odds)
app.command(cls=Command)(audit.audit)
app.command(cls=Command)(plan.plan)
app.command(cls=Command)(fit.fit)
app.command(cls=Command)(simulate.simulate)
app.command(cls=Command)(convert.convert)
goldfish.app.command(cls=Command)(mana.mana)
app.add_typer(goldfish.app, name="goldfish")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"mulliganaudit {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool,
        typer.Option(
            "--version", help="Print the version.", callback=_print_version, is_eager=True
        ),
    ] = False,
) -> None:
    """Is the shuffle or the mulligan rigged? Exact laws, Bayes factors and deck odds."""
