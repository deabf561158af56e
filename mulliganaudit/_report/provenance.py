"""Where a result came from: its inputs and the call that reproduces it."""

from collections.abc import Callable
from typing import ParamSpec, TypeVar

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def recorded(command: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """Marks a public function whose result remembers the call, for its reports."""
    return command
