"""Limits on input, set above what users bring, so that absurd input is refused at once."""

MAX_DECK_SIZE = 1_000
MAX_COUNT = 10**12  # games that one row may stand for
MAX_SIMULATED_GAMES = 10**10
MAX_SEED = 2**63 - 1
MAX_LINE_BYTES = 16 * 2**20
MAX_SETTINGS_BYTES = 2**20  # decklists, rule files and other files that are read whole
MAX_GROUPS = 10_000
MAX_EXACT_STATES = 500_000  # states held at once by an exact computation in Python
