"""``fit``: how strong, since when, and from whom."""
