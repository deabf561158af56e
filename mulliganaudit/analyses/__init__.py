"""One place a command: its arithmetic, its result and its words."""
