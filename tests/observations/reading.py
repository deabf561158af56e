"""Reading a source in a test, and putting what was read in a form that can be compared."""

from collections import Counter

from mulliganaudit.core.games import Games
from mulliganaudit.errors import NeedsAnswer
from mulliganaudit.models.statistics.observed import written_down
from mulliganaudit.readers.arguments import read_options
from mulliganaudit.readers.options import ReadLog
from mulliganaudit.readers.reader import no_games, read
from mulliganaudit.readers.sources import gather

GWENT = {"deck_size": 26, "hand": 10, "returned": 3, "top": 3}
NO_COPIES = {**GWENT, "copies": 0}


def read_all(sources, options, log):
    batches = [rows for source in sources for rows in read(source, options, log)]
    if not batches:
        raise no_games(sources, options, log)
    return batches


class Reading:
    def __init__(self, data=None, *, tally=None, dataset=None, **options):
        self.log = ReadLog()
        sources = gather(data, tally=tally, dataset=dataset)
        try:
            self.batches = read_all(sources, read_options(**options), self.log)
        except NeedsAnswer as error:  # the repeats and positions of these tests are Gwent's
            asked = {question.parameter for question in error.questions}
            if not asked & {"returned", "top"}:
                raise
            self.log, answers = ReadLog(), {name: GWENT[name] for name in asked}
            self.batches = read_all(sources, read_options(**options, **answers), self.log)

    def column(self, name):
        """Of the rows, of their observations, or of those observations' settings."""
        if name == "games":
            return [rows.game(row) for rows in self.batches for row in range(len(rows))]
        if name == "orders":
            return [order for rows in self.batches for order in rows.records.cards.tolist()]
        if hasattr(self.batches[0], name):
            return [value for rows in self.batches for value in getattr(rows, name).tolist()]
        seen = [each for rows in self.batches for each in written_down(rows)]
        if name == "observations":
            return seen
        return [getattr(each if hasattr(each, name) else each.statistic, name) for each in seen]

    def labels(self, name):
        return [value for rows in self.batches for value in rows.labels[name]]

    @property
    def tally(self):
        """Games by what they showed."""
        tally = Counter()
        seen = self.column("outcome")
        for outcome, games in zip(seen, self.column("counts"), strict=True):
            tally[outcome] += games
        return dict(tally)

    @property
    def cards(self):
        assert all(isinstance(rows, Games) for rows in self.batches)
        return [
            (
                game.deck.cards,
                [list(hand) for hand in game.hands],
                *map(list, (game.returned, game.replacements, game.bottomed, game.draws)),
            )
            for game in self.column("games")
        ]

    @property
    def notes(self):
        return " ".join(self.log.notes)

    @property
    def warnings(self):
        return " ".join(self.log.warnings)


def saved(folder, content, name="games.csv"):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path
