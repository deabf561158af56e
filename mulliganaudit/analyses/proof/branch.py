"""One way through a shuffler's random choices, and the step to the next."""

from typing import NoReturn

from . import refusals

_MOST_FORKS = 500
WIDEST_FORK = 100_000


class Branch:
    """Each run takes the same ways as the last, up to the last fork that has an untried way."""

    def __init__(self) -> None:
        self._taken: list[int] = []
        self._ways: list[int] = []
        self._depth = 0
        self.one_in = 1  # the chance of this run's even choices
        self.rounded = False  # whether any run used a float that is no simple fraction
        self.refused = ""

    def fork(self, ways: int) -> int:
        """Which way this run goes. The caller accounts for its chance."""
        if ways == 1:
            return 0
        if self._depth == len(self._taken):
            if ways > WIDEST_FORK:
                self.refuse(refusals.TOO_WIDE)
            if self._depth == _MOST_FORKS:
                self.refuse(refusals.ENDLESS)
            self._taken.append(0)
            self._ways.append(ways)
        elif self._ways[self._depth] != ways:
            self.refuse(refusals.UNSTEADY)
        self._depth += 1
        return self._taken[self._depth - 1]

    def choose(self, ways: int) -> int:
        """A fork whose ways are equally likely."""
        self.one_in *= ways
        return self.fork(ways)

    def advance(self) -> bool:
        """Prepare the next run, if there is one."""
        if self._depth != len(self._taken):
            self.refuse(refusals.UNSTEADY)
        while self._taken and self._taken[-1] + 1 == self._ways[-1]:
            del self._taken[-1], self._ways[-1]
        if self._taken:
            self._taken[-1] += 1
        self._depth, self.one_in = 0, 1
        return bool(self._taken)

    def refuse(self, reason: str) -> NoReturn:
        self.refused = self.refused or reason  # remembered, because a bare except may swallow it
        raise refusals.Unprovable(self.refused)
