"""Mulligan rules as data, their exact laws, and a simulator that shares no code with them."""
