"""A goldfish deck optimizer: exact values and proven best decks."""

from .evaluation import evaluate
from .kill_turn.format import define_format
from .kill_turn.python_policy import Turn
from .mana_base.command import ManaCheck, mana
from .optimization import optimize
from .results import Evaluation, Optimum

__all__ = [
    "Evaluation",
    "ManaCheck",
    "Optimum",
    "Turn",
    "define_format",
    "evaluate",
    "mana",
    "optimize",
]
