"""Where a result came from: its inputs and the call that reproduces it.

Most results never become a report, so inputs are hashed only when one is written. That is safe
because a file that has changed since the call is noticed, and a DataFrame is kept as it was.
"""

import functools
import hashlib
import inspect
import os
import sys
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from .._files import PathLike, is_file
from .._version import __version__
from .document import Block, Bullets, Code, Heading, Paragraph
from .words import counted

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")

_OBSERVATIONS = {"data", "logs"}  # parameters that also take folders and standard input
_NEVER_INPUTS = {"by", "command", "dataset", "kind", "output", "save", "time", "where"}
_MOST_ITEMS_SPELLED = 1_000
_LONGEST_ARGUMENT = 20_000


@dataclass(frozen=True)
class _File:
    name: str
    path: Path
    state: tuple[int, int] | None

    @classmethod
    def of(cls, path: Path, name: str | None = None) -> "_File":
        return cls(name or str(path), path.absolute(), _state(path))

    def __str__(self) -> str:
        if self.state is None or _state(self.path) != self.state:
            return f"{self.name}: no hash, because it has changed since the analysis began"
        with self.path.open("rb") as file:
            return f"{self.name}: SHA-256 {hashlib.file_digest(file, 'sha256').hexdigest()}"


@dataclass(frozen=True, eq=False)
class _Frame:
    name: str
    frame: Any

    def __str__(self) -> str:
        digest = hashlib.sha256()
        step = 100_000
        for start in range(0, len(self.frame), step):
            rows = self.frame.iloc[start : start + step]
            text = rows.to_csv(index=False, header=not start, lineterminator="\n")
            digest.update(text.encode(errors="backslashreplace"))
        size = counted(len(self.frame), "row")
        return f"{self.name}, a DataFrame of {size}: SHA-256 {digest.hexdigest()} as CSV, no index"


_Input = _File | _Frame | str


@dataclass(frozen=True)
class Provenance:
    call: str = ""
    inputs: tuple[_Input, ...] = ()

    def has_read(self, path: Path) -> bool:
        files = [read.path for read in self.inputs if isinstance(read, _File)]
        return path.exists() and any(file.exists() and file.samefile(path) for file in files)

    def blocks(self, command_line: str | None = None) -> list[Block]:
        """The end of a report."""
        how = command_line or self.call
        made = f"Made with mulliganaudit {__version__}" + (", by running:" if how else ".")
        blocks: list[Block] = [Heading("How to reproduce this"), Paragraph(made)]
        if how:
            blocks.append(Code(how))
        if self.inputs:
            blocks.append(Bullets(list(dict.fromkeys(map(str, self.inputs)))))
        return blocks


def recorded(command: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """Marks a public function whose result remembers the call, for its reports."""
    package = "mulliganaudit.goldfish" if ".goldfish" in command.__module__ else "mulliganaudit"
    signature = inspect.signature(command)

    @functools.wraps(command)
    def remembering(*positional: _Arguments.args, **named: _Arguments.kwargs) -> _Result:
        inputs: list[_Input] = []
        spelled = [_spelled(value, inputs) for value in positional]
        spelled += [f"{name}={_spelled(value, inputs)}" for name, value in named.items()]
        for name, value in (
            dict(zip(signature.parameters, positional, strict=False)) | named
        ).items():
            inputs += _files_in(name, value)
        result = command(*positional, **named)
        call = f"{package}.{command.__name__}({', '.join(spelled)})"
        object.__setattr__(result, "_provenance", Provenance(call, tuple(inputs)))
        return result

    return remembering


def _spelled(value: Any, frames: list[_Input]) -> str:
    """An argument as Python. Each DataFrame gets a name, and joins ``frames``."""
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(value, pandas.DataFrame):
        name = f"frame_{len(frames) + 1}" if frames else "frame"
        copies_on_write = int(pandas.__version__.split(".")[0]) >= 3
        frames.append(_Frame(name, value.copy(deep=not copies_on_write)))
        return name
    if isinstance(value, os.PathLike):
        return repr(os.fspath(value))
    unspelled = f"<{type(value).__name__}>"
    if hasattr(value, "tolist"):
        return (
            repr(value.tolist()) if getattr(value, "size", 0) <= _MOST_ITEMS_SPELLED else unspelled
        )
    if isinstance(value, list | tuple | Mapping) and len(value) > _MOST_ITEMS_SPELLED:
        return unspelled
    if isinstance(value, list | tuple):
        text = f"[{', '.join(_spelled(item, frames) for item in value)}]"
    else:
        text = repr(value)
    return text if len(text) <= _LONGEST_ARGUMENT else unspelled


def _files_in(parameter: str, value: object) -> Iterator[_Input]:
    if parameter == "dataset" and isinstance(value, str):
        yield f"The data set {value}, which ships with this version"
    elif parameter in _NEVER_INPUTS:
        return
    elif isinstance(value, list | tuple):
        for item in value:
            if isinstance(item, str | os.PathLike):
                yield from _files_in(parameter, item)
    elif isinstance(value, str | os.PathLike):
        if parameter in _OBSERVATIONS:
            yield from _observation_files(value)
        else:
            names = [value] if is_file(value) else map(str.strip, str(value).split(","))
            yield from (_File.of(Path(name)) for name in names if is_file(name))


def _observation_files(name: PathLike) -> Iterator[_Input]:
    if is_file(name):
        yield _File.of(Path(name))
    elif os.path.isdir(name):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
        yield from (_File.of(path) for path in sorted(Path(name).rglob("*")) if path.is_file())
    else:
        yield f"{'Standard input' if name == '-' else name}: no hash, because it is a stream"


def _state(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns
