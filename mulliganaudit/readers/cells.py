"""One cell, typed by a person or held by a DataFrame, as a name, a label, a number or a switch."""

import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime, time
from decimal import Decimal
from functools import lru_cache

from ..errors import InputError, quoted
from ..limits import MAX_COUNT, MAX_DECK_SIZE

NUMBER_WORDS = {"none": 0, "no": 0} | {
    word: number
    for number, word in enumerate(
        ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
    )
}
# In text saved from a terminal, and round the numbers of console.log where colour is forced.
COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*[mK]")
_YES = (
    "true yes y t 1 1.0 x yep yeah yup ja j oui si s\u00ed s\u00ec sim tak wahr vrai verdadero "
    "vero verdadeiro \u0434\u0430 \u306f\u3044 \u662f \u2713 \u2714 \u2705 \u2611"
)
_NO = (
    "false no n f 0 0.0 nope nah nein non n\u00e3o nao nie nee nej falsch faux falso "
    "\u043d\u0435\u0442 \u3044\u3044\u3048 \u5426 \u2717 \u2718 \u274c \u2610"
)
_EMPTY = frozenset(["", "-", "--", "\u2013", "\u2014", "n/a", "#n/a"])
_SWITCHES = dict.fromkeys(_YES.split(), True) | dict.fromkeys(_NO.split(), False)
_SPANS: dict[str, Callable[..., tuple[int, int]]] = {
    spelling: span
    for spellings, span in (
        ("N N-N N\u2013N NtoN NorN", lambda *ends: (min(ends), max(ends))),
        ("N+ Normore Nandup >=N \u2265N", lambda n: (n, MAX_DECK_SIZE)),
        (">N morethanN overN", lambda n: (n + 1, MAX_DECK_SIZE)),
        ("Norfewer Norless <=N \u2264N", lambda n: (0, n)),
        ("<N fewerthanN lessthanN underN", lambda n: (0, max(n - 1, 0))),
    )
    for spelling in spellings.split()
}
_DECIMAL = r"(?:[0-9]{1,15}(?:\.[0-9]{0,20})?|\.[0-9]{1,20})(?:e-?[0-9]{1,2})?"
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\x1a"))
_FULL_WIDTH = {0xFF10 + digit: str(digit) for digit in range(10)}
_WHOLE = re.compile(r"([+-]?[0-9]{1,20})(?:[.,](?!000$)0+)?")
_SCIENTIFIC = re.compile(r"[0-9](?:\.[0-9]{1,20})?[eE]\+?[0-9]{1,2}")
_UNITS = re.compile(r" (repeat|card|land|hit)s?$|(?<=[0-9])[.,]0+$", re.IGNORECASE)
_GROUPED = re.compile(r"[1-9][0-9]{0,2}([., '\u2019])[0-9]{3}(?:\1[0-9]{3}){0,5}(?:(?!\1)[.,]0+)?")


def as_label(cell: object) -> str:
    """The same text for the same value, whether it came from CSV, XLSX, JSON or a DataFrame."""
    if isinstance(cell, str):
        if not cell.isascii():
            cell = unicodedata.normalize("NFC", cell.translate(_INVISIBLE))
        return " ".join(cell.split())
    if cell is None or (isinstance(cell, float) and cell != cell):
        return ""
    if isinstance(cell, bool):
        return str(cell).lower()
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, datetime) and cell.time() == time() and cell.tzinfo is None:
        return cell.date().isoformat()
    return cell.isoformat() if isinstance(cell, date) else str(cell)


def is_empty(cell: object) -> bool:
    return as_label(cell).casefold() in _EMPTY


def plain_name(name: object) -> str:
    """The same whatever its case, accents, spacing or punctuation."""
    text = as_label(name).casefold()
    letters = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFC", letters)) or text


def as_whole_label(cell: object) -> str:
    """For text that may have passed through pandas, which writes 1 as 1.0."""
    return re.sub(r"^(\d+)\.0+$", r"\1", as_label(cell))


def label_order(label: str) -> tuple[list[str | int], str]:
    """A key under which numbers count as numbers, so that week 2 comes before week 10."""
    parts = re.split(r"((?:^-)?[0-9]{1,18})", label)
    return [int(part) if at % 2 else part for at, part in enumerate(parts)], label


def column_name(heading: object) -> str:
    """``"Deck Size "`` and ``"deck-size"`` are both ``deck_size``."""
    text = unicodedata.normalize("NFKC", as_label(heading)).casefold()
    return re.sub(r"[\W_]+", "_", text).strip("_") or text


