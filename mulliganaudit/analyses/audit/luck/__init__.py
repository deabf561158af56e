"""How lucky the player was: plain totals against a fair deal. No verdict rests on them."""
