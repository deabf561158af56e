"""Whole shuffles, as programs print or save them."""
