"""Which models to use for whole games, when the user names none."""

from collections import Counter
from collections.abc import Sequence

from ..core.games import Games
from ..errors import InputError
from ..readers.options import ReadLog, ReadOptions
from ..readers.reader import read
from ..readers.sources import Source


def rules_of_games(sources: Sequence[Source], options: ReadOptions) -> str | None:
    """The rule that the first games name. What can be read only once is not looked at."""
    first = None
    for source in sources:  # a client's first log often holds no game
        if source.frame is None and not (source.path and source.path.is_file()):
            return None
        try:
            if first := next(read(source, options, ReadLog()), None):
                break
        except InputError:
            if not source.in_folder:
                raise
    if not isinstance(first, Games) or first.whole_decks:
        return None
    if first.records is None and len(first.counted_hands) < 2:
        return None
    if named := Counter(filter(None, first.rules.map(str))):
        return named.most_common(1)[0][0]
    raise InputError(
        f"{first.file} holds whole games, and does not say under which rules. "
        "Name them, as in --rules london, or list the models with --models."
    )
