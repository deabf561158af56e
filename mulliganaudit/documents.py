"""What JSON and TOML can express, but the code that reads their values cannot handle."""

from typing import TypeVar

import orjson

from .errors import InputError

_Document = TypeVar("_Document")


def within_reason(name: object, document: _Document) -> _Document:
    """Python can neither print nor compare a value far past the limits that orjson writes to."""
    try:
        orjson.dumps(document)
    except orjson.JSONEncodeError as error:
        raise InputError(
            f"{name} holds a number beyond 64 bits, or values nested over 250 deep. Correct it."
        ) from error
    return document
