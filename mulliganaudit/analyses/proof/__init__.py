"""The exact law of a shuffler, from running it down every branch of its random calls."""
