"""The law of repeats, found in two ways that share no code."""
