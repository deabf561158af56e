"""A comparison in words and charts."""
