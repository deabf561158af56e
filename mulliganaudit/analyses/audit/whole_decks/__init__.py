"""The tests that need whole shuffles, counted by compiled code."""
