"""Generated lists in other games' and programs' formats, and the questions about their size."""

import json
from math import comb

import pytest

import mulliganaudit as ma
from mulliganaudit.errors import NeedsAnswer
from mulliganaudit.readers.decklist import read_deck
from tests.observations.reading import saved

SIXTY = "4 Ox\n32 Rat\n24 Swamp\n"
SINGLES = "".join(f"1 Card {a}{b}\n" for a in "abcdefg" for b in "abcdefghi") + "37 Forest\n"
FORMATS = {
    "forge": "[metadata]\nName=Rats 2\nDeck Type=x\n[Avatar]\n1 Sage|VAN\n[Main]\n3 Ox|M10|1\n"
    "1 Ox+|M11\n56 Rat|M10|[12]\n[Sideboard]\n2 Elk|M10\n[Planes]\n10 Moor|HOP\n[Dungeon]\n",
    "xmage": "NAME:Rats\nAUTHOR:me\n3 [M10:2*] Ox\n1 [M11:7a] Ox\n56 [M10:9] Rat\n"
    "SB: 1 [M10:3] Elk\nLAYOUT MAIN:(1,1)(NONE,false,50)|([M10:9])\n",
    "preconstructed": "// NAME: Rats\n// DATE: 2010-06-18\nCOMMANDER: 1 Elk [C20:1] [foil]\n"
    "4 Ox [C20:5]\n56 Rat\n\nDisplay Commander\n1 Elk\n\nPlanar Deck\n10 Moor\n",
    "eternal": "FORMAT:Throne\n4 Ox (Set1 #8)\n56 Rat (Set1004 #12)\n"
    "--------------MARKET---------------\n5 Elk (Set0 #3)\n",
    "hearthstone": "### Rats\n# Class: Mage\n# 4x (1) Ox\n#   1x (2) Elk\n# 56x (10) Rat\nAAE=\n",
    "cockatrice": '<cockatrice_deck version="1"><zone name="side"><card number="2" name="Elk"/>'
    '</zone><zone name="main"><card number="4" name="Ox"/><card number="56" name="Rat"/></zone>'
    "</cockatrice_deck>\n",
    "swudb": json.dumps(
        {
            "leader": {"id": "Elk", "count": 1},
            "deck": [{"id": "Ox", "count": 4}, {"id": "Rat", "count": 56}],
            "sideboard": [{"id": "Ox", "count": 2}],
        },
        indent=1,
    ),
    "riftbound": "Legend:\n1 Elk\nChampion:\n1 Ox\nMainDeck:\n4 Ox\n56 Rat\nRune Pool:\n12 Fury\n",
    "types": "Count,Name,Type\n4,Ox,Creature\n56,Rat,Creature\n9,Plot,Ongoing Scheme\n",
}


@pytest.mark.parametrize("way", FORMATS)
def test_each_format_gives_the_cards_that_are_dealt(way):
    assert read_deck(FORMATS[way]).counts == {"Ox": 4, "Rat": 56}


@pytest.mark.parametrize(
    ("file", "rules", "size"),
    [
        ("one-piece-sim.txt", "one-piece", 50),
        ("riftbound.txt", "riftbound", 39),
        ("unknown-side-section.txt", "london", 60),
        ("commander-prefix.txt", "london", 59),
        ("xmage-set-first.dck", "london", 60),
        ("hearthstone-clipboard.txt", "hearthstone", 30),
        ("deck.cod", "london", 60),
        ("swu-deck.json", "star-wars-unlimited", 50),
    ],
)
def test_known_exports(cases, file, rules, size):
    chance = ma.odds(rules=rules, deck=cases / "exports" / file, want=1, seen=1).probability
    assert chance == pytest.approx(1 / size)


@pytest.mark.parametrize("heading", ["Oddities", "Oddities:", "[Oddities]", "// Oddities", ""])
def test_cards_under_an_unknown_heading_are_a_question(heading):
    deck = f"{SIXTY}\n{heading}\n20 Plot\n"
    with pytest.raises(NeedsAnswer) as asked:
        ma.odds(deck=deck, want="Ox")
    assert [each.parameter for each in asked.value.questions] == ["deck_size"]
    for size in (60, 80):
        chance = ma.odds(deck=deck, want="Ox", deck_size=size).probability
        assert chance == pytest.approx(1 - comb(size - 4, 7) / comb(size, 7))
    with pytest.raises(ma.InputError, match="deck size given is 70"):
        ma.odds(deck=deck, want="Ox", deck_size=70)


