"""Is the shuffle or the mulligan rigged?

The names in ``__all__`` and ``goldfish.__all__`` are the whole public interface.
"""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING

from ._version import __version__

if TYPE_CHECKING:
    from . import goldfish
    from ._commands.audit import Audit, assert_fair, audit
    from ._commands.compare import compare
    from ._commands.compare.result import Comparison
    from ._commands.convert import Conversion, convert
    from ._commands.fit import Estimate, Fit, fit
    from ._commands.odds import odds
    from ._commands.odds.result import Odds
    from ._commands.plan import Plan, plan
    from ._commands.simulate import Simulation, simulate
    from ._commands.table import RepeatTable, table
    from ._deck import Deck
    from ._errors import InputError
    from ._mulligans.rules import RedrawRule, SwapRule

# Names load on first use, so that a command pays only for the libraries that it needs.
_HOMES = {
    "compare": "._commands.compare",
    "Comparison": "._commands.compare.result",
    "table": "._commands.table",
    "RepeatTable": "._commands.table",
    "odds": "._commands.odds",
    "Odds": "._commands.odds.result",
    "simulate": "._commands.simulate",
    "Simulation": "._commands.simulate",
    "Audit": "._commands.audit",
    "Conversion": "._commands.convert",
    "Deck": "._deck",
    "Estimate": "._commands.fit",
    "Fit": "._commands.fit",
    "InputError": "._errors",
    "Plan": "._commands.plan",
    "RedrawRule": "._mulligans.rules",
    "SwapRule": "._mulligans.rules",
    "assert_fair": "._commands.audit",
    "audit": "._commands.audit",
    "convert": "._commands.convert",
    "fit": "._commands.fit",
    "plan": "._commands.plan",
}

__all__ = [
    "Audit",
    "Comparison",
    "Conversion",
    "Deck",
    "Estimate",
    "Fit",
    "InputError",
    "Odds",
    "Plan",
    "RedrawRule",
    "RepeatTable",
    "Simulation",
    "SwapRule",
    "__version__",
    "assert_fair",
    "audit",
    "compare",
    "convert",
    "fit",
    "goldfish",
    "odds",
    "plan",
    "simulate",
    "table",
]


def __getattr__(name: str) -> object:
    if name == "goldfish":
        return _import_module(".goldfish", __name__)
    if name in _HOMES:
        return getattr(_import_module(_HOMES[name], __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
