"""Cards, games and the five types that every command is a walk over."""
