"""Each kind of land, source and cost is read as a player would, or the difference is said."""

import pytest

from mulliganaudit.errors import InputError
from tests.cards.made_up import PATH, REGROW, among, card, face, json_lines, read, written

DUAL = "{T}: Add {W} or {U}."
TAPPED = "This land enters tapped"
PLAIN = "{T}: Add {C}.\n"
ANY = "{T}: Add one mana of any color"
SEARCH = "Search your library for {}, put it onto the battlefield{}, then shuffle."
BASIC = SEARCH.format("a basic land card", " tapped")
CRACK = "{T}, Sacrifice this land: "

# kind: the text, its reading, and a word of what is left out
LANDS = {
    "shock": (
        f"As this land enters, you may pay 2 life. If you don't, it enters tapped.\n{DUAL}",
        "W/U",
        "",
    ),
    "check": (f"{TAPPED} unless you control a Plains or an Island.\n{DUAL}", "W/U", "right land"),
    "check, in vain": (f"{TAPPED} unless you control a Swamp.\n{DUAL}", "W/U, tapped", "condition"),
    "fast": (f"{TAPPED} unless you control two or fewer other lands.\n{DUAL}", "W/U", "fourth"),
    "slow": (f"{TAPPED} unless you control two or more other lands.\n{DUAL}", "W/U", "second"),
    "battle": (
        f"{TAPPED} unless you control two or more basic lands.\n{DUAL}",
        "W/U, tapped",
        "condition",
    ),
    "reveal": (
        f"As this land enters, you may reveal a Plains card from your hand. If you don't, "
        f"this land enters tapped.\n{DUAL}",
        "W/U",
        "right land",
    ),
    "crowd": (
        f"{TAPPED} unless you have two or more opponents.\n{DUAL}",
        "W/U, tapped",
        "two opponents",
    ),
    "pain": (f"{PLAIN}{DUAL} This land deals 1 damage to you.", "W/U/C", ""),
    "filter": (PLAIN + "{W/U}, {T}: Add {W}{W}, {W}{U}, or {U}{U}.", "W/U/C", "filter"),
    "bounce": (
        TAPPED + ".\nWhen this land enters, return a land you control to its owner's hand.\n"
        "{T}: Add {W}{U}.",
        "W/U, tapped",
        "returns a land",
    ),
    "tri": (TAPPED + ".\n{T}: Add {W}, {U}, or {B}.", "W/U/B, tapped", ""),
    "old wording": (
        "Made Up enters the battlefield tapped.\n{T}: Add {R} to your mana pool.",
        "R, tapped",
        "",
    ),
    "verge": (
        "{T}: Add {W}.\n{T}: Add {B}. Activate only if you control a Plains or a Swamp.",
        "W/B",
        "right land",
    ),
    "verge, in vain": (
        PLAIN + "{T}: Add {B}. Activate only if you control a Swamp.",
        "colourless",
        "deck lacks",
    ),
    "chosen": (
        TAPPED + ". As it enters, choose a color.\n{T}: Add one mana of the chosen color.",
        "W/U/B/R/G, tapped",
        "chosen once",
    ),
    "orchard": (
        ANY + " that a land an opponent controls could produce.",
        "colourless",
        "not counted",
    ),
    "palace": (
        PLAIN + "{1}, " + ANY + " in your commander's color identity.",
        "colourless",
        "extra cost",
    ),
    "cavern": (
        f"{PLAIN}{ANY}. Spend this mana only to cast a creature spell.",
        "colourless",
        "some spells",
    ),
    "trigger": (
        f"{PLAIN}When this land enters, add one mana of any color.",
        "colourless",
        "not counted",
    ),
    "copy": (
        "You may have this land enter tapped as a copy of any land on the battlefield.",
        "colourless, tapped",
        "copies",
    ),
    "granting": (PLAIN + f'Lands you control have "{ANY}."', "colourless", "other lands"),
    "no mana": ("{T}: Untap target creature.", "no mana", ""),
    "fetch": (
        "{T}, Pay 1 life, Sacrifice this land: " + SEARCH.format("an Island or Swamp card", ""),
        "fetches Island or Swamp",
        "",
    ),
    "wilds": (CRACK + BASIC, "fetches basic land, tapped", ""),
    "passage": (
        f"{CRACK}{BASIC} Then if you control four or more lands, untap that land.",
        "fetches basic land, tapped",
        "condition",
    ),
    "paid search": (PLAIN + "{1}, " + CRACK + BASIC, "colourless", "search"),
}
SPELLS = {
    "ring": ("Artifact", "{T}: Add {C}{C}.", "2 mana, at once", ""),
    "signet": ("Artifact", "{1}, {T}: Add {W}{U}.", "1 mana, at once", ""),
    "diamond": (
        "Artifact",
        "This artifact enters tapped.\n{T}: Add {W}.",
        "1 mana, from the next turn",
        "",
    ),
    "removal": (
        "Artifact",
        "When this artifact enters, exile target creature.\n{T}: Add {W}.",
        "1 mana, at once",
        "",
    ),
    "elf": ("Creature", "{T}: Add {G}.", "1 mana, from the next turn", ""),
    "hasty elf": ("Creature", "Haste\n{T}: Add {G}.", "1 mana, at once", ""),
    "ability word": ("Creature", "Green Thumb — {T}: Add {G}.", "1 mana, from the next turn", ""),
    "growing elf": (
        "Creature",
        "{T}: Add {G}. If you control a Bear, add {G}{G} instead.",
        "1 mana, from the next turn",
        "instead",
    ),
    "growth": ("Sorcery", BASIC, "1 mana, from the next turn", ""),
    "cultivate": (
        "Sorcery",
        "Search your library for up to two basic land cards, put one onto the battlefield tapped "
        "and the other into your hand.",
        "1 mana, from the next turn",
        "further land",
    ),
    "prism": ("Artifact", "{1}, " + ANY + ".", "", "not a mana source"),
    "vault": (
        "Artifact",
        "This artifact doesn't untap during your untap step.\n{T}: Add {C}{C}.",
        "",
        "untap",
    ),
    "ritual": ("Instant", "Add {B}{B}{B}.", "", "only once"),
    "treasure": ("Instant", f'Create a Treasure token. (It has "{ANY}.")', "", "tokens"),
    "another's land": (
        "Instant",
        "Exile target creature. Its controller may search their library for a basic land card.",
        "",
        "",
    ),
    "delve": ("Sorcery", "Delve\nDraw three cards.", "", "printed cost"),
    "more to pay": (
        "Instant",
        "As an additional cost to cast this spell, discard a card or pay {5}.",
        "",
        "additional cost",
    ),
}


