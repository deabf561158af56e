"""Text in any encoding as UTF-8. chardet is loaded only for a file that is in another."""

import codecs
import math
import re
from collections.abc import Iterable, Iterator

_WIDE = ("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
_WIDE_SIGNS = re.compile(rb"\0|^\xff\xfe|^\xfe\xff")
# With the confidence that each needs. A name or two says little: chardet takes a lone "Forêt" for
# Polish at 0.01, and Chinese names for Korean at 0.08.
_CODE_PAGES = {"cp949": 0.15} | dict.fromkeys(
    [f"cp{page}" for page in (874, 932, *range(1250, 1257))]
    + ["big5hkscs", "euc_jis_2004", "gb18030", "koi8-r"],
    0.015,
)
_WORD_BEYOND_ASCII = re.compile(rb"[A-Za-z]{0,20}[\x80-\xff][0-9@-\xff]*")
_WORDS_JUDGED = 1_000


def decode(content: bytes) -> str:
    lines = b"".join(from_unicode(content, [content]))
    return next(from_code_page([lines])).decode()


def from_unicode(start: bytes, chunks: Iterable[bytes]) -> Iterator[bytes]:
    """UTF-16 and UTF-32 as UTF-8, and UTF-8 without its byte-order mark. The rest is as it was."""
    if _WIDE_SIGNS.search(start[:1024]):
        import chardet

        # A pipe may pause within a letter, and chardet then takes UTF-32 for UTF-16.
        whole_letters = start[: len(start) // 4 * 4] or start
        guess = chardet.detect(whole_letters, include_encodings=_WIDE, no_match_encoding=None)
        if encoding := guess["encoding"]:
            return map(str.encode, codecs.iterdecode(chunks, encoding, "replace"))
    return (chunk if n else chunk.removeprefix(codecs.BOM_UTF8) for n, chunk in enumerate(chunks))


def from_code_page(runs: Iterable[bytes]) -> Iterator[bytes]:
    """Runs of whole lines as UTF-8. The first run that is not UTF-8 settles the file's code page.

    A line of UTF-8 stays even then, since ``convert`` adds such lines to a file in any code page.
    """
    code_page, mostly_utf8 = None, True
    for run in runs:
        if run.isascii() or (code_page is None and _is_utf8(run)):
            yield run
            continue
        if code_page is None:
            code_page, mostly_utf8 = _judged(run)
        lines = run.split(b"\n")
        recoded = {line: _recoded(line, code_page, mostly_utf8) for line in set(lines)}
        yield b"\n".join(map(recoded.__getitem__, lines))


def _judged(text: bytes) -> tuple[str, bool]:
    """The code page of the words that are not UTF-8, and whether most words are UTF-8."""
    import chardet

    # Among a table's digits and commas, or said again on every line, a few names tell it nothing.
    words = dict.fromkeys(_WORD_BEYOND_ASCII.findall(text))
    others = [word for word in words if not _is_utf8(word)]
    guesses = chardet.detect_all(
        b" ".join(others[:_WORDS_JUDGED]),
        ignore_threshold=True,
        include_encodings=_CODE_PAGES,
        compat_names=False,
    )
    ranked = ((str(guess["encoding"]), guess["confidence"]) for guess in guesses)
    sure = (name for name, confidence in ranked if confidence >= _CODE_PAGES.get(name, math.inf))
    return next(sure, "cp1252"), 2 * len(others) <= len(words)


def _recoded(line: bytes, code_page: str, mostly_utf8: bool) -> bytes:
    text = line.decode(code_page, "replace")
    # One Chinese letter in six is by chance a two-byte letter of UTF-8, too.
    is_utf8 = _is_utf8(line) and (mostly_utf8 or len(line.decode()) != len(text))
    return line if is_utf8 else text.encode()


def _is_utf8(text: bytes) -> bool:
    try:
        text.decode()
    except UnicodeDecodeError:
        return False
    return True
