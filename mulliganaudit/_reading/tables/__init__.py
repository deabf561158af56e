"""Tables of repeats, positions, hand counts and games.

``text`` and ``frames`` turn a saved file or a DataFrame into the same ``TableBatch``; ``header``
says what kind it is; ``totals`` takes out the rows that are sums; ``kinds`` turns the rest into
rows.
"""
