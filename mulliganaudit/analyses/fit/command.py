"""``fit``: how strong, since when, and from whom."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Unpack

import numpy as np

from ...core.statistic import HIDDEN
from ...errors import InputError, whole_number
from ...files import PathLike, check_writable, in_the_way, replacing
from ...keywords import spelled_out
from ...limits import MAX_FIT_DRAWS, MAX_FIT_GROUPS, MAX_SEED
from ...models.catalog import RuleLike
from ...models.model import Model
from ...models.own.model import OwnModel
from ...readers.arguments import Reading, copies_needed, read_options
from ...readers.cells import column_name
from ...readers.options import ReadLog, ReadOptions
from ...readers.sources import Data, gather, several
from ...report.provenance import recorded
from ...report.words import counted
from ..chosen_games import DoubtfulColumns
from ..grouping import refuse_outcomes
from ..named_rules import rules_of_games
from ..own_models.finding import ModelLike, find_models, names_game, usual_rule
from ..own_models.precision import TIME_LIMIT, noise_caution, simulated_games
from ..own_models.studies import study_under
from .collector import HAND_MODELS, Collector
from .counts import FitGames
from .fitting import fitted, fitter, groups_differ, overturns, require_variety
from .models.sampling import Sampler
from .result import Fit

_FEWEST, _PLENTY = 5, 100  # simulated games for each real one


@recorded
@spelled_out
def fit(
    kind: str,
    data: "Data | None" = None,
    *,
    tally: Sequence[int] | str | None = None,
    dataset: str | None = None,
    models: ModelLike | Iterable[ModelLike] | None = None,
    rules: RuleLike | None = None,
    by: str | Sequence[str] | None = None,
    time: str | None = None,
    before_deal: bool = False,
    first_hands: bool = False,
    smc: bool = False,
    draws: int = 1000,
    save: PathLike | None = None,
    overwrite: bool = False,
    time_limit: float = TIME_LIMIT,
    seed: int = 0,
    **reading: Unpack[Reading],
) -> Fit:
    """Fit a model with parameters to what ``compare`` or ``audit`` reads.

    "mixture": what share of games follows each of ``models``.
    "smoothing": how strongly first hands are pulled toward the deck's share of lands.
    "sources": whether the groups of ``by``, or else the files, differ.
    "change": whether and when the behaviour changed along the column ``time``.

    kind: "mixture", "smoothing", "sources" or "change".
    data: sheets, logs or folders. In Python also DataFrames.
    tally: in place of ``data``, the games with 0, 1, 2... repeats or, with ``in_deck``, lands.
    dataset: in place of ``data``, a data set that ships with the package.
    models: rule names, TOML files, FILE.py:FUNCTION, files of simulated games, or whatever else
        ``model`` takes. The default is the four Gwent models.
    rules: use this rule and its plausible mistakes as the models.
    by: also fit each group of this column. For "sources", the groups to compare.
    time: for "change", the column of dates, numbers or versions.
    before_deal: the columns of ``where`` and ``by`` were known before the deal.
    first_hands: each hand is the first one dealt, kept or not.
    smc: for "mixture", check the evidence by sequential Monte Carlo.
    draws: the length of each of four chains.
    save: write the draws to this NetCDF file.
    overwrite: let an output replace any file but an input.
    time_limit: the most seconds to spend on simulating functions.
    """
    fit_one = fitter(kind, time, smc)
    draws = whole_number("--draws", draws, 10, MAX_FIT_DRAWS)
    sampler = Sampler(draws, np.random.default_rng(whole_number("--seed", seed, 0, MAX_SEED)))
    sources = gather(data, tally=tally, dataset=dataset)
    if save is not None:
        check_writable(save)
        if Path(save).exists() and not overwrite:  # draws carry their time, so no two are alike
            raise in_the_way(save)
    columns = several(by or ["file"] * (kind == "sources"))
    options_for = partial(
        read_options,
        labels=[*columns, *([time] if time else [])],
        first_hands=first_hands or None,
        **reading,
    )
    if kind == "mixture" and models is None and rules is None:
        rules = rules_of_games(sources, options_for())
    named, hand_models = _models(models, rules)
    options = options_for(rule=usual_rule(named) if named else None)
    options = replace(options, names_rule=bool(named) and names_game(models, rules, named))
    refuse_outcomes("A fit", [*(options.labels or ()), *options.where], before_deal)
    new_collector = partial(
        Collector,
        options,
        tuple(map(column_name, columns)),
        time and column_name(time),
        patterns=kind == "mixture",
    )
    if kind != "mixture" and any(isinstance(each, OwnModel) for each in named):
        raise InputError("Of the fits, only a mixture takes a function or a sample as a model.")
    precision = {"seed": seed, "limit": time_limit, "ratio": _PLENTY}
    mulligans = () if kind == "smoothing" else named

    def games_of(options: ReadOptions) -> tuple[FitGames, ReadLog]:
        collected = study_under(mulligans, sources, options, new_collector, **precision)
        counted_games, log = collected.tally(hand_models), collected.log
        _check_noise(collected.mulligans, counted_games.games, log)
        of_deals = kind == "mixture" and counted_games.models == [each.name for each in named]
        if (
            named
            and counted_games.of_hands
            and not of_deals
            and (kind == "mixture" or models is not None)
        ):
            raise InputError(
                "Opening hands say nothing about a mulligan rule. Their models are "
                f"{' and '.join(HAND_MODELS)}: leave out --models and --rules."
            )
        if kind in ("sources", "change"):
            counted_games = _with_outcomes(counted_games, log)
        return counted_games, log

    counted_games, log = games_of(options)
    if kind == "mixture" and log.copies_assumed and dataset is None:
        raise copies_needed("Each model's share depends on the deck's duplicates.")
    groups = {} if kind == "sources" or not columns else dict(counted_games.groups())
    if len(groups) > MAX_FIT_GROUPS:
        raise InputError(
            f"--by makes {len(groups):,} groups, and at most {MAX_FIT_GROUPS} are fitted one by "
            "one. To see whether groups differ, use `fit sources`."
        )
    result = fitted(kind, fit_one, counted_games, sampler, log, groups)

    def concludes_otherwise(every: ReadOptions) -> bool:
        return overturns(result, fitted(kind, fit_one, games_of(every)[0], sampler, ReadLog(), {}))

    doubtful = DoubtfulColumns.of(map(column_name, columns), options.where, before_deal)
    doubtful.check_groups(groups_differ(result))
    doubtful.check_choice(sources, options, concludes_otherwise)
    if save is not None:
        from .models.pymc_versions import as_netcdf

        with replacing(save, overwrite=overwrite) as draft:
            draft.write_bytes(as_netcdf(result.inference_data))
    return result


def _check_noise(models: Sequence[Model], games: int, log: ReadLog) -> None:
    """A mixture takes each law as known, which widens no interval as the noise should."""
    for each in filter(simulated_games, models):
        simulated = simulated_games(each)
        if simulated < _FEWEST * games:
            raise InputError(
                f"A mixture of {games:,} games needs {_FEWEST} times as many from {each.name}, "
                f"which has {simulated:,}. Simulate more, or use compare, which allows for that."
            )
        log.note(f"The law of {each.name} is that of {simulated:,} simulated games.")
        if simulated < _PLENTY * games / 4:
            caution = noise_caution(each, " The intervals are somewhat too narrow.")
            log.warn(caution.code, caution.text)


def _models(
    models: ModelLike | Iterable[ModelLike] | None, rules: RuleLike | None
) -> tuple[tuple[Model, ...], tuple[str, ...]]:
    """The mulligan rules that were named, and the order of the two models of first hands."""
    found = () if models is None and rules is None else find_models(models, rules)
    if {each.name for each in found} == set(HAND_MODELS):
        return (), tuple(each.name for each in found)
    return found, HAND_MODELS


def _with_outcomes(tally: FitGames, log: ReadLog) -> FitGames:
    shown = tally.only(tally.cells["outcome"] != HIDDEN)
    lack = "first hand" if tally.of_hands else "cards seen after a mulligan"
    if not shown.games:
        raise InputError(f"No game here has a record of the {lack}.")
    if left_out := tally.games - shown.games:
        log.note(f"Left out, for want of the {lack}: {counted(left_out, 'game')}.")
    require_variety(shown)
    return shown
