"""A gallery of the known shuffle faults: what each looks like, and what the audit makes of it."""

from collections.abc import Iterator

import numpy as np
from matplotlib.figure import Figure

import mulliganaudit as ma
from reports.page import Block, chart, factor, listed, sections, table

CARDS, GAMES, SEED = 60, 20_000, 1
DECISIVE = 3  # the log10 Bayes factor of the default false-alarm rate
QUIETEST_SCALE = 4  # in standard deviations, so that the noise in a fair map stays pale


def document() -> Iterator[Block]:
    faults = [name for name in ma.model_names() if ma.model(name).shuffle != "fair"]
    orders = {name: _deal(ma.model(name)) for name in ("fair", *faults)}
    results = {name: ma.audit(dealt) for name, dealt in orders.items()}
    named = sum(results[name].suspect == name for name in faults)
    unseen = [name for name in faults if results[name].tests["card by position"] < DECISIVE]

    yield "# A gallery of shuffle faults"
    yield (
        f"**The audit names {named} of these {len(faults)} faults. Looking at card by position "
        f"alone misses {listed(unseen)}.**"
    )
    yield (
        f"Each shuffler dealt {GAMES:,} generated decks of {CARDS} distinct cards, with the "
        "first 24 as lands. These are the package's own models, which the audit also uses to "
        "name suspects, so this shows what the faults look like, not how often a name is right."
    )
    yield table(
        ["Shuffler", "Verdict", "Suspect", "Strongest test", "Bayes factor"],
        [
            [
                name,
                result.verdict,
                result.suspect or "",
                max(result.tests, key=result.tests.get) if result.suspect else "",
                factor(result.log10_evidence),
            ]
            for name, result in results.items()
        ],
        text_columns=4,
    )
    for name, result in results.items():
        yield f"## {name}"
        if name in faults:
            yield from _portrait(ma.model(name), result)
        else:
            yield f"Fisher-Yates, for comparison. The bound is {result.bound:.3f}."
        if name in unseen:
            yield "No card or place stands out in its map of card by position."
        else:
            yield _heat_map(name, orders[name])


def _deal(model: ma.Model) -> np.ndarray:
    """A row for each game: its cards from the top down, each as its place in the list."""
    cards = [str(place) for place in range(CARDS)]
    games = model.sample(cards, GAMES, draws=CARDS - model.rule.hand, rng=SEED)
    return np.array([[*game.hands[-1], *game.draws] for game in games], dtype=int)


def _portrait(fault: ma.Model, result: ma.Audit) -> Iterator[str]:
    verdict, *findings = next(iter(sections(result.to_markdown()).values()))
    yield fault.description.removeprefix(f"{fault.name}: ")
    yield f"The audit says: {verdict.strip('*')}"
    for finding in findings:
        if finding.startswith(f"Suspect: {fault.name}."):
            yield finding[finding.index("Look for") :]


def _heat_map(name: str, orders: np.ndarray) -> Figure:
    counts = np.column_stack([np.bincount(place, minlength=CARDS) for place in orders.T])
    chance = 1 / CARDS
    scores = (counts - GAMES * chance) / np.sqrt(GAMES * chance * (1 - chance))
    scale = max(np.abs(scores).max(), QUIETEST_SCALE)
    figure, axes = chart(f"Card by position: {name}", "place from the top", "card, in list order")
    image = axes.imshow(
        scores,
        cmap="RdBu_r",
        vmin=-scale,
        vmax=scale,
        aspect="auto",
        interpolation="nearest",
        extent=(0.5, CARDS + 0.5, CARDS + 0.5, 0.5),  # players count from one
    )
    figure.colorbar(image, label="standard deviations from fair")
    return figure
