"""Made-up cards in the game's usual wordings, and in the shapes of real files."""

import json
from dataclasses import dataclass

from mulliganaudit.core.cards import CardList
from mulliganaudit.goldfish.cards import read_card_list
from mulliganaudit.readers.options import ReadLog


def face(name, type_line, text="", cost=""):
    return {"name": name, "mana_cost": cost, "type_line": type_line, "oracle_text": text}


def card(*faces, layout="normal", **more):
    """As Scryfall has it."""
    if len(faces) == 1:
        return {"object": "card", "layout": layout, **faces[0], **more}
    joined = {key: " // ".join(each[key] for each in faces) for key in ("name", "type_line")}
    return {"object": "card", "layout": layout, **joined, "card_faces": faces, **more}


def sides(whole):
    """As MTGJSON has it: a record for each face, with no key for what is empty."""
    faces = whole.get("card_faces", [whole])
    records = [
        {
            "name": whole["name"],
            "layout": whole["layout"],
            "faceName": len(faces) > 1 and each["name"],
            "side": len(faces) > 1 and side,
            "manaCost": each["mana_cost"],
            "type": each["type_line"],
            "types": each["type_line"].split(" — ")[0].split(),
            "text": each["oracle_text"],
            "colorIdentity": whole.get("color_identity"),
        }
        for side, each in zip("ab", faces, strict=False)
    ]
    return [{key: value for key, value in each.items() if value} for each in records]


def atomic(cards):
    return json.dumps({"meta": {}, "data": {each["name"]: sides(each) for each in cards}})


def all_printings(cards):
    records = [record for each in cards for record in sides(each)]
    token = records[0] | {"manaCost": "", "layout": "token"}
    sets = {
        code: {"name": code, "type": "core", "tokens": [token], "cards": records} for code in "AB"
    }
    return json.dumps({"data": sets, "meta": {}})


def json_lines(cards):
    return "".join(json.dumps(each) + "\n" for each in cards)


BEAR = card(face("Plain Bear", "Creature — Bear", cost="{1}{G}"))
GATE = card(face("Jötun's Gate", "Land", "This land enters tapped.\n{T}: Add {W} or {U}."))
PATH = card(
    face("High Path", "Land", "{T}: Add {W}."),
    face("Low Path", "Land", "{T}: Add {B}."),
    layout="modal_dfc",
)
REGROW = card(
    face("Regrow", "Sorcery", "Draw a card.", "{2}{G}"),
    face("Old Grove", "Land", "This land enters tapped.\n{T}: Add {G}."),
    layout="modal_dfc",
)
CARDS = [BEAR, GATE, PATH, REGROW]
DECK = "4 Plain Bear\n4 Jötun's Gate\n4 High Path\n4 Regrow // Old Grove\n24 Forest\n"


@dataclass
class Read:
    deck: CardList
    log: ReadLog

    def __getitem__(self, name):
        (found,) = [c for c in (*self.deck.copies, *self.deck.commanders) if c.name == name]
        return found

    @property
    def codes(self):
        return [caution.code for caution in self.log.cautions]

    @property
    def lands(self):
        return sum(copies for each, copies in self.deck.copies.items() if each.land)


def read(deck, **options):
    log = ReadLog()
    return Read(read_card_list(deck, log=log, **options), log)


def written(folder, content, name="cards.json"):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def among(folder, whole, others="20 Plains\n20 Island\n"):
    """How one card is read in a deck with these others."""
    cards = written(folder, json_lines([whole, *CARDS]))
    return read(f"1 {whole['name']}\n{others}", cards=cards)[whole["name"]]