def assert_says(found, word):
    assert word in " ".join(found.unmodelled) if word else not found.unmodelled


@pytest.mark.parametrize(("text", "reading", "left_out"), LANDS.values(), ids=LANDS)
def test_lands(tmp_path, text, reading, left_out):
    found = among(tmp_path, card(face("Made Up", "Land", text)))
    assert (found.reading, found.cost) == (reading, None)
    assert_says(found, left_out)


@pytest.mark.parametrize(("kind", "text", "reading", "left_out"), SPELLS.values(), ids=SPELLS)
def test_sources(tmp_path, kind, text, reading, left_out):
    found = among(tmp_path, card(face("Made Up", kind, text, "{2}")))
    assert (found.reading, found.land) == (reading, None)
    assert_says(found, left_out)


@pytest.mark.parametrize(
    ("cost", "generic", "symbols", "left_out"),
    [
        ("{0}", 0, [], ""),
        ("{10}{C}", 10, ["C"], ""),
        ("{1}{W/U}{G}", 1, ["WU", "G"], ""),
        ("{X}{X}{R}", 2, ["R"], "X is taken"),
        ("{2/W}{2/W}", 0, ["W", "W"], "its colour"),
        ("{1}{B/P}{G/U/P}", 1, [], "life"),
        ("{S}{U}", 1, ["U"], "snow"),
    ],
)
def test_costs(tmp_path, cost, generic, symbols, left_out):
    found = among(tmp_path, card(face("Made Up", "Instant", cost=cost)))
    assert (found.cost.generic, found.cost.symbols) == (generic, tuple(map(frozenset, symbols)))
    assert_says(found, left_out)


