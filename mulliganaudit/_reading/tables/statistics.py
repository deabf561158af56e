"""The statistics that a table can record, by the column that holds them."""

from ... import _statistics
from ..._core.statistic import Statistic
from ..._files import modules_of

BY_COLUMN: dict[str, type[Statistic]] = {
    kind._column: kind
    for module in modules_of(_statistics)
    for kind in vars(module).values()
    if isinstance(kind, type) and issubclass(kind, Statistic) and kind._column
}
