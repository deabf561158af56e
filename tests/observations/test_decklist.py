import pytest

from mulliganaudit import InputError
from mulliganaudit.core.marking import is_basic_land
from mulliganaudit.readers.decklist import read_deck
from mulliganaudit.readers.lands import read_lands
from mulliganaudit.readers.options import ReadLog
from tests.observations.reading import saved

CARDS = ("Fire // Ice",) * 4 + ("Jace, the Mind's Eye",) + ("Île",) * 55
MAIN = "4 Fire // Ice\n1 Jace, the Mind's Eye\n55 Île\n"
PASTED = {
    "plain": MAIN,
    "coloured": MAIN.replace("55 Île", "\x1b[1m55\x1b[0m \x1b[38;5;2mÎle\x1b[m"),
    "arena": "About\nName Izzet 2\n\nDeck\n4 Fire // Ice (MH2) 290\n"
    "1 Jace, the Mind's Eye (A25) 62a *F*\n55 Île (ANA) 3\n",
    "times": "4x Fire // Ice\nJace, the Mind's Eye x1\n55 X Île\n",
    "headings": "# My deck\nSpells (5)\n4 Fire // Ice\nJace, the Mind's Eye\n\n// mana\nLands\n"
    "55 Île",
    "two printings": MAIN.replace("55 Île", "50 Île [M21]\n5 île"),
    "blank line before lands": MAIN.replace("\n55", "\n\n55"),
    "bare names": "\n".join(CARDS),
    "csv": 'Count,Name\n4,Fire // Ice\n1,"Jace, the Mind\'s Eye"\n55,Île\n',
    "windows": MAIN.replace("\n", "\r\n").encode("cp1252"),
    "utf-16": MAIN.replace(" F", "\tF").encode("utf-16"),
}
WITH_OTHERS = {
    "arena": "Companion\n1 Lurrus\n\nDeck\n" + MAIN + "\nSideboard\n2 Duress\n",
    "commander first": "Commander\n1 Niv\n\n" + MAIN,
    "mtgo": MAIN + "\n2 Duress\n",
    "marked": MAIN + "SB: 2 Duress\n",
    "comment": MAIN + "// Sideboard (2)\n2 Duress\n",
    "dek": '<?xml version="1.0"?>\n<Deck>\n<Cards Quantity="4" Name="Fire // Ice" />\n'
    '<Cards Quantity="1" Sideboard="false" Name="Jace, the Mind&apos;s Eye" />\n'
    '<Cards Quantity="2" Sideboard="true" Name="Duress"/><Cards Quantity="55" Name="Île"/></Deck>',
}


@pytest.mark.parametrize("way", PASTED)
def test_the_same_deck_pasted_in_any_way(tmp_path, way):
    log = ReadLog()
    assert read_deck(saved(tmp_path, PASTED[way], "deck.txt"), log).cards == CARDS
    assert not any("Left out" in note for note in log.notes)


@pytest.mark.parametrize("way", WITH_OTHERS)
def test_what_is_not_shuffled_in_is_left_out_and_said(tmp_path, way):
    log = ReadLog()
    assert read_deck(saved(tmp_path, WITH_OTHERS[way], "deck.txt"), log).cards == CARDS
    assert "Left out" in log.notes[0]


def test_a_dek_file_is_read_as_xml():
    dek = """<Deck>
    <!-- <Cards Quantity="9" Name="Cut"/> -->
    <Cards Name='Minsc &amp; Boo'
           Quantity='2'/></Deck>"""
    assert read_deck(dek).cards == ("Minsc & Boo",) * 2


def test_a_deck_without_a_file():
    assert read_deck("Fire // Ice=4, Jace, the Mind's Eye = 1,Île=55").cards == CARDS
    assert read_deck({"b": 1, "a": 2}).cards == ("b", "a", "a")
    assert read_deck(range(3)).cards == ("0", "1", "2")


def test_names_that_look_like_something_else():
    assert read_deck("Land\nSpell\nLand\n").cards == ("Land", "Spell", "Land")
    assert read_deck("2\n0\n1\n").cards == ("2", "0", "1")
    assert read_deck("2 0 1\n").cards == read_deck("[2, 0,\n1]").cards == ("2", "0", "1")
    assert read_deck("2 of Hearts\n3 of Hearts\n").cards == ("2 of Hearts", "3 of Hearts")
    assert read_deck("a\nA\n").cards == ("a", "A")
    assert read_deck("1 Pain 101\n1 1996 World Champion\n").cards == (
        "Pain 101",
        "1996 World Champion",
    )


@pytest.mark.parametrize(
    ("deck", "message"),
    [
        ("4 Bolt\n99999999999 Island\n", "line 2.*1,000"),
        ("-4 Bolt\n", "line 1"),
        ("deck_size,in_deck,hand,hits\n60,24,7,3\n", "line 2.*row of a table"),
        ("Sideboard\n4 Bolt\n", "no card"),
        ("Land=24,Spell", "'Spell'"),
        ("Land=many", "'Land=many'"),
        ("no-such-deck.txt", "no file named"),
        ("<Deck>\n<Cards", "cut short"),
        ('<?xml version="1.0"?>\n<Deck>\n<Cards Name="Ox"/></Deck>', "line 3: a card lacks"),
        ('<Deck>\n<Cards Quantity="4" Name="Ox"\n</Deck>', "line 3: the XML is damaged"),
        (
            '<!DOCTYPE Deck [<!ENTITY a "Ox">]>\n<Deck><Cards Quantity="4" Name="&a;"/></Deck>',
            "line 2.*undefined entity",
        ),
    ],
)
def test_a_bad_deck_is_refused(deck, message):
    with pytest.raises(InputError, match=message):
        read_deck(deck)


def test_a_number_of_lands_is_sent_to_its_flag():
    with pytest.raises(InputError, match="For their number, give --in-deck"):
        read_lands("23")


def test_lands_from_names_a_decklist_or_a_table_of_cards(tmp_path):
    names = {"Island", "Boseiju, Who Endures"}
    assert read_lands(names) == names
    assert read_lands(saved(tmp_path, "# mine\n20 Island\n\nBoseiju, Who Endures\n")) == names
    cards = (
        "id,name,types\n1,Island,Basic Land - Island\n2,Landslide,Sorcery\n3,A,Sorcery // Land\n"
    )
    assert read_lands(saved(tmp_path, cards)) == {"1", "Island"}
    assert is_basic_land("Snow-Covered Forest")
    assert not is_basic_land("Forest Bear")
