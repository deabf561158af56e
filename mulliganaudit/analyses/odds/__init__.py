"""``odds``: exact chances, for a deck builder or a player with an anecdote."""
