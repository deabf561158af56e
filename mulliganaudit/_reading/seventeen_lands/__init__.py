"""17lands game data: blocks of its rows give hands, and the hands give games."""
