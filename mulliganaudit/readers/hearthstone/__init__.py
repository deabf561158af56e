"""Hearthstone's ``Power.log``: its lines give events, and the events give games."""
