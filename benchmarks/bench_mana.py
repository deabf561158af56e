"""``goldfish mana`` on a 99-card list of four colours, against the fixed-policy Commander proof.

Each is a whole command in a fresh process. The proof has an empty polynomial cache and its
compiled code. The list is made up. Its fetch lands find both tapped and untapped lands, which is
the slow case, and nearly every spell has a cost of its own.
"""

import json
import os
import tempfile
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from unittest.mock import patch

from mulliganaudit.goldfish.cache import FOLDER_VARIABLE

from .measure import Figure, Usage, run_python

BASICS = {"W": "Plains", "U": "Island", "B": "Swamp", "G": "Forest"}
COSTS = """
    1 2 2 2 3 3 4 W U B G G 1W 1U 1B 1G 1G WW UU BB WU UB BG GW 2W 2U 2B 2G 1WW 1UU 1BB 1GG 1WB 1GU
    WUB BGU 3W 3G 2WW 2UU 2BB 2GG 2WU 2BG 1WBG 2(W/U)(W/U) 4U 3WW 3GG 3UB 3GW 2WBG 2GGG 4BB 4WB
    4(G/U)(G/U) 2WWUU 5GG 4WBG 3GWUB 6UU
"""
_MANA = """
import json, pathlib, sys
from mulliganaudit import goldfish
found = goldfish.mana(sys.argv[1], optimize=sys.argv[2] == "True")
print(found)
pathlib.Path(sys.argv[3]).write_text(json.dumps(found.to_dict()))
"""
_PROVE = "from mulliganaudit import goldfish; print(goldfish.optimize('commander'))"


def four_colours() -> str:
    rows = [f"3,{name},,Basic Land,{colour},no" for colour, name in BASICS.items()]
    for pair in map("".join, combinations(BASICS, 2)):
        types = " ".join(BASICS[colour] for colour in pair)
        rows.append(f"1,Dual {pair},,Land - {types},{pair},no")
        rows.append(f"1,Fetch {pair},,Land,fetch {types},no")
        rows.append(f"1,Temple {pair},,Land,{pair},yes")
    for three in map("".join, combinations(BASICS, 3)):
        types = " ".join(BASICS[colour] for colour in three)
        rows.append(f"1,Triple {three},,Land - {types},{three},yes")
    rows += ["1,Tower,,Land,WUBG,no", "1,Wilds,,Land,fetch basic,yes", "2,Ruins,,Land,C,no"]
    rows += [f"1,Spell {at},{cost},Sorcery,," for at, cost in enumerate(COSTS.split(), 1)]
    head = "section,count,name,mana_cost,type,produces,tapped"
    commander = "commander,1,Leader,GWUB,Legendary Creature,,"
    return "\n".join([head, commander, *(f"deck,{row}" for row in rows)])


def figures() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as scratch, patch.dict(os.environ):
        for cache in ("to compile", "to time"):
            os.environ[FOLDER_VARIABLE] = str(Path(scratch, cache))
            proof = run_python("-c", _PROVE).wall
        yield Figure("Mana: the fixed-policy Commander proof", f"{proof:.1f} s")

        deck, output = Path(scratch, "deck.csv"), Path(scratch, "found.json")
        deck.write_text(four_colours())
        usage = run_python("-c", _MANA, deck, False, output)
        found = json.loads(output.read_text())
        yield Figure(
            f"Mana: {found['deck_size']} cards of four colours",
            f"{found['method']}, {_against(proof, usage)}",
            "exact, at most 1 x",
            found["method"] == "exact" and usage.wall <= proof,
        )
        usage = run_python("-c", _MANA, deck, True, output)
        best = json.loads(output.read_text())["optimized"]
        yield Figure(
            f"Mana: the best of its {best['splits']:,} splits of basic lands",
            f"{'proven' if best['certified'] else 'not proven'}, {_against(proof, usage)}",
        )


def _against(proof: float, usage: Usage) -> str:
    return f"{usage.wall:.1f} s = {usage.wall / proof:.2f} x the proof, {usage.megabytes:,.0f} MB"
