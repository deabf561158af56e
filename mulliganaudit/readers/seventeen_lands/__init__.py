"""17lands game and replay data: blocks of its rows give hands, and the hands give games."""
