"""Limits on input, set above what users bring, so that absurd input is refused at once."""

MAX_DECK_SIZE = 1_000
MAX_COUNT = 10**12  # games that one row may stand for
MAX_SIMULATED_GAMES = 10**10
MAX_SEED = 2**63 - 1
MAX_LINE_BYTES = 16 * 2**20
MAX_SETTINGS_BYTES = 2**20  # decklists, rule files and other files that are read whole
MAX_GROUPS = 10_000
MAX_EXACT_STATES = 500_000  # states held at once by an exact computation in Python
MAX_COLUMNS = 2_000  # of a table of repeats, positions, hand counts or games
MAX_TITLE_ROWS = 100  # lines above a table's header
MAX_HANDS = 100  # offered in one game
MAX_EXPANSION = 500  # of a gzip or XLSX file, once it has passed MAX_LINE_BYTES unpacked
MAX_WORKBOOK_BYTES = 128 * 2**20  # of an XLSX file, unpacked
MAX_RUNNERS_UP = 100  # decks that an optimisation ranks after the best
MAX_GAME_BYTES = 2**17  # of one line of JSON, or one cell of a table
MAX_KILL_TURN_MOVES = 40_000_000  # draws followed at once for an exact kill turn or its bound
MAX_CURVE_TURNS = 20  # a hand then holds at most 28 cards, which fits a count of five bits
MAX_CARD_COLUMNS = 20_000  # of 17lands game data, which has five a card
MAX_KILL_TURN_CARDS = 16  # different cards in a kill-turn format
MAX_PLANNED_HANDS = 300_000  # opening hands of every size, in a kill-turn simulator's keep table
MAX_EXACT_OPENINGS = 200_000  # ways to keep a hand that an exact kill turn weighs
MAX_SIMULATOR_STATES = 4_000_000  # states of play remembered before starting afresh
MAX_DECKS_SIEVED = 10_000_000  # by a kill-turn proof
MAX_DECKS_VALUED = 2_000  # one at a time, because no bound excludes them
