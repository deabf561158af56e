"""The formats that the package knows by name."""

from collections.abc import Callable
from typing import Any, cast

from .._errors import InputError, unknown
from .._files import PathLike, is_file
from ._curve.format import commander, curve
from ._format import Format, Settings
from ._kill_turn.definitions import read_format, shipped_formats
from ._rules import redraw_rule

FormatLike = Format | PathLike

FORMATS: dict[str, Callable[[], Format]] = {
    **shipped_formats(),
    "commander": commander,
    "curve-40": lambda: curve(40),
    "curve-60": lambda: curve(60),
}


def find_format(format: FormatLike, settings: Settings) -> Format:
    """A format given as itself, by name, or as the path of a TOML file, under these settings."""
    found = _find(format)
    given: dict[str, Any] = {key: value for key, value in settings.items() if value is not None}
    for key in settings:
        if key not in Settings.__annotations__:
            raise unknown("setting", key, Settings.__annotations__)
        if key in given and key not in found.settings:
            raise InputError(
                f"The format {found.name} has no setting {_flag(key)}. "
                f"It takes: {', '.join(map(_flag, found.settings))}."
            )
    if "rules" in given:
        given["rules"] = redraw_rule(given["rules"])
    return found.adjusted(cast(Settings, given)) if given else found


def _find(format: FormatLike) -> Format:
    if isinstance(format, Format):
        return format
    name = str(format).strip().lower()
    if name in FORMATS:
        return FORMATS[name]()
    if name.endswith(".toml") or is_file(format):
        return read_format(format)
    raise unknown("format", format, [*FORMATS, "or the path of a TOML file"])


def _flag(setting: str) -> str:
    return "--" + setting.replace("_", "-")
