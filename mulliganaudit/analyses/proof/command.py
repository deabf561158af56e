"""The ``prove_fair`` function."""

import inspect
from collections.abc import Callable
from typing import Any

from ...errors import InputError, between, quoted, whole_number
from ...report.provenance import recorded
from .result import Proof
from .runs import Runs

_MOST_CARDS = 8  # a fair shuffle of nine has 362,880 branches at the least
_LONGEST_SECONDS = 86_400


@recorded
def prove_fair(shuffle: Callable[..., Any], cards: int = 5, *, time_limit: float = 8) -> Proof:
    """Run ``shuffle`` down every branch of its random calls, and give its exact law.

    shuffle: takes a fresh list of the cards, numbered from 0, and ``rng``, a ``random.Random``
        that must be its only source of chance. It shuffles in place or returns the new order.
    cards: the deck size, from 2 to 8. The proof holds for that size only.
    time_limit: seconds after which it gives up.

    The generator is ideal: ``random()`` is a real number with no rounding, and a float such as
    ``1 / 3`` is the fraction that it stands for. What cannot be followed exactly raises
    ``InputError``; ``assert_fair`` can test it by sampling. That includes ``float()``, ``**`` or
    the sum of two random reals, and wide random integers as sort keys or divided with ``/``.

    The function runs on a thread of its own, which is left behind if it cannot be interrupted.
    One long computation in C delays a refusal until it ends.
    """
    if not callable(shuffle):
        raise InputError(f"prove_fair takes a function shuffle(deck, rng), not {quoted(shuffle)}.")
    try:
        cards = whole_number("cards", cards, 2, _MOST_CARDS)
    except InputError as error:
        raise InputError(f"{error} Use assert_fair for a larger deck.") from None
    seconds = between("time_limit", time_limit, 0, _LONGEST_SECONDS)
    name = getattr(shuffle, "__name__", "")
    name = name if name.isidentifier() else "the shuffle"
    return Proof._of(name, Runs(shuffle, name, cards, _names_rng(shuffle, name)).law(seconds))


def _names_rng(shuffle: Callable[..., Any], name: str) -> bool:
    """Whether to pass it by keyword, as ``shuffle(deck, passes=3, rng=None)`` needs."""
    try:
        signature = inspect.signature(shuffle)
    except ValueError:  # built in, with no signature
        return False
    for by_keyword in ("rng" in signature.parameters, False):
        try:
            signature.bind([], rng=None) if by_keyword else signature.bind([], None)
        except TypeError:
            continue
        return by_keyword
    raise InputError(
        f"prove_fair calls shuffle(deck, rng), which {name} does not accept. Take all chance from "
        "rng, or use assert_fair, which tests a function of the deck alone."
    )