def as_whole_number(cell: object, *, decimal_comma: bool = False) -> int:
    """``decimal_comma``: the file may come from a country that writes one as 1,000."""
    text = _digits(cell)
    if whole := _WHOLE.fullmatch(text):
        number = int(whole[1])
    elif grouped := _GROUPED.fullmatch(text):
        mark = grouped[1]
        digits = re.split("[.,]", text.replace(mark, ""))[0]
        might_be_decimal = mark == "." or (mark == "," and decimal_comma)
        if might_be_decimal and len(text) == len(digits) + 1:
            raise InputError(
                f"{quoted(text)} is ambiguous: {mark!r} may mark thousands or decimals. "
                f"Write a whole number in digits alone, such as {digits}."
            )
        number = int(digits)
    elif _SCIENTIFIC.fullmatch(text) and (exact := Decimal(text)) == int(exact):
        if exact > MAX_DECK_SIZE and int(exact.as_tuple().exponent) > 0:
            raise InputError(f"{quoted(text)} may have lost digits. Write the number in full.")
        number = int(exact)
    else:
        raise InputError(f"{quoted(text)} is not a whole number. Write one in digits, such as 2.")
    if not 0 <= number <= MAX_COUNT:
        raise InputError(f"{quoted(text)} is not from 0 to {MAX_COUNT:,}. Correct it.")
    return number


def as_small_number(cell: object) -> int:
    """A number of cards, which may be a word, and in which 2.000 cannot mean thousands."""
    text = _UNITS.sub("", as_label(cell))
    return NUMBER_WORDS[text.lower()] if text.lower() in NUMBER_WORDS else as_whole_number(text)


def number_or_none(cell: object) -> int | None:
    """For telling cells with numbers from others, before a table's layout is known."""
    return _number_in(as_label(cell))


@lru_cache(maxsize=2**12)
def _number_in(text: str) -> int | None:
    for convert in (as_whole_number, as_small_number):
        with suppress(InputError):
            return convert(text)
    return None


def as_small_numbers(cell: object) -> tuple[int, ...]:
    """Such as ``2,1,0``, ``2|1|0`` or a list."""
    parts = cell if isinstance(cell, tuple | list) else re.split(r"[,;|/ ]+", _bare(cell))
    return tuple(map(as_small_number, parts))


def as_switch(cell: object) -> bool:
    if (switch := switch_or_none(cell)) is None:
        raise InputError(
            f"{quoted(as_label(cell))} is neither true nor false. Write one of the two."
        )
    return switch


def switch_or_none(cell: object) -> bool | None:
    return _SWITCHES.get(as_label(cell).casefold().strip(".!\ufe0f"))


def span_or_none(cell: object) -> tuple[int, int] | None:
    """The fewest and the most cards that ``3``, ``0-1``, ``5+ lands`` or ``<2`` stands for."""
    if (number := number_or_none(cell)) is not None:
        return number, number
    text = re.sub(r"(?<=.) ?-?(?:lands?\b(?: hands?)?|lander)", "", as_label(cell).casefold())
    numbers = [int(digits) for digits in re.findall("[0-9]{1,3}", text)]
    span = _SPANS.get(re.sub("[0-9]{1,3}", "N", text).replace(" ", ""))
    return span(*numbers) if span else None


def chance_or_none(cell: object) -> tuple[float, float] | None:
    """The least and the most that it can mean: a fraction is exact, and the rest were rounded."""
    text = re.sub(r"(?<=in )[0-9,.]+", _ungrouped, as_label(cell).casefold())
    text = text.replace(",", ".").replace(" ", "")
    if found := re.fullmatch(f"({_DECIMAL})(?:/|in)({_DECIMAL})", text):
        is_rounded = "." in found[2] or "in" in text
        low, high = _rounded_from(found[2]) if is_rounded else (float(found[2]),) * 2
        return (float(found[1]) / high, float(found[1]) / low) if low else None
    if found := re.fullmatch(f"(<?)({_DECIMAL})(%?)", text):
        low, high = (0, float(found[2])) if found[1] else _rounded_from(found[2])
        return (low / 100, high / 100) if found[3] else (low, high)
    return None


def _ungrouped(number: re.Match[str]) -> str:
    return re.sub(r",(?=[0-9]{3}\b)", "", number[0])


def _rounded_from(digits: str) -> tuple[float, float]:
    number = Decimal(digits)
    half = Decimal(5).scaleb(int(number.as_tuple().exponent) - 1)
    return float(max(number - half, Decimal(0))), float(number + half)


def _digits(cell: object) -> str:
    """Without a spreadsheet's mark for a number kept as text, and with full-width digits plain."""
    return as_label(cell).removeprefix("'").translate(_FULL_WIDTH)


def _bare(cell: object) -> str:
    return as_label(cell).strip("[](), ")
