"""A land's rules text, as one mana a turn of some colours, tapped or not."""

import re
from dataclasses import dataclass, replace

from ...core.cards import Colours, Land
from .facts import BASIC_TYPES, Face, colours_in
from .rules_text import (
    ANY_CARD,
    AT_BEST,
    CHOSEN_ONCE,
    COLOURLESS,
    LAND_TYPE,
    NOT_COUNTED,
    OTHER_MANA,
    ManaAbility,
    adds_otherwise,
    land_search,
    mana_abilities,
    own_rules,
    phrases_for,
    rules_of,
)
from .tables import CardRow

_BASIC = "basic land"
_ASKS_FOR_TYPE = rf"(?:you control|reveal) an? (?:{LAND_TYPE}|{_BASIC})"
_SOMETIMES_UNTAPPED = "untapped only on a condition: taken as tapped"
_SEVERAL = "it gives more than one mana: taken as one"
# Most spells are cast on turns when these are untapped.
_MOSTLY_UNTAPPED = {
    "two or fewer other lands|first, second, or third turn": "tapped from the fourth land on",
    "^if you control two or more other lands": "tapped from the third land on",
    "unless you control two or more other lands": "tapped as the first or second land",
}
_DRAWBACKS = {
    r"when ~ enters, (?:sacrifice it unless you )?return an? ": "it returns a land to the hand",
    r"enters?, sacrifice (?!it\. when|it unless you return)|cumulative upkeep": (
        "it has a price to keep"
    ),
    r"when(?:ever)? you play (?:another land|a card)|(?:at the beginning|untap step)[^.]*, "
    r"(?:sacrifice|return) ~|gains control of ~|(?m:^vanishing|^iii \u2014)": (
        "it may not stay in play"
    ),
    r"~ doesn't untap": "it does not always untap",
}


@dataclass(frozen=True)
class DeckContext:
    """What some lands ask about the deck and the game.

    colours: the commanders' colour identity. land_kinds: as ``kinds_of`` gives them.
    """

    colours: Colours
    is_multiplayer: bool
    land_kinds: frozenset[str]

    def can_meet(self, condition: str) -> bool:
        return any(kind in condition for kind in self.land_kinds)


def kinds_of(face: Face) -> set[str]:
    """The words by which another land's text may ask for this one."""
    kinds = {kind.lower() for kind in _types(face, rules_of(face))}
    return kinds | {_BASIC} if face.is_a("basic") else kinds


def read_land(face: Face, row: CardRow, context: DeckContext) -> tuple[Land, list[str]]:
    """The land, and what is left out of it. What the row says leaves no doubt."""
    rules = rules_of(face)
    tapped, entering = _enters_tapped(rules, context)
    # A land that is a creature cannot tap on its first turn.
    land = Land(frozenset(), tapped or face.is_a("creature"), face.land_types, face.is_a("basic"))
    if row.produces:
        land = replace(land, makes=row.produces.colours, fetch=row.produces.fetch)
        doubts = [_SEVERAL] if row.produces.mana > 1 else []
    else:
        makes, doubts = _colours(face, rules, context)
        land, unsearched = _searching(replace(land, makes=makes), rules)
        doubts += [unsearched, *phrases_for(rules, OTHER_MANA)]
    if search := land.fetch and land_search(rules):
        land = replace(land, tapped=land.tapped or search.tapped)
        entering = _SOMETIMES_UNTAPPED if "untap that land" in search.rest else entering
    if row.tapped is not None:
        land, entering = replace(land, tapped=row.tapped), ""
    doubts += [entering, *(AT_BEST + each for each in phrases_for(rules, _DRAWBACKS))]
    return land, [*filter(None, doubts), *phrases_for(rules, ANY_CARD)]


def _types(face: Face, rules: str) -> frozenset[str]:
    if "choose a basic land type" in rules and "~ is the chosen type" in rules:
        return frozenset(BASIC_TYPES)
    return face.land_types | {
        k for k in BASIC_TYPES if re.search(f"each land is an? {k.lower()}", rules)
    }


def _is_only_a_copy(rules: str) -> bool:
    return "enter tapped as a copy" in rules and not mana_abilities(rules)


