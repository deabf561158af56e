"""Text in any encoding as UTF-8. chardet is loaded only for a file that is in another."""

import codecs
import re
from collections.abc import Iterable, Iterator
from itertools import filterfalse

_WIDE = {f"utf-{bits}{end}": 0.0 for bits in (16, 32) for end in ("", "-le", "-be")}
_WIDE_SIGNS = re.compile(rb"\0|^\xff\xfe|^\xfe\xff")
# With the confidence that each needs. A name or two says little: chardet takes a lone "Forêt" for
# Polish at 0.01, and Chinese names for Korean at 0.08.
_CODE_PAGES = {"cp949": 0.15} | dict.fromkeys(
    [f"cp{page}" for page in (874, 932, *range(1250, 1257))]
    + ["big5hkscs", "euc_jis_2004", "gb18030", "koi8-r"],
    0.015,
)
_WORD_BEYOND_ASCII = re.compile(rb"[A-Za-z]{0,20}[\x80-\xff][0-9@-\xff]*")


def decode(content: bytes) -> str:
    lines = b"".join(from_unicode(content, [content]))
    return next(from_code_page([lines])).decode()


def from_unicode(start: bytes, chunks: Iterable[bytes]) -> Iterator[bytes]:
    """UTF-16 and UTF-32 as UTF-8, and UTF-8 without its byte-order mark. The rest is as it was."""
    whole_letters = start[: len(start) // 4 * 4] or start  # a pipe may pause within one
    if _WIDE_SIGNS.search(start[:1024]) and (encoding := _detected(whole_letters, _WIDE)):
        return map(str.encode, codecs.iterdecode(chunks, encoding, "replace"))
    return (chunk if n else chunk.removeprefix(codecs.BOM_UTF8) for n, chunk in enumerate(chunks))


def from_code_page(runs: Iterable[bytes]) -> Iterator[bytes]:
    """Runs of whole lines as UTF-8. The first run that is not UTF-8 settles the file's code page.

    A line of UTF-8 stays even then, since ``convert`` adds such lines to a file in any code page.
    """
    code_page = None
    for run in runs:
        if run.isascii() or (code_page is None and _is_utf8(run)):
            yield run
            continue
        if code_page is None:  # among a table's digits and commas, a few names tell chardet nothing
            words = filterfalse(_is_utf8, dict.fromkeys(_WORD_BEYOND_ASCII.findall(run)))
            code_page = _detected(b" ".join(words), _CODE_PAGES) or "cp1252"
        yield b"\n".join(_recoded(line, code_page) for line in run.split(b"\n"))


def _detected(text: bytes, needed: dict[str, float]) -> str | None:
    """The likeliest of these encodings that has the confidence that it needs."""
    import chardet

    guesses = chardet.detect_all(
        text,
        ignore_threshold=True,
        include_encodings=needed,
        compat_names=False,
        no_match_encoding=None,
    )
    sure = (g["encoding"] for g in guesses if g["confidence"] > needed.get(str(g["encoding"]), 1))
    return next(sure, None)


def _recoded(line: bytes, code_page: str) -> bytes:
    text = line.decode(code_page, "replace")
    # One Chinese letter in six is by chance a two-byte letter of UTF-8, too.
    return line if _is_utf8(line) and len(line.decode()) != len(text) else text.encode()


def _is_utf8(text: bytes) -> bool:
    try:
        text.decode()
    except UnicodeDecodeError:
        return False
    return True