@pytest.mark.parametrize(
    ("deck", "size"),
    [
        (f"{SIXTY}Oddities\n20 Plot\n", 80),
        (f"{SIXTY}\nOddities\n1 Plot\n", 61),
        (f"{SIXTY}\nOddities\n10 Plot\n", 70),
        (f"Oddities\n20 Plot\n\nDeck\n{SIXTY}", 80),
    ],
)
def test_an_unknown_heading_is_a_question_wherever_it_stands(deck, size):
    with pytest.raises(NeedsAnswer):
        read_deck(deck)
    assert "Plot" not in read_deck(deck, deck_size=60).counts
    assert len(read_deck(deck, deck_size=size)) == size


def test_the_size_answers_wherever_a_list_is_read(tmp_path):
    deck, games = f"{SIXTY}\nOddities\n20 Plot\n", tmp_path / "games.jsonl"
    ma.simulate(rules="london", deck=deck, deck_size=60, games=3, output=games, seed=1)
    assert len(ma.read(games)[0].deck) == 60
    hands = saved(tmp_path, "hits\n3\n2\n4\n", "hands.csv")
    with pytest.raises(NeedsAnswer, match="--deck-size"):
        ma.audit(hands, deck=deck, in_deck=24)
    assert ma.audit(hands, deck=deck, in_deck=24, deck_size=60).games == 3
    table = (
        "Count,Name,Mana Cost,Type,Section\n36,Ox,{B},Creature,main\n24,Swamp,,Basic Land,main\n"
    )
    table += "20,Plot,{B},Creature,oddities\n"
    with pytest.raises(NeedsAnswer, match="--deck-size"):
        ma.goldfish.mana(table)
    assert ma.goldfish.mana(table, deck_size=60).deck_size == 60
    assert ma.goldfish.evaluate("curve-60", table, deck_size=60, turns=2).value > 0


@pytest.mark.parametrize("rules", ["commander", "london"])
def test_an_unmarked_commander_is_asked_for(rules):
    with pytest.raises(NeedsAnswer, match="commander"):
        ma.odds(rules=rules, deck=SINGLES, want="Forest")
    chance = ma.odds(rules=rules, deck=SINGLES, want="Forest", deck_size=99).probability
    assert chance == pytest.approx(1 - comb(62, 7) / comb(99, 7))


def test_a_size_that_the_game_forbids_is_a_question():
    with pytest.raises(NeedsAnswer, match="deals from 30"):
        ma.odds(rules="hearthstone", deck="2 Ox\n38 Rat\n", want="Ox")
    allowed = ma.odds(rules="hearthstone", deck="1 Ox\n39 Rat\n", want="Ox", deck_size=40, seen=4)
    assert allowed.probability == pytest.approx(0.1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("count,name\n4,Ox\n#DIV/0!,Island\n", "line 3"),
        ("count,name,set\n4,#REF!,M10\n", "line 2"),
        ("count\n4\n56\n", "no column gives the cards' names"),
    ],
)
def test_a_damaged_table_is_refused(text, message):
    with pytest.raises(ma.InputError, match=message):
        read_deck(text)


@pytest.mark.parametrize(
    ("asked", "chance"),
    [
        ({"rules": "commander", "land_count": 36, "want": "lands:4", "turn": 4}, 0.620946),
        ({"rules": "hearthstone", "want": 2, "turn": 3, "on_the_draw": True}, 0.418391),
        ({"rules": "riftbound", "want": 1}, 4 / 39),
    ],
)
def test_the_rules_give_the_deck_the_hand_and_the_first_draw(asked, chance):
    limit = {} if asked["rules"] == "commander" else {"max_return": 0}
    assert ma.odds(**asked, **limit).probability == pytest.approx(chance, abs=1e-6)


def test_only_magic_has_lands():
    assert "land" not in str(ma.odds(rules="yugioh", land_count=12, at_least=1))
    assert "land" not in str(ma.odds(rules="one-piece", land_count=12, keep_lands="1-3"))
