"""What every command's result can do."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from .document import Document

if TYPE_CHECKING:
    import pandas as pd


class Result(ABC):
    """Subclasses are ``@dataclass(frozen=True, repr=False)`` and supply the three private views."""

    @abstractmethod
    def _keys(self) -> Mapping[str, Any]:
        """The JSON object."""

    @abstractmethod
    def _records(self) -> list[dict[str, Any]]:
        """The rows of the data frame."""

    @abstractmethod
    def _document(self) -> Document:
        """What people read: the conclusion, then the figures, then the assumptions."""

    def to_dict(self) -> dict[str, Any]:
        """What ``--json`` prints: plain types, with None for what is infinite or undefined."""
        return _strict(self._keys())

    def to_frame(self) -> "pd.DataFrame":
        """The main table as a pandas DataFrame."""
        import pandas as pd

        return pd.DataFrame(self._records())

    def __repr__(self) -> str:
        from .terminal import to_text

        return to_text(self._document())


def _strict(value: Any) -> Any:
    if hasattr(value, "tolist"):  # NumPy arrays and scalars
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): _strict(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_strict(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
