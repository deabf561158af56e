"""What all formats share. It knows no card by name, and no rule of play."""
