"""Options that several commands share, so that they are spelled and explained alike."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from .output import checked_report

_OUTPUT = "Output"
_ROWS = "Choosing rows"
_SCENARIO = "Scenario"
_CARDS = "Card facts"
KEEPING = "Keeping by lands"

Json = Annotated[
    bool, Option("--json", help="Print one JSON object and nothing else.", rich_help_panel=_OUTPUT)
]
Report = Annotated[
    Path | None,
    Option(
        metavar="FILE",
        help="Also write a .html or .md report, or the main table as .csv.",
        callback=checked_report,
        rich_help_panel=_OUTPUT,
    ),
]
Seed = Annotated[int, Option(help="Fixes anything random.", rich_help_panel=_OUTPUT)]

Files = Annotated[
    list[str] | None,
    Argument(
        metavar="FILE",
        help="Sheets, logs or folders; arena finds Arena's log.",
        show_default=False,
    ),
]
Dataset = Annotated[
    str | None, Option(metavar="NAME", help="A data set that ships with the package.")
]
Tally = Annotated[
    str | None,
    Option(
        metavar="N0,N1,...",
        help="In place of a file: the games with 0, 1, 2... repeats or, with --in-deck, lands.",
    ),
]
Where = Annotated[
    list[str] | None,
    Option(metavar="COLUMN=VALUE", help="Keep these rows. Repeatable.", rich_help_panel=_ROWS),
]
Column = Annotated[
    list[str] | None,
    Option(
        metavar="ROLE=HEADER",
        help="Say what a column holds, such as hits=Lands or count=Games. Repeatable.",
        rich_help_panel=_ROWS,
    ),
]
By = Annotated[
    list[str] | None,
    Option(metavar="COLUMN", help="Also judge each group. Repeatable.", rich_help_panel=_ROWS),
]
BeforeDeal = Annotated[
    bool,
    Option(
        "--before-deal",
        help="These columns were known before the deal, whatever their names.",
        rich_help_panel=_ROWS,
    ),
]
Lands = Annotated[
    Path | None,
    Option(
        metavar="FILE",
        help="The names of the lands, or of the cards that a guarantee is about: one a line, "
        "or 17lands' cards.csv.",
    ),
]

Models = Annotated[
    str | None,
    Option(
        metavar="A,B",
        help="Rule names, TOML files, FILE.py:FUNCTION or files of simulated games. The default "
        "is the four Gwent models.",
    ),
]
TimeLimit = Annotated[float, Option(help="The most seconds to spend on simulating functions.")]
RulesAndMistakes = Annotated[
    str | None, Option(metavar="NAME", help="Use this rule and its plausible mistakes as models.")
]
DeckSize = Annotated[
    int | None, Option(help="Cards before the opening hand is drawn.", rich_help_panel=_SCENARIO)
]
Hand = Annotated[int | None, Option(help="Cards in the opening hand.", rich_help_panel=_SCENARIO)]
InDeck = Annotated[
    int | None, Option(help="Marked cards, such as lands, in the deck.", rich_help_panel=_SCENARIO)
]
FirstHands = Annotated[bool, Option("--first-hands", help="Each hand is the first one dealt.")]
KeptOnly = Annotated[bool, Option("--kept-only", help="Rejected hands were not logged.")]
ErrorRate = Annotated[float, Option(help="The share of rows that may be typos, such as 0.01.")]
Returned = Annotated[int | None, Option(help="Cards sent back.", rich_help_panel=_SCENARIO)]
Top = Annotated[
    int | None, Option(help="Cards looked at after the mulligan.", rich_help_panel=_SCENARIO)
]
Copies = Annotated[
    str | None,
    Option(
        metavar="2,1,0",
        help="Each returned card's further copies in the library, in the order of return.",
        rich_help_panel=_SCENARIO,
    ),
]
Watch = Annotated[
    str | None,
    Option(
        metavar="returned|bottomed",
        help="Under a redraw rule: count the rejected cards that come back in the next hand, or "
        "the bottomed cards that come back in the draws.",
        rich_help_panel=_SCENARIO,
    ),
]

Rules = Annotated[
    str, Option(metavar="NAME", help="A rule such as london or force-of-will, or a TOML file.")
]
Decklist = Annotated[str | None, Option(metavar="FILE", help="A decklist, or NAME=COUNT pairs.")]
MaxReturn = Annotated[
    int | None, Option(help="The most cards returned: as many as the rule allows unless given.")
]
KeepLands = Annotated[
    str | None,
    Option(
        metavar="2-5,2-4",
        help="The lands to keep, after bottoming, for each hand offered. The last range repeats.",
        rich_help_panel=KEEPING,
    ),
]
IdealLands = Annotated[int, Option(help="What bottoming aims at.", rich_help_panel=KEEPING)]

Cards = Annotated[
    str | None,
    Option(
        metavar="FILE",
        help="MTGJSON's or Scryfall's card data. It is indexed once and remembered.",
        rich_help_panel=_CARDS,
    ),
]
Overrides = Annotated[
    str | None,
    Option(
        metavar="FILE",
        help="A table that corrects how cards are read: name, then any of mana_cost, type, "
        "produces and tapped.",
        rich_help_panel=_CARDS,
    ),
]
