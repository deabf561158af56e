"""Why there is no proof. Each reason follows the name of the user's function."""

from ...errors import InputError

UNSTEADY = (
    "behaved differently when its random numbers were repeated. It has other randomness or a "
    "memory, or it uses a random number in a way that cannot be followed"
)
ENDLESS = (
    "makes too many random choices in one shuffle, as does a loop that draws again until it "
    "likes the number"
)
TOO_DEEP = "calls itself without end on some branch"
TOO_WIDE = "depends on which of very many values one random number takes, as a seed does"
RESEEDS = "seeds, saves or copies rng"
NOT_LINEAR = (
    "uses random() in a way that cannot be followed exactly. It can be scaled, shifted, rounded "
    "to a whole number and compared, but not made a float or a text, or mixed with another"
)
MIXED_KEYS = "compares two random numbers that are on different scales or are also used otherwise"
ROUNDING = "is so close to fair that the rounding of its own floats decides the matter"


class Unprovable(BaseException):
    """No ``Exception``, so that it passes through the user's ``except Exception``."""


def from_outside(source: str) -> str:
    return f"uses {source}, and only what comes from rng can be followed"


def remembers(name: str) -> str:
    return f"keeps state between calls, in or under {name!r}, so one call does not stand for all"


def out_of_time(seconds: float, branches: int) -> str:
    if not branches:
        return f"did not return within {seconds:g} s"
    return (
        f"was not finished after {seconds:g} s and {branches:,} of its branches. Fewer cards or "
        "a longer time_limit may help, unless it has a loop that draws again"
    )


def refusal(name: str, reason: str) -> InputError:
    return InputError(
        f"No proof either way: {name} {reason}. Use assert_fair, which tests any shuffle by "
        "sampling."
    )
