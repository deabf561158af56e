"""The public functions and their results: one a command."""
