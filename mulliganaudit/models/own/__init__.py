"""Users' own mechanisms, which are known only by the games that they play."""
