"""From counted games to a ``Fit``."""

from collections.abc import Callable, Mapping
from functools import partial

from ..._errors import InputError, quoted, unknown
from ..._reading.options import ReadLog
from .counts import Tally
from .models.convergence import Convergence, inference_data
from .models.sampling import Sampler
from .result import Fit
from .words.change import change_story
from .words.mixture import mixture_story
from .words.shared import Story
from .words.smoothing import smoothing_story
from .words.sources import sources_story

KINDS = ("mixture", "smoothing", "sources", "change")


def fitter(kind: str, time: str | None, smc: bool) -> Callable[[Tally, Sampler], Story]:
    if kind not in KINDS:
        raise unknown("kind of fit:", kind, KINDS)
    if (kind == "change") != bool(time):
        raise InputError("The fit of a change, and no other, needs --time with a column's name.")
    if smc and kind != "mixture":
        raise InputError("--smc goes only with the fit of a mixture.")
    tellers: dict[str, Callable[[Tally, Sampler], Story]] = {
        "mixture": partial(mixture_story, smc=smc),
        "smoothing": smoothing_story,
        "sources": sources_story,
        "change": partial(change_story, column=str(time)),
    }
    return tellers[kind]


def fitted(
    kind: str,
    tell: Callable[[Tally, Sampler], Story],
    tally: Tally,
    sampler: Sampler,
    log: ReadLog,
    groups: Mapping[str, Tally],
) -> Fit:
    story = tell(tally, sampler)
    convergence = Convergence.of(story.chains)
    fits = {}
    for name, own in groups.items():
        try:
            fits[name] = fitted(kind, tell, own, sampler, ReadLog(), {})
        except InputError as error:
            log.warn(f"The group {quoted(name)} was not fitted on its own. {error}")
    return Fit(
        kind=kind,
        games=tally.games,
        skipped=log.skipped,
        parameters=story.parameters,
        unidentified=tuple(story.unidentified),
        log10_bayes_factor=float(story.evidence.log10),
        rival=story.evidence.rival,
        fit_p=story.check.p,
        converged=convergence.reached and all(group.converged for group in fits.values()),
        findings=story.findings,
        inference_data=inference_data(story.chains, story.check, story.outcomes),
        groups=fits,
        _story=story,
        _convergence=convergence,
        _log=log,
    )
