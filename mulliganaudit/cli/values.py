"""Flags whose text stands for a list or a mapping."""

from ..errors import InputError, quoted


def whole_numbers(flag: str, text: str | None) -> list[int] | None:
    if text is None:
        return None
    try:
        return [int(part) for part in text.split(",")]
    except ValueError:
        raise InputError(
            f"{flag} takes whole numbers with commas between them, not {quoted(text)}."
        ) from None


def pairs(flag: str, texts: list[str] | None) -> dict[str, list[str]]:
    """``NAME=VALUE`` arguments; a name that is given again collects its values."""
    values: dict[str, list[str]] = {}
    for text in texts or ():
        name, equals, value = text.partition("=")
        if not equals or not name.strip():
            raise InputError(f"{flag} takes NAME=VALUE, not {quoted(text)}.")
        values.setdefault(name.strip(), []).append(value.strip())
    return values
