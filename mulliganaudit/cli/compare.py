"""``mulliganaudit compare``"""

from typing import Annotated

from typer import Context, Option

from ..errors import InputError, quoted
from . import options
from .output import run
from .values import pairs


def compare(
    context: Context,
    files: options.Files = None,
    tally: options.Tally = None,
    dataset: options.Dataset = None,
    models: options.Models = None,
    rules: options.RulesAndMistakes = None,
    prior: Annotated[
        str | None, Option(metavar="NAME=WEIGHT,...", help="A model that is not named weighs 1.")
    ] = None,
    error_rate: options.ErrorRate = 0.0,
    deck: Annotated[
        str | None, Option(metavar="FILE", help="The deck of games that do not give theirs.")
    ] = None,
    deck_size: options.DeckSize = None,
    hand: options.Hand = None,
    in_deck: options.InDeck = None,
    returned: options.Returned = None,
    top: options.Top = None,
    copies: options.Copies = None,
    watch: options.Watch = None,
    first_hands: options.FirstHands = False,
    kept_only: options.KeptOnly = False,
    column: options.Column = None,
    where: options.Where = None,
    by: options.By = None,
    before_deal: options.BeforeDeal = False,
    time_limit: options.TimeLimit = 30,
    as_json: options.Json = False,
    report: options.Report = None,
    seed: options.Seed = 0,
) -> None:
    """Which mulligan produced these games? Bayes factors, and whether any model fits."""
    run(context, "compare", data=files, prior=_weights(prior))


def _weights(prior: str | None) -> dict[str, float]:
    weights = pairs("--prior", prior.split(",") if prior else None)
    try:
        return {name: float(weight) for name, (weight,) in weights.items()}
    except ValueError:
        raise InputError(
            f"--prior takes one number a model, as in gwent-m1=1,gwent-m2=9, not {quoted(prior)}."
        ) from None
