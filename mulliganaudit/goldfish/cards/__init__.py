"""What the cards of a real Magic deck cost, and what mana they make."""

from .reader import read_card_list

__all__ = ["read_card_list"]
