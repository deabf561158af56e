"""A spell's rules text, as the mana that it gives on every turn once it is cast."""

import re

from ...core.cards import Source
from .facts import Face
from .rules_text import (
    ADDS_MANA,
    ANY_CARD,
    LAND_TYPE,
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

_NO_SOURCE = "not a mana source: "
# For a spell that is no source, the first that matches says why.
_NEAR_MISSES = {
    "~ doesn't untap during your untap step(?s:.*): add ": "it does not untap",
    "spend this mana only|this mana can't be spent": "its mana is for some spells only",
    r"(?m)^add |(?:sacrifice ~|exile [^:]* from your hand): add ": "it gives mana only once",
    ADDS_MANA: "its mana has a cost or a condition",
    r"create[^.]* (?:treasure|gold|powerstone|lander|eldrazi s\w+)": "its mana comes from tokens",
    r"additional lands?|(?:search your library|(?:each|target) player[^.]* search|put)[^.]* "
    rf"(?:land|{LAND_TYPE}) cards?": "it only helps to find or play lands",
}
_OTHER_COSTS = {
    r"(?m)(?:this spell|~) costs [^.]*(?:less|more)|rather than pay (?:this spell|~)'s|(?:^|, )"
    r"(?:affinity|convoke|delve|emerge|improvise|undaunted|miracle|madness|prototype|impending|"
    r"warp|evoke|spectacle|surge|suspend|foretell|plot|(?:mega)?morph|disguise|dash|blitz|"
    r"ninjutsu|sneak|mayhem|freerunning|prowl|web-slinging|mutate|overload|cleave|\w+ offering)\b|"
    r"cast ~ without paying|cast this spell without paying": "only its printed cost is used",
    r"(?m)^(?:spree|tiered)": "its modes cost more",
    r"additional cost to cast this spell, (?!you may)": "its additional cost is taken as paid",
}
_LEFT_OUT = ANY_CARD | {
    r"spells[^.]* you cast[^.]* cost [^.]*less": "it makes other spells cheaper",
}
_BY_A_LAND = re.compile(
    rf"(?m)^\{{t\}}: untap target (?:land|{LAND_TYPE})\.|^whenever enchanted (?:land|forest) is "
    r"tapped for mana, its controller adds an additional (?P<mana>(?:\{.\})+(?=\.)|one|two)"
)
_AT_A_PRICE = (
    r"would enter, |when ~ enters, (?:sacrifice |return \w+ lands? you control)|"
    r"~ doesn't untap during your untap|target opponent gains control of ~"
)


def read_spell(face: Face, row: CardRow) -> tuple[Source | None, list[str]]:
    """Its source, if it is one, and what is left out of it. What the row says leaves no doubt."""
    rules = rules_of(face)
    source, doubts = _source(face, rules)
    if row.produces:
        mana = row.produces.mana or int(row.produces.fetch is not None)
        waits = source.waits if source else face.is_a("creature") or "~ enters tapped" in rules
        source, doubts = Source(mana, waits) if mana else None, []
    if source and row.tapped is not None:
        source = Source(source.mana, row.tapped or _is_sick(face, rules))
    costs = phrases_for(rules, _OTHER_COSTS) if row.cost is None else []
    return source, doubts + costs + phrases_for(rules, _LEFT_OUT)


def _source(face: Face, rules: str) -> tuple[Source | None, list[str]]:
    if face.text is None and face.produces:
        return None, [_NO_SOURCE + "the file does not say how it makes its mana"]
    return (
        _tapping(face, rules)
        or _searching(rules)
        or _by_a_land(rules)
        or (None, [_NO_SOURCE + why for why in phrases_for(rules, _NEAR_MISSES)[:1]])
    )


def _is_sick(face: Face, rules: str) -> bool:
    return face.is_a("creature") and not re.search(r"(?m)(^|, )haste(,|$)", rules)


def _tapping(face: Face, rules: str) -> tuple[Source, list[str]] | None:
    """A rock or a mana creature."""
    abilities = mana_abilities(rules)
    steady = [ability for ability in abilities if _is_steady(ability, face)]
    if not steady or re.search(_AT_A_PRICE, rules):
        return None
    best = max(steady, key=lambda ability: ability.gain)
    has_more = any(each.gain > best.gain or each.varies for each in abilities if each != best)
    differences = {
        "the amount of its mana varies: taken as one": best.varies,
        "its mana depends on other lands: taken as always there": "could produce" in best.mana,
        "the further mana that it sometimes gives": has_more or adds_otherwise(rules),
    }
    doubts = [phrase for phrase, applies in differences.items() if applies]
    waits = _is_sick(face, rules) or "~ enters tapped" in rules
    return Source(best.gain, waits), doubts + phrases_for(rules, OTHER_MANA)


def _is_steady(ability: ManaAbility, face: Face) -> bool:
    # A creature that counts creatures counts itself, and X buys the first counter.
    is_sure = not ability.varies or face.is_a("creature") or "X" in face.cost
    is_limited = re.search(
        "activate only|this mana (only|can't)|among|exiled|doesn't untap",
        ability.mana + ability.rest,
    )
    return ability.taps and ability.gain > 0 and is_sure and not (ability.other_costs or is_limited)


def _searching(rules: str) -> tuple[Source, list[str]] | None:
    """Such as Rampant Growth, or a creature that does the same at no further cost."""
    search = land_search(rules)
    if search is None or not re.fullmatch(
        r"|sacrifice a land\. |when ~ enters(?: or attacks)?, |sacrifice ~: ", search.when
    ):
        return None
    lands = search.lands - ("sacrifice a land" in rules)
    if lands < 1 or re.search("additional cost[^.]*sacrifice (?!a land)", rules):
        return None
    has_more = re.search("into your hand|instead", search.rest + rules.partition(search.rest)[2])
    return Source(lands, search.tapped), ["any further land that it finds"] if has_more else []


def _by_a_land(rules: str) -> tuple[Source, list[str]] | None:
    """It untaps a land or enchants one."""
    if not (found := _BY_A_LAND.search(own_rules(rules))):
        return None
    mana = found["mana"] or "one"
    return Source(mana.count("{") or 1 + (mana == "two"), waits=True), []
