"""Tables of repeats, positions, hand counts, games and published tallies.

``text`` and ``frames`` turn a saved file or a DataFrame into the same ``TableBatch``.
``recognition`` gives each column one of the ``roles``, by its words and its ``values``. ``totals``
takes out the rows that are sums, and ``kinds`` turns the rest into games.
"""
