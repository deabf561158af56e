"""What ``table`` and ``plan`` count: repeats, or the marked cards in hand."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..errors import InputError
from ..models.catalog import GWENT_MODELS, LONDON
from ..models.model import Model
from ..models.statistics.hand_count import HandCount
from ..models.statistics.repeats import Repeats
from .own_models.finding import usual_rule


def statistic_for(
    models: Sequence[Model], in_deck: int | None, settings: Mapping[str, Any]
) -> Repeats | HandCount:
    """What is not given is as in the usual study of the models' game."""
    given, rule = {name: v for name, v in settings.items() if v is not None}, usual_rule(models)
    if in_deck is None:
        return Repeats._usual(rule, **given)
    if given.keys() - {"deck_size", "hand"}:
        raise InputError(
            "--in-deck counts the marked cards in a hand, and --returned, --top, --copies and "
            "--watch count repeats. Give one kind."
        )
    if tuple(models) == GWENT_MODELS:
        raise InputError("Name the ways to deal, as in --models fair,hand-smoothing.")
    # A sample names no game, and those who count marked cards mostly play Magic.
    return HandCount._usual(
        LONDON if rule is GWENT_MODELS[0].rule else rule, in_deck=in_deck, **given
    )
