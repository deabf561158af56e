"""Reports get posted, and a path may hold its owner's name. So files go by their own names."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import fields, is_dataclass, replace
from pathlib import Path, PurePath
from typing import Any

from .document import Charts, Document

_FOLDERS = re.compile(r"""(?<![^\s'"=(\[])(?:~|\.\.|[A-Za-z]:)?(?:[/\\]+[^/\\\s'"]+)+[/\\]+""")


def is_local(name: str) -> bool:
    """A path that leads out of the working folder."""
    path = PurePath(name)
    return len(path.parts) > 1 and (bool(path.anchor) or path.parts[0] in ("..", "~"))


def without_paths(document: Document, names: Iterable[str], *, every: bool = True) -> Document:
    """``names`` are those of the files and folders that were read or written.

    Unless ``every``, those within the working folder stay, as a command needs them.
    """
    is_hidden = (lambda name: len(PurePath(name).parts) > 1) if every else is_local
    short, namesakes = dict[str, str](), Counter[str]()
    for name in dict.fromkeys(filter(is_hidden, names)):
        path = Path(name)
        namesakes[path.name] += 1
        again = f" ({namesakes[path.name]})" * (namesakes[path.name] > 1)
        short[name] = "~" if path == Path.home() else path.name + again
    if not short:
        return document
    # Whatever else lies in their folders is named in notes too.
    folders = {str(Path(name).parent) for name in short}
    short = {folder: Path(folder).name for folder in filter(is_local, folders)} | short
    spelled = "|".join(map(re.escape, sorted(short, key=len, reverse=True)))
    paths = re.compile(rf"(?<![\w/\\.])({spelled})(?:([/\\])|(?!\w))")
    return _mapped(document, lambda text: paths.sub(lambda m: "" if m[2] else short[m[1]], text))


def own_name(word: str) -> str:
    """Of a word on the command line, which may be ``--flag=PATH``."""
    flag, equals, path = word.partition("=") if word.startswith("--") else ("", "", word)
    is_path = is_local(path) and os.path.isdir(Path(path).parent)  # noqa: PTH112 - is_dir may raise
    return flag + equals + Path(path).name if is_path and Path(path) != Path.home() else word


def without_folders(command: str) -> str:
    """For any other path in a command, such as that of a program."""
    return _FOLDERS.sub("", command)


def _mapped(part: Any, change: Callable[[str], str]) -> Any:
    if isinstance(part, str):
        return change(part)
    if isinstance(part, Charts):
        return Charts(lambda: [_mapped(chart, change) for chart in part.work_out()])
    if isinstance(part, list | tuple):
        return [_mapped(each, change) for each in part]
    if is_dataclass(part) and not isinstance(part, type):
        return replace(
            part, **{f.name: _mapped(getattr(part, f.name), change) for f in fields(part)}
        )
    return part
