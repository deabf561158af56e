"""Is the deal fair? A list of bets against it, and what may be concluded from their winnings.

``study.py`` hands each ``chunk.py`` of games to the ``bets/``, which count into one tally.
``scores.py`` weighs them, ``verdict.py`` concludes, and ``words/`` reports. After decisive
evidence, ``explanations.py`` looks for an innocent cause, and ``suspects.py`` for the fault.
"""
