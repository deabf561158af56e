"""The statistics that a table can record, by the column that holds them."""

from ...core.statistic import Statistic
from ...files import modules_of
from ...models import statistics as _statistics

BY_COLUMN: dict[str, type[Statistic]] = {
    kind._column: kind
    for module in modules_of(_statistics)
    for kind in vars(module).values()
    if isinstance(kind, type) and issubclass(kind, Statistic) and kind._column
}
