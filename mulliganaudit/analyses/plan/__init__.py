"""``plan``: the games that a study needs, before any is played."""
