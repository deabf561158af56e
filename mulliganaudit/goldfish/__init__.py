"""A goldfish deck optimizer: exact values and proven best decks."""
