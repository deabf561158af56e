"""Which models to use for whole games, when the user names none."""

from collections import Counter

from .._core.rows import Games
from .._errors import InputError
from .._reading.options import ReadLog, ReadOptions
from .._reading.reader import read
from .._reading.sources import Source


def rules_of_games(source: Source, options: ReadOptions) -> str | None:
    """The rule that the first games name. What can be read only once is not looked at."""
    if source.frame is None and not (source.path and source.path.is_file()):
        return None
    first = next(read(source, options, ReadLog()), None)
    if not isinstance(first, Games):
        return None
    if named := Counter(game.rules for game in first.games if game.rules):
        return named.most_common(1)[0][0]
    raise InputError(
        f"{source.name} holds whole games, and does not say under which rules. "
        "Name them, as in --rules london, or list the models with --models."
    )
