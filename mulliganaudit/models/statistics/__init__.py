"""What people write down about a game: one file a statistic, with its exact law."""
