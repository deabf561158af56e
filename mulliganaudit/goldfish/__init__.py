"""A goldfish deck optimizer: exact values and proven best decks."""

from ._evaluate import Evaluation, evaluate
from ._optimize import optimize
from ._optimum import Optimum

__all__ = ["Evaluation", "Optimum", "evaluate", "optimize"]
