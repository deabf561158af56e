"""Is the shuffle or the mulligan rigged?

The names in ``__all__`` and ``goldfish.__all__`` are the whole public interface. The stub beside
this file lists them, and each loads on first use, so that a command pays only for what it needs.
"""

from lazy_loader import attach_stub as _attach_stub

__getattr__, __dir__, __all__ = _attach_stub(__name__, __file__)
