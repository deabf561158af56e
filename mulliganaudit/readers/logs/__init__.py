"""The logs of game clients and trackers, which vouch for their games.

A format's module has a ``NAME``, ``recognises(head, options)`` and ``read(text, options, log)``.
One whose data also comes as a DataFrame has ``recognises_frame`` and ``read_frame`` too. A game
client's has ``parse(text)`` and ``complete(logs, options)``, which sees all its logs at once.
"""
