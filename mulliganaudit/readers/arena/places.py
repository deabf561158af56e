"""Where Arena keeps its logs."""

import os
from pathlib import Path

from ...errors import InputError
from ...files import is_file

_LOGS = ("Player-prev.log", "Player.log")  # in the order that they were written
_WINDOWS = "AppData/LocalLow/Wizards Of The Coast/MTGA"
_MACOS = "Library/Logs/Wizards Of The Coast/MTGA"
_STEAMS = (
    ".local/share/Steam",
    ".steam/steam",
    ".var/app/com.valvesoftware.Steam/.local/share/Steam",
)
_PROTON = f"steamapps/compatdata/2141910/pfx/drive_c/users/steamuser/{_WINDOWS}"


def usual_logs() -> dict[Path, str]:
    """Each log with a name to report, which leaves out the user's own."""
    folders = _folders()
    paths = (folder / name for folder in folders for name in _LOGS)
    found = dict.fromkeys(path.resolve() for path in paths if is_file(path))
    if not found:
        raise InputError(
            "There is no file named arena, and no Player.log where MTG Arena keeps it. Give the "
            f"log's own path. Looked in: {'; '.join(map(str, folders))}."
        )
    places = list(dict.fromkeys(path.parent for path in found))
    return {
        path: f"{path.name} ({places.index(path.parent) + 1})" if places[1:] else path.name
        for path in found
    }


def _folders() -> list[Path]:
    home = Path(os.path.expanduser("~"))  # noqa: PTH111 - Path.home raises where there is none
    folders = [
        Path(os.environ.get("USERPROFILE") or home, _WINDOWS),
        home / _WINDOWS,
        home / _MACOS,
    ]
    if os.name != "nt":
        wine = Path(os.environ.get("WINEPREFIX") or home / ".wine")
        folders += [home / steam / _PROTON for steam in _STEAMS]
        folders.append(wine / "drive_c/users" / (os.environ.get("USER") or home.name) / _WINDOWS)
    return list(dict.fromkeys(folders))
