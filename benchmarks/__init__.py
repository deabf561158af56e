"""Speed as ratios against a peer or a plain baseline in the same run: ``python -m benchmarks``."""
