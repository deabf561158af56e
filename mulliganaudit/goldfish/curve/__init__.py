"""Mana curves: formats that score the mana spent in the first turns, after Frank Karsten."""
