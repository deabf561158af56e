"""A whole card, from its faces."""

from dataclasses import replace

from ...core.cards import COLOURS, Card, Land, Source
from .costs import cost_of, simplifications
from .doubts import CHOSEN_ONCE
from .facts import BASIC_TYPES, Face, Facts
from .lands import Setting, read_land
from .rows import Row
from .sources import read_spell


def card_of(name: str, facts: Facts, row: Row, setting: Setting) -> Card:
    """row: what tables say of its mana, which wins over its text."""
    land, doubts = _land(facts.land_faces, row, setting)
    cost, source = None, None
    if facts.faces[0].is_a("land"):
        if any(face.cost.strip("{0}") for face in facts.faces):
            doubts.append("its spell is never cast")
    else:
        face = _cast_face(facts)
        if cost := cost_of(face.cost):
            # The row of a spell with a land on its back speaks of the land.
            source, left_out = read_spell(face, Row(name, row.cost) if land else row)
            doubts += [*simplifications(face.cost), *left_out, *_other_face(facts, row)]
        else:
            doubts.append("it has no mana cost, and is never cast")
    if facts.lacks_a_face:
        doubts.append("its other face, which the file lacks")
    return Card(
        name, cost, land, source, _reading(land, source, bool(cost)), tuple(dict.fromkeys(doubts))
    )


def _land(faces: list[Face], row: Row, setting: Setting) -> tuple[Land | None, list[str]]:
    if not faces:
        return None, []
    land, doubts = read_land(faces[0], row, setting)
    if faces[1:] and not row.produces:
        back, _ = read_land(faces[1], row, setting)
        return replace(land, makes=land.makes | back.makes), [*doubts, CHOSEN_ONCE]
    return land, doubts


def _other_face(facts: Facts, row: Row) -> list[str]:
    if facts.land_faces and facts.faces[0].text is None and not row.produces:
        return ["its back is taken to be playable, which it is not if the card transforms"]
    if sum(bool(face.cost) for face in facts.faces) < 2 or facts.layout == "reversible_card":
        return []
    return ["only its cheaper half is cast" if _is_split(facts) else "only its main face is cast"]


def _is_split(facts: Facts) -> bool:
    """Either half can be cast from the hand."""
    texts = (face.text or "" for face in facts.faces)
    return facts.layout == "split" and not any(text.startswith("Aftermath") for text in texts)


def _cast_face(facts: Facts) -> Face:
    halves = [(cost.mana, face) for face in facts.faces if (cost := cost_of(face.cost))]
    if halves and _is_split(facts):
        return min(halves, key=lambda half: half[0])[1]
    return facts.faces[0]


def _reading(land: Land | None, source: Source | None, is_spell: bool) -> str:
    """How its land and its source were understood, in words."""
    spell = (
        f"{source.mana} mana, {'from the next turn' if source.waits else 'at once'}"
        if source
        else ""
    )
    if land is None:
        return spell
    if source:
        return f"{spell}; or a land: {_land_words(land)}"
    return ("spell or land: " if is_spell else "") + _land_words(land)


def _land_words(land: Land) -> str:
    tapped = ", tapped" if land.tapped else ""
    if land.fetch:
        kinds = " or ".join(kind for kind in BASIC_TYPES if kind in land.fetch.types) or "land"
        return f"fetches {'basic ' if land.fetch.basic_only else ''}{kinds}{tapped}"
    colours = [colour for colour in COLOURS if colour in land.makes]
    if colours == ["C"]:
        return f"colourless{tapped}"
    return "/".join(colours) + tapped if colours else "no mana"
