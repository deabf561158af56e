"""A file or a pipe as plain text: unpacked, in one encoding, and bounded in memory.

Each step is a generator of chunks of bytes, and none waits for more than it needs, so the lines
of a live pipe pass through as they arrive.
"""

import codecs
import io
import re
import tarfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import IO, Any

import numpy as np

from .._encoding import decode, wide_encoding
from .._errors import InputError, at_line
from .._files import PathLike
from .._limits import MAX_EXPANSION, MAX_LINE_BYTES

Chunks = Iterator[bytes]

HEAD_BYTES = 2**18
_CHUNK_BYTES = 2**18
_GZIP_MARK = b"\x1f\x8b"
_GZIP_WINDOW = 16 + zlib.MAX_WBITS  # tells zlib to expect a gzip header and checksum
_TAR_MARK = slice(257, 262)
_LINE_OF_DATA = re.compile(rb"^[ \t]*[^#\s].*[\r\n]", re.MULTILINE)


class CutShort(InputError):
    """A gzip file ends early. All that was read from it before this is sound."""


@dataclass(frozen=True)
class TextStream:
    """head: the start of the text, which may end in the middle of a line.
    binary: all of the text from its first byte, in UTF-8 or a Windows code page.
    live: it comes from a pipe, whose writer may be slow or may never stop.
    """

    name: str
    head: str
    binary: io.BufferedReader
    live: bool = False

    def blocks(self, size: int = 2**20) -> Iterator[tuple[int, bytes]]:
        """Runs of whole lines, each with the number of its first line."""
        line, unread, ended = 1, bytearray(), False
        while not ended:
            cut, end = None, 0
            try:
                while not ended and not (end and (self.live or len(unread) >= size)):
                    chunk = self.binary.read1(min(size, _CHUNK_BYTES))
                    if (last := chunk.rfind(b"\n")) >= 0:
                        end = len(unread) + last + 1
                    unread += chunk
                    ended = not chunk
            except CutShort as error:
                cut = error
            if block := bytes(memoryview(unread)[: None if ended else end]):
                yield line, block
            if cut:
                raise cut
            line += _line_ends(block)
            del unread[:end]

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line with its number, and without its ending."""
        for first, block in self.blocks():
            for number, line in enumerate(decode(block).removesuffix("\n").split("\n"), first):
                yield number, line.rstrip("\r")


@contextmanager
def open_file(path: PathLike) -> Iterator[IO[bytes]]:
    try:
        file = Path(path).open("rb")  # noqa: SIM115 - an error of the caller's is not this one
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    with file:
        yield file


@contextmanager
def open_text(path: PathLike) -> Iterator[TextStream]:
    with open_file(path) as file:
        yield as_text(str(path), unpacked(str(path), file))


def unpacked(name: str, file: IO[bytes]) -> Chunks:
    """The content of a file that may be gzipped, or be the one member of a tar archive."""
    start, chunks = peek(_chunks(file), len(_GZIP_MARK))
    if start.startswith(_GZIP_MARK):
        start, chunks = peek(_gunzipped(name, chunks), _TAR_MARK.stop)
    return _only_member(name, chunks) if start[_TAR_MARK] == b"ustar" else chunks


def as_text(name: str, chunks: Chunks, *, live: bool = False) -> TextStream:
    start, chunks = peek(chunks, 4, live=live)
    if encoding := wide_encoding(start):
        chunks = (text.encode() for text in codecs.iterdecode(chunks, encoding, "replace"))
    elif start.startswith(codecs.BOM_UTF8):
        chunks = chain([next(chunks).removeprefix(codecs.BOM_UTF8)], chunks)
    start, chunks = peek(chunks, HEAD_BYTES, live=live)
    if b"\r" in start[:-1] and b"\n" not in start:  # as Excel for the Mac saves
        start = start.replace(b"\r", b"\n")
        chunks = (chunk.replace(b"\r", b"\n") for chunk in chunks)
    head = start[:HEAD_BYTES]
    if len(start) >= HEAD_BYTES:  # half a letter at the cut would pass for another encoding
        head = head.rstrip(bytes(range(128, 256)))
    return TextStream(name, decode(head), as_file(_short_lines(name, chunks)), live)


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


def _line_ends(text: bytes) -> int:
    return int(np.count_nonzero(np.frombuffer(text, np.uint8) == ord("\n")))  # faster than count


def _chunks(file: Any) -> Chunks:
    read = getattr(file, "read1", file.read)
    while chunk := read(_CHUNK_BYTES):
        yield chunk


class _ChunkReader(io.RawIOBase):
    def __init__(self, chunks: Chunks) -> None:
        self._chunks = filter(None, chunks)
        self._unread = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        unread = self._unread or memoryview(next(self._chunks, b""))
        size = min(len(buffer), len(unread))
        buffer[:size], self._unread = unread[:size], unread[size:]
        return size


def as_file(chunks: Chunks) -> io.BufferedReader:
    return io.BufferedReader(_ChunkReader(chunks))


def _gunzipped(name: str, chunks: Chunks) -> Chunks:
    """What looks like a bomb is held back, so that no reader spends minutes on its first rows."""
    packed_size = size = 0
    held: list[bytes] = []
    try:
        for used, chunk in _inflated(chunks):
            packed_size, size = packed_size + used, size + len(chunk)
            held.append(chunk)
            if size <= MAX_EXPANSION * packed_size:
                yield from filter(None, held)
                held.clear()
            elif size > MAX_LINE_BYTES:
                raise InputError(
                    f"{name} unpacks to over {MAX_EXPANSION} times its size, which is the limit: "
                    "records of real games do not. If you trust the file, unpack it first."
                )
    except EOFError as error:
        raise CutShort(f"{name} is cut short. Copy or download it again.") from error
    except zlib.error as error:
        raise InputError(f"{name} is a damaged gzip file. Copy or download it again.") from error
    yield from held


def _inflated(chunks: Chunks) -> Iterator[tuple[int, bytes]]:
    """Chunks with the packed bytes that each took, which the gzip module does not tell."""
    inflater = zlib.decompressobj(_GZIP_WINDOW)
    for packed in chunks:
        chunk = b""
        while packed or len(chunk) == _CHUNK_BYTES:
            if inflater.eof:  # padding or another member may follow
                if not (packed := packed.lstrip(b"\0")):
                    break
                inflater = zlib.decompressobj(_GZIP_WINDOW)
            chunk = inflater.decompress(packed, _CHUNK_BYTES)
            rest = inflater.unused_data if inflater.eof else inflater.unconsumed_tail
            yield len(packed) - len(rest), chunk
            packed = rest
    if not inflater.eof:
        raise EOFError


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
                yield from _chunks(archive.extractfile(member))
    except tarfile.TarError as error:
        raise InputError(
            f"{name} is a tar archive that is damaged or cut short. Copy or download it again."
        ) from error


def _short_lines(name: str, chunks: Chunks) -> Chunks:
    line, length = 1, 0
    for chunk in chunks:
        end = chunk.rfind(b"\n")
        length = length + len(chunk) if end < 0 else len(chunk) - end
        line += _line_ends(chunk)
        if length > MAX_LINE_BYTES:
            raise at_line(
                name,
                line,
                f"the line is over the limit of {MAX_LINE_BYTES:,} bytes. "
                "Write each game or shuffle on a line of its own.",
            )
        yield chunk
