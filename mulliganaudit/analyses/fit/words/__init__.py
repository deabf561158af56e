"""Each kind of fit in words and charts."""
