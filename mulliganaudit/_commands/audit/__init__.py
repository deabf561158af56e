"""``audit`` and ``assert_fair``: one verdict on a shuffle, and the name of its fault."""

from .command import audit
from .gate import assert_fair
from .result import Audit

__all__ = ["Audit", "assert_fair", "audit"]
