"""A file or a pipe as plain text: unpacked, in UTF-8, and bounded in memory.

Each step is a generator of chunks of bytes, and none waits for more than it needs, so the lines
of a live pipe pass through as they arrive.
"""

import gzip
import io
import re
import sys
import tarfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import PurePosixPath
from typing import IO, Any

import numpy as np

from ..encoding import from_code_page, from_unicode
from ..errors import InputError, at_line
from ..files import PathLike, open_file
from ..limits import MAX_EXPANSION, MAX_LINE_BYTES

Chunks = Iterator[bytes]

HEAD_BYTES = 2**18
_CHUNK_BYTES = 2**18
_GZIP_MARK = b"\x1f\x8b"
_PACKED_BYTES = 2**13  # the most that gzip may read ahead of what it has unpacked
_TAR_MARK = slice(257, 262)
_LINE_OF_DATA = re.compile(rb"^[ \t]*[^#\s].*[\r\n]", re.MULTILINE)


class CutShort(InputError):
    """A gzip file ends early. All that was read from it before this is sound."""


@dataclass(frozen=True)
class TextStream:
    """head: the start of the text, which may end in the middle of a line.
    binary: all of the text from its first byte, in UTF-8.
    live: it comes from a pipe, whose writer may be slow or may never stop.
    """

    name: str
    head: str
    binary: io.BufferedReader
    live: bool = False

    def blocks(self, size: int = 2**20) -> Iterator[tuple[int, bytes]]:
        """Runs of whole lines, each with the number of its first line."""
        line, read = 1, self.binary.read1 if self.live else self.binary.read
        while block := read(size):
            if not block.endswith(b"\n"):
                block += self.binary.readline()
            yield line, block
            line += line_ends(block)


@contextmanager
def open_text(path: PathLike) -> Iterator[TextStream]:
    with open_file(path) as file:
        yield as_text(str(path), unpacked(str(path), file))


def unpacked(name: str, file: IO[bytes]) -> Chunks:
    """The content of a file that may be gzipped, or be the one member of a tar archive."""
    start, chunks = peek(chunks_of(file), len(_GZIP_MARK))
    if start.startswith(_GZIP_MARK):
        start, chunks = peek(_gunzipped(name, chunks), _TAR_MARK.stop)
    return _only_member(name, chunks) if start[_TAR_MARK] == b"ustar" else chunks


def as_text(name: str, chunks: Chunks, *, live: bool = False) -> TextStream:
    start, chunks = peek(from_code_page(line_runs(name, chunks, live=live)), HEAD_BYTES, live=live)
    head = start[:HEAD_BYTES].decode(errors="ignore")  # the cut may halve a letter
    return TextStream(name, head, as_file(chunks), live)


def line_runs(name: str, chunks: Chunks, *, live: bool = False) -> Chunks:
    """Runs of whole lines, in UTF-8 or still in their code page."""
    start, chunks = peek(chunks, HEAD_BYTES, live=live)
    start, chunks = peek(from_unicode(start, chunks), HEAD_BYTES, live=live)
    if b"\r" in start[:-1] and b"\n" not in start:  # as Excel for the Mac saves
        chunks = (chunk.replace(b"\r", b"\n") for chunk in chunks)
    return whole_lines(name, chunks)


def whole_lines(name: str, chunks: Chunks) -> Chunks:
    """Chunks cut at the ends of lines. Half a line comes only last, and not after an error."""
    line, unfinished = 1, bytearray()
    for chunk in chunks:
        if end := chunk.rfind(b"\n") + 1:
            yield b"".join((unfinished, memoryview(chunk)[:end]))
            line, unfinished = line + line_ends(chunk), bytearray()
        unfinished += chunk[end:]
        if len(unfinished) > MAX_LINE_BYTES:
            raise at_line(
                name,
                line,
                f"the line is over the limit of {MAX_LINE_BYTES:,} bytes. "
                "Write each game or shuffle on a line of its own.",
            )
    yield bytes(unfinished)


def peek(chunks: Chunks, size: int, *, live: bool = False) -> tuple[bytes, Chunks]:
    """At least ``size`` bytes, or one line of a live pipe; and the chunks as if untouched."""
    start = b""
    try:
        for chunk in chunks:
            start += chunk
            if len(start) >= size or (live and _LINE_OF_DATA.search(start)):
                break
    except CutShort as error:
        if b"\n" not in start:
            raise
        chunks = _failing(error)  # a reader may still want the lines before the cut
    return start, chain([start], chunks)


def _failing(error: InputError) -> Chunks:
    yield b""
    raise error


def line_ends(text: bytes) -> int:
    return int(np.count_nonzero(np.frombuffer(text, np.uint8) == ord("\n")))  # faster than count


def chunks_of(file: Any) -> Chunks:
    return iter(partial(getattr(file, "read1", file.read), _CHUNK_BYTES), b"")


class _ChunkReader(io.RawIOBase):
    def __init__(self, chunks: Chunks, most: int = sys.maxsize) -> None:
        self.bytes_read = 0
        self._chunks = filter(None, chunks)
        self._most = most
        self._unread = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        unread = self._unread or memoryview(next(self._chunks, b""))
        size = min(len(buffer), len(unread), self._most)
        buffer[:size], self._unread = unread[:size], unread[size:]
        self.bytes_read += size
        return size


def as_file(chunks: Chunks) -> io.BufferedReader:
    return io.BufferedReader(_ChunkReader(chunks))


def _gunzipped(name: str, chunks: Chunks) -> Chunks:
    """What looks like a bomb is held back, so that no reader spends minutes on its first rows."""
    packed, size = _ChunkReader(chunks, _PACKED_BYTES), 0
    held: list[bytes] = []
    try:
        for chunk in chunks_of(gzip.GzipFile(fileobj=packed)):
            size += len(chunk)
            held.append(chunk)
            read_ahead = _PACKED_BYTES if len(chunk) == _CHUNK_BYTES else 0
            if size <= MAX_EXPANSION * (packed.bytes_read - read_ahead):
                yield from held
                held.clear()
            elif size > max(MAX_LINE_BYTES, MAX_EXPANSION * packed.bytes_read):
                raise InputError(
                    f"{name} unpacks to over {MAX_EXPANSION} times its size, which is the limit: "
                    "records of real games do not. If you trust the file, unpack it first."
                )
    except EOFError as error:
        raise CutShort(f"{name} is cut short. Copy or download it again.") from error
    except (gzip.BadGzipFile, zlib.error) as error:
        raise InputError(f"{name} is a damaged gzip file. Copy or download it again.") from error
    yield from held


def _only_member(name: str, chunks: Chunks) -> Chunks:
    try:
        with tarfile.open(fileobj=as_file(chunks), mode="r|") as archive:
            # macOS packs a hidden companion beside each file.
            members = (
                member
                for member in archive
                if member.isfile() and not PurePosixPath(member.name).name.startswith("._")
            )
            for number, member in enumerate(members):
                if number or member.issparse():
                    raise InputError(f"{name} holds more than one plain file. Unpack it first.")
                yield from chunks_of(archive.extractfile(member))
    except tarfile.TarError as error:
        raise InputError(
            f"{name} is a tar archive that is damaged or cut short. Copy or download it again."
        ) from error