def test_a_symbol_that_is_not_known_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"'Made Up'.*\{HW\}.*--overrides"):
        among(tmp_path, card(face("Made Up", "Instant", cost="{HW}")))


@pytest.mark.parametrize(
    ("layout", "back", "cost", "left_out"),
    [
        ("split", face("B", "Instant", cost="{U}"), "{U}", "cheaper half"),
        ("split", face("B", "Sorcery", "Aftermath\nDraw a card.", "{U}"), "{2}{R}", "main face"),
        ("adventure", face("B", "Instant — Adventure", cost="{R}"), "{2}{R}", "main face"),
        ("modal_dfc", face("B", "Artifact", cost="{R}"), "{2}{R}", "main face"),
        ("transform", face("B", "Land", "{T}: Add {R}."), "{2}{R}", ""),
    ],
)
def test_spells_with_two_faces(tmp_path, layout, back, cost, left_out):
    found = among(tmp_path, card(face("A", "Sorcery", cost="{2}{R}"), back, layout=layout))
    assert (found.cost.printed, found.land) == (cost, None)
    assert_says(found, left_out)


def test_lands_on_a_back(tmp_path):
    assert among(tmp_path, PATH).reading == "W/B"
    assert among(tmp_path, REGROW).reading == "spell or land: G, tapped"


def test_basic_lands_need_no_file():
    found = read("1 Snow-Covered Island\n1 Wastes\n1 Snow-Covered Wastes\n1 forest\n").deck.copies
    assert [each.reading for each in found] == ["U", "colourless", "colourless", "G"]
    assert all(each.land.is_basic for each in found)


def test_a_fetch_land_finds_a_land_by_its_type(tmp_path):
    dual = among(tmp_path, card(face("Dual", "Land — Plains Island", f"({DUAL})"))).land
    fetch, wilds = (
        among(tmp_path, card(face("Made Up", "Land", LANDS[kind][0]))).land.fetch
        for kind in ("fetch", "wilds")
    )
    assert (dual.makes, fetch.finds(dual), wilds.finds(dual)) == ({"W", "U"}, True, False)


@pytest.fixture
def commander_cards(tmp_path):
    cards = [
        card(face("Chief", "Legendary Creature", cost="{G}"), color_identity=["G", "U"]),
        card(face("Tower", "Land", ANY + " in your commander's color identity.")),
        card(face("Crowd", "Land", LANDS["crowd"][0])),
    ]
    return written(tmp_path, json_lines(cards))


@pytest.mark.parametrize("deck", ["Commander\n1 Chief\n\nDeck\n{}", "{}\n1 Chief\n"])
def test_lands_that_ask_about_the_commander(commander_cards, deck):
    found = read(deck.format("1 Tower\n1 Crowd\n97 Plains\n"), cards=commander_cards)
    assert [each.name for each in found.deck.commanders] == ["Chief"]
    assert (found["Tower"].reading, found["Crowd"].reading, found.codes) == ("U/G", "W/U", [])


def test_a_missing_commander_is_said(commander_cards):
    found = read("1 Tower\n1 Crowd\n1 Chief\n96 Plains\n", cards=commander_cards)
    assert (found["Crowd"].reading, found.codes) == ("W/U", ["no-commander"])


@pytest.mark.parametrize(
    ("kind", "code"),
    [
        ("cavern", "mana-not-counted"),
        ("fast", "lands-at-their-best"),
        ("fetch", "nothing-to-fetch"),
    ],
)
def test_many_doubtful_lands_raise_a_caution_that_an_override_settles(tmp_path, kind, code):
    cards = written(tmp_path, json_lines([card(face("Made Up", "Land", LANDS[kind][0]))]))
    overrides = written(tmp_path, "name,produces,tapped\nMade Up,WU,no\n", "mine.csv")
    assert read("4 Made Up\n20 Plains\n", cards=cards).codes == [code]
    settled = read("4 Made Up\n20 Plains\n", cards=cards, overrides=overrides)
    assert (settled.codes, settled["Made Up"].unmodelled) == ([], ())
