"""``odds``: a deck builder's exact chances."""
