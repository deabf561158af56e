"""Reading games for some models, of which some may first have to be simulated."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

from ...errors import InputError
from ...models.model import Model
from ...models.own.model import OwnModel
from ...readers.options import ReadOptions
from ...readers.sources import Source
from ...readers.tallying import study_of
from .playing import Playing
from .precision import settled
from .samples import Sample
from .written import Written

_Study = TypeVar("_Study")


def study_under(
    models: Sequence[Model],
    sources: Sequence[Source],
    options: ReadOptions,
    new_study: Callable[[tuple[Model, ...]], _Study],
    **precision: Any,
) -> _Study:
    """How long to simulate depends on the games, so those are read first."""
    own = [each._source for each in models if isinstance(each, OwnModel)]
    if not own:
        return study_of(sources, options, partial(new_study, tuple(models)))  # type: ignore[type-var]
    for sample in (each for each in own if isinstance(each, Sample) and isinstance(each.data, str)):
        if any(source.path and source.path.samefile(sample.data) for source in sources):
            raise InputError(
                f"{sample.data} is both the games and a model of them. Give two files."
            )
    of_hands = any(isinstance(each, Playing) and each.function.deals for each in own)
    written = study_of(sources, options, partial(Written, of_hands or "in_deck" in options.flags))
    if not written.batches:
        raise InputError(f"No game is left for a simulated model. {written.log.skipped_rows[0]}.")
    study: Any = new_study(settled(models, written.games, **precision))
    study.log.merge(written.log)
    for rows in written.batches:
        study.add(rows)
    return study
