"""How a client deals: its shuffle and its mulligan."""
