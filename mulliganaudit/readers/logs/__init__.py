"""The logs of clients and trackers, one module each, which are tried before the general formats.

A module has a ``NAME``, ``recognises(head, options)`` and ``read(text, options, log)``. One whose
data also comes as a DataFrame has ``recognises_frame`` and ``read_frame`` too. A game client's has
``parse(text)`` and ``complete(logs, options)``, which sees all that client's logs at once.
"""
