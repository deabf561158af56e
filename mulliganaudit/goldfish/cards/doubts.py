"""Phrases for what the model leaves out, where lands and spells share them or a caution counts."""

from .abilities import LAND_TYPE

NOT_COUNTED = "not counted: "  # the land is better than its reading
AT_BEST = "taken at its best: "  # the land is worse
CHOSEN_ONCE = AT_BEST + "its colour is chosen once, and not for each spell"

# By the pattern of rules text that calls for each.
OTHER_MANA = {
    r"instead add|add [^.]* instead": "the other mana that it sometimes gives instead",
}
ANY_CARD = {
    rf"(?:land|{LAND_TYPE})cycling": "its landcycling is not used",
    rf"each land is an? {LAND_TYPE}|lands you control (?:have \"\{{t\}}: add|are every basic)|"
    r"spend mana as though it were mana of any color\.": "the colours that it gives other lands",
}
