"""A mana cost, as the lands that it takes."""

import re

from ...core.cards import Colours, Cost
from ...errors import InputError, quoted

_SYMBOL = r"[0-9]{1,7}|[2WUBRGC](?:/[WUBRG])?(?:/P)?|[XYZS]"
_ONE = re.compile(
    rf"[{{(]({_SYMBOL})[}})]|([2WUBRGC](?:/[WUBRGP])+|[0-9]{{1,2}}(?![0-9])|[WUBRGCXS])"
)
_SIMPLIFIED = {
    "[XYZ]": "X is taken to be 1",
    ".*/P": "Phyrexian mana is paid with life",
    "2/.": "a symbol such as {2/W} is paid with its colour",
    "S": "snow mana is paid by any land",
}


def symbols_in(printed: str) -> list[str]:
    """Of ``{1}{W}{U/B}`` or ``1WU/B``."""
    text = "".join(printed.upper().split())
    if _ONE.sub("", text):
        raise InputError(f"{quoted(printed)} is not a mana cost such as {{1}}{{W}}{{U/B}} or 1WU.")
    return [braced or bare for braced, bare in _ONE.findall(text)]


def cost_of(printed: str) -> Cost | None:
    if not (symbols := symbols_in(printed)):
        return None
    paid = [symbol for symbol in symbols if not symbol.endswith("/P")]
    generic = sum(int(s) if s.isdecimal() else 1 for s in paid if not colours_in(s))
    coloured = tuple(filter(None, map(colours_in, paid)))
    return Cost("".join(f"{{{symbol}}}" for symbol in symbols), generic, coloured)


def simplifications(printed: str) -> list[str]:
    symbols = symbols_in(printed)
    return [
        words
        for pattern, words in _SIMPLIFIED.items()
        if any(re.fullmatch(pattern, symbol) for symbol in symbols)
    ]


def colours_in(symbols: str) -> Colours:
    return frozenset(re.findall("[WUBRGC]", symbols.upper()))
