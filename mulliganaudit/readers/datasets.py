"""The small data sets that ship with the package."""

from pathlib import Path

from ..errors import unknown
from ..files import read_toml

_PACKAGE = Path(__file__).resolve().parents[1]


def find_dataset(name: str) -> tuple[Path, tuple[str, ...]]:
    """A data set's file, and the description and credit that go with every use of it."""
    folder = _folder()
    files = {
        file.stem: file for file in sorted(folder.iterdir()) if file.suffix in (".csv", ".jsonl")
    }
    wanted = str(name).strip().lower()
    if wanted not in files:
        raise unknown("data set", name, files)
    entry = read_toml(folder / "index.toml").get(wanted, {})
    return files[wanted], tuple(entry[key] for key in ("description", "credit") if key in entry)


def _folder() -> Path:
    # Beside an installed package, "datasets" may be another library: only ours has the index.
    checkout = _PACKAGE.parent / "datasets"
    return checkout if (checkout / "index.toml").is_file() else _PACKAGE / "_shipped_datasets"
