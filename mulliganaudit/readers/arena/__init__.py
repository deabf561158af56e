"""MTG Arena's ``Player.log``: its text gives messages, and the messages give games."""