def _colours(face: Face, rules: str, context: DeckContext) -> tuple[Colours, list[str]]:
    makes = frozenset(BASIC_TYPES[kind] for kind in _types(face, rules))
    if face.text is None:
        if listed := colours_in(face.produces) - makes:
            return makes | listed, [AT_BEST + "the file lists its colours without their conditions"]
        return (makes, []) if makes else (COLOURLESS, ["its colours are not known"])
    if _is_only_a_copy(rules):
        return COLOURLESS, [NOT_COUNTED + "the colours of the land that it copies"]
    doubts = [CHOSEN_ONCE] if "~ is the chosen type" in rules else []
    for ability in mana_abilities(rules):
        if obstacle := _obstacle(ability, context):
            doubts.append(NOT_COUNTED + obstacle)
        elif (colours := ability.colours(context.colours)) is None:
            makes |= COLOURLESS
            doubts.append(NOT_COUNTED + "colours that depend on other cards")
        else:
            makes |= colours
            doubts += _simplifications(ability)
    if adds_otherwise(rules):
        doubts.append(NOT_COUNTED + "mana that it does not simply tap for")
    return makes, doubts


def _obstacle(ability: ManaAbility, context: DeckContext) -> str:
    """Why its mana cannot be relied on for a spell on curve, if it cannot."""
    is_stocked = re.fullmatch(
        r"remove an? (?!storage)\w+ counter from ~|pay \{e\}", ability.other_costs
    )
    if not ability.taps or ability.gain < 1 or (ability.other_costs and not is_stocked):
        return "mana with an extra cost"
    if re.search("spend this mana only|this mana can't be spent", ability.rest):
        return "mana for some spells only"
    if not (condition := ability.rest.partition("activate only")[2]):
        return ""
    if not re.search(_ASKS_FOR_TYPE, condition):
        return "mana that needs a condition"
    return "" if context.can_meet(condition) else "mana that needs a land that the deck lacks"


def _simplifications(ability: ManaAbility) -> list[str]:
    """How a counted ability differs from one mana on every turn."""
    differences = {
        _SEVERAL: ability.gain > 1,
        AT_BEST + "it needs another land's mana to filter": ability.price,
        AT_BEST + "its mana depends on other cards, and may be none": ability.varies,
        AT_BEST + "its colours last only a few uses": ability.other_costs,
        AT_BEST + "a colour needs the right land in play": "activate only" in ability.rest,
        CHOSEN_ONCE: "chosen color" in ability.mana,
    }
    return [phrase for phrase, applies in differences.items() if applies]


def _enters_tapped(rules: str, context: DeckContext) -> tuple[bool, str]:
    found = re.search(r"(?m)^.*(?:~|\bit) enters tapped.*", own_rules(rules))
    if not found:
        return _is_only_a_copy(rules), ""
    line = found[0]
    if re.match(r"~ enters tapped(\.| with)", line):
        return True, ""
    if re.search(r"pay \w+ life", line):
        return False, ""
    if "two or more opponents" in line:
        if context.is_multiplayer:
            return False, "tapped with one opponent: taken as untapped"
        return True, "untapped with two opponents: taken as tapped"
    if when := phrases_for(line, _MOSTLY_UNTAPPED):
        return False, AT_BEST + when[0]
    if re.search(_ASKS_FOR_TYPE, line) and context.can_meet(line):
        return False, AT_BEST + "tapped without the right land"
    return True, _SOMETIMES_UNTAPPED if re.search(r"\b(?:unless|if)\b", line) else ""


def _searching(land: Land, rules: str) -> tuple[Land, str]:
    """A search that costs no mana makes it a fetch land, unless it has a colour of its own."""
    search = land_search(rules)
    if search is None:
        is_search = re.search(f"search your library for [^.]*(?:land|gate|{LAND_TYPE}) card", rules)
        return land, "its search is not used" if is_search else ""
    is_free = re.fullmatch(
        r"(\{t\}, )?(pay . life, )?sacrifice ~: |when ~ enters, sacrifice it\. when you do, ",
        search.when,
    )
    if not is_free or land.makes - COLOURLESS:
        return land, "its search is not used"
    fetching = replace(land, makes=frozenset(), fetch=search.fetch)
    return fetching, "it always fetches, and never taps for colourless" if land.makes else ""
