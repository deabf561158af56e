"""The value of one deck."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Unpack

from .._errors import InputError, whole_number
from .._limits import MAX_SEED, MAX_SIMULATED_GAMES
from .._models.shuffles.faults import find_shuffler
from .._report.document import Block, Caution, Conclusion, Document, Heading, Paragraph
from .._report.provenance import recorded
from .._report.result import Result
from . import _simulation, _words
from ._catalog import FormatLike, find_format
from ._format import Details, Format, OutOfReach, Settings
from ._inputs import CardsLike, deck_counts, hand_counts
from ._ranking import Counts
from ._rules import as_intended, is_faulty

USUAL_GAMES = 1_000_000
_CLEAR_CHANGE = 3  # standard errors


@dataclass(frozen=True)
class _Fault:
    name: str
    fair_value: float
    change: float
    standard_error: float


@dataclass(frozen=True, repr=False)
class Evaluation(Result):
    """A deck's mean score. ``standard_error`` is 0 and ``games`` None for an exact value.

    An exact value may leave out the rarest games, which make it worse by at most ``error_bound``.
    """

    format: str
    deck: Mapping[str, int]
    value: float
    standard_error: float
    games: int | None
    _format: Format
    _details: Details
    error_bound: float = 0.0
    _advice: Details = Details()  # noqa: RUF009 (frozen)
    _fault: _Fault | None = None
    _why_simulated: str | None = None

    @property
    def method(self) -> str:
        return "exact" if self.games is None else "simulated"

    @property
    def change(self) -> float | None:
        """Under a faulty shuffle or mulligan: the value less that under a fair one."""
        return None if self._fault is None else self._fault.change

    def _keys(self) -> Mapping[str, Any]:
        keys = ("format", "deck", "value", "method", "standard_error", "error_bound", "games")
        return {
            **{key: getattr(self, key) for key in keys},
            **_words.format_keys(self._format),
            **({"fault": vars(self._fault)} if self._fault else {}),
            **self._details.keys,
            **self._advice.keys,
        }

    def _records(self) -> list[dict[str, Any]]:
        return list(self._advice.records or self._details.records)

    def _document(self) -> Document:
        value = _words.value(self.value, self.standard_error if self.games else None)
        bracket = _words.bracket(self.error_bound)
        computed = "computed from all but the rarest games" if bracket else "computed exactly"
        how = f"in {self.games:,} simulated games" if self.games else computed
        answer = f"This deck's {self._format.score.name} is {value}{bracket}, {how}."
        blocks: list[Block] = [*self._advice.blocks]
        if self._fault:
            blocks.append(Conclusion(self._cost_of(self._fault)))
        blocks.append(Paragraph(answer) if blocks else Conclusion(answer))
        if self._why_simulated:
            blocks.append(Caution(f"The value is simulated. {self._why_simulated}"))
        blocks.append(_words.decklist(self._format, self.deck))
        if not self._advice.blocks:
            blocks += self._details.blocks
        faulty = [
            "The player decides as if all were fair. Each shuffle starts from the cards in the "
            "order above. The ± is one standard error."
        ]
        blocks += [Heading("Rules"), _words.rules(self._format, faulty if self._fault else [])]
        return Document(f"A deck in the format {self.format}", blocks)

    def _cost_of(self, fault: _Fault) -> str:
        score = self._format.score
        change = _words.value(fault.change, fault.standard_error, signed=True)
        if not abs(fault.change) > _CLEAR_CHANGE * fault.standard_error:
            effect = "These games cannot tell that from no change"
        elif (fault.change > 0) == score.higher_is_better:
            effect = "The fault helps this deck"
        else:
            effect = "The fault hurts this deck"
        return (
            f"Under {fault.name}, the {score.name} changes by {change} from its fair value of "
            f"{_words.value(fault.fair_value)}. {effect}."
        )


@recorded
def evaluate(
    format: FormatLike,
    deck: CardsLike,
    *,
    simulate: int | None = None,
    shuffle: str | None = None,
    hand: CardsLike | None = None,
    mulligans: int = 0,
    seed: int = 0,
    **settings: Unpack[Settings],
) -> Evaluation:
    """The mean score of a deck: exact, unless it is asked or needed to simulate.

    format: a format's name, the path of a TOML file, or the result of ``define_format``.
    deck: counts in the format's order, counts by name, or a decklist.
    simulate: play this many games instead.
    shuffle: simulate under this faulty shuffle, and give the change in value. A faulty mulligan,
        such as ``rules="london-no-shuffle"``, does the same.
    hand, mulligans: also say whether to keep this hand, offered after so many mulligans.
    settings: changes to the format's rules, named as the command's flags are.
    """
    found = find_format(format, settings)
    counts = deck_counts(found, deck)
    whole_number("The seed", seed, 0, MAX_SEED)
    if simulate is not None:
        simulate = whole_number("The number of games", simulate, 1, MAX_SIMULATED_GAMES)
    if shuffle is not None:
        find_shuffler(str(shuffle))
    advice = Details()
    if hand is not None:
        advice = found.advice(counts, hand_counts(found, hand, counts, mulligans), mulligans)
    elif mulligans:
        raise InputError("--mulligans says which deal a hand came from. Give the hand with --hand.")
    if shuffle is not None or is_faulty(found.rule):
        result = _under_fault(found, counts, simulate or USUAL_GAMES, seed, shuffle)
    elif simulate:
        result = _simulated(found, counts, simulate, seed)
    else:
        result = _exact_if_possible(found, counts, USUAL_GAMES, seed)
    return replace(result, _advice=advice)


def _exact_if_possible(format: Format, deck: Counts, games: int, seed: int) -> Evaluation:
    try:
        details, value = format.details(deck), format.value(deck)
    except OutOfReach as error:
        _words.announce(f"{error} Simulating instead.")
        return replace(_simulated(format, deck, games, seed), _why_simulated=str(error))
    named, error_bound = _words.named(format, deck), format.error_bound(deck)
    return Evaluation(format.name, named, value, 0.0, None, format, details, error_bound)


def _simulated(
    format: Format, deck: Counts, games: int, seed: int, shuffle: str | None = None
) -> Evaluation:
    estimate = _simulation.simulate(format, deck, games, seed, shuffle=shuffle)
    details = format.tallied(deck, estimate.tally, games)
    named = _words.named(format, deck)
    return Evaluation(
        format.name, named, estimate.value, estimate.standard_error, games, format, details
    )


def _under_fault(
    format: Format, deck: Counts, games: int, seed: int, shuffle: str | None
) -> Evaluation:
    faulty = _simulated(format, deck, games, seed, shuffle)
    names = [f"the {shuffle} shuffle"] if shuffle else []
    if is_faulty(format.rule):
        names.append(format.rule.name)
        format = format.adjusted({"rules": as_intended(format.rule)})
    # Another seed makes a simulated fair value independent, so that the variances add.
    fair = _exact_if_possible(format, deck, games, seed + 1)
    noise = (faulty.standard_error**2 + fair.standard_error**2) ** 0.5
    fault = _Fault(" and ".join(names), fair.value, faulty.value - fair.value, noise)
    return replace(faulty, _fault=fault)
