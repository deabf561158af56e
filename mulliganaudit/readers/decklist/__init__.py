"""Decklists as people type them, and as clients and deck builders export them."""

from .plain import card_names
from .reader import DeckLike, Decklist, read_deck, read_decklist

__all__ = ["DeckLike", "Decklist", "card_names", "read_deck", "read_decklist"]
