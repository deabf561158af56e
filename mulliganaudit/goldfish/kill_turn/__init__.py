"""Formats that score the turn on which a passive opponent dies.

A policy (``toml_policy`` or ``python_policy``) only ever answers "what happens after this card?".
The ``automaton`` remembers its answers, and ``exact``, ``proof`` and ``simulator`` all work from
those, so each of them serves every policy.
"""
