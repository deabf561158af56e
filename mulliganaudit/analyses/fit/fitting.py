"""From counted games to a ``Fit``."""

from collections.abc import Callable, Mapping
from functools import partial

from ...errors import InputError, quoted, unknown
from ...readers.options import ReadLog
from .counts import FitGames
from .models.sampling import Sampler
from .result import Fit
from .words.change import change_report
from .words.mixture import mixture_report
from .words.report import FitReport
from .words.smoothing import smoothing_report
from .words.sources import sources_report

Fitter = Callable[[FitGames, Sampler], FitReport]


def fitter(kind: str, time: str | None, smc: bool) -> Fitter:
    fitters: dict[str, Fitter] = {
        "mixture": partial(mixture_report, smc=smc),
        "smoothing": smoothing_report,
        "sources": sources_report,
        "change": partial(change_report, column=str(time)),
    }
    if kind not in list(fitters):
        raise unknown("kind of fit:", kind, fitters)
    if (kind == "change") != bool(time):
        raise InputError("The fit of a change, and no other, needs --time with a column's name.")
    if smc and kind != "mixture":
        raise InputError("--smc goes only with the fit of a mixture.")
    return fitters[kind]


def fitted(
    kind: str,
    fit_one: Fitter,
    tally: FitGames,
    sampler: Sampler,
    log: ReadLog,
    groups: Mapping[str, FitGames],
) -> Fit:
    report = fit_one(tally, sampler)
    convergence = report.posterior.convergence()
    fits = {}
    for name, own in groups.items():
        try:
            fits[name] = fitted(kind, fit_one, own, sampler, ReadLog(), {})
        except InputError as error:
            log.warn(
                "group-not-fitted", f"The group {quoted(name)} was not fitted on its own. {error}"
            )
    return Fit(
        kind=kind,
        games=tally.games,
        skipped=log.skipped,
        parameters=report.parameters,
        unidentified=tuple(report.unidentified),
        log10_bayes_factor=float(report.evidence.log10),
        rival=report.evidence.name,
        fit_p=report.check.p,
        converged=convergence.reached and all(group.converged for group in fits.values()),
        findings=report.findings,
        model=report.posterior.model,
        groups=fits,
        _fitted=report,
        _convergence=convergence,
        _log=log,
    )
