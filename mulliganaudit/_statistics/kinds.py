"""The statistics that a table can record, found by looking through this folder."""

from importlib import import_module
from pathlib import Path

from .._core.statistic import Statistic

_MODULES = [
    import_module(f"{__package__}.{path.stem}")
    for path in sorted(Path(__file__).parent.glob("[!_]*.py"))
    if path.stem != "kinds"
]

BY_COLUMN: dict[str, type[Statistic]] = {
    kind._column: kind
    for module in _MODULES
    for kind in vars(module).values()
    if isinstance(kind, type) and issubclass(kind, Statistic) and kind._column
}
