"""``goldfish evaluate`` and ``goldfish optimize``."""

from typing import Annotated

from typer import Argument, Context, Option, Typer

from ..errors import InputError, quoted
from .options import Cards, DeckSize, Json, Overrides, Report, Seed
from .output import run
from .parsing import Command, Group
from .values import pairs

app = Typer(
    cls=Group,
    no_args_is_help=True,
    help="Value a deck against a passive opponent, or find the best.",
)

_RULES = "Rules of the format"
_CURVE = "Mana curve formats"

Format = Annotated[
    str,
    Argument(
        metavar="FORMAT",
        help="strong, weak, goblin-guide, bolts, lotus-petal, memnite, emissary, ball-lightning, "
        "splinter-twin, four-copy-limit, wolf-run, forty-life, commander, curve-40, curve-60, or "
        "a TOML file.",
        show_default=False,
    ),
]
Mulligan = Annotated[
    str | None,
    Option(
        metavar="optimal|fixed", help="How hands are kept and bottomed.", rich_help_panel=_RULES
    ),
]
Rules = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="The mulligan: paris, vancouver, london, a TOML file, or a fault such as "
        "london-no-shuffle.",
        rich_help_panel=_RULES,
    ),
]
OnTheDraw = Annotated[
    bool | None,
    Option(
        "--on-the-draw/--on-the-play",
        help="Whether turn 1 has a draw.",
        rich_help_panel=_RULES,
        show_default=False,
    ),
]
Life = Annotated[
    int | None, Option(help="The damage that wins, in a kill-turn format.", rich_help_panel=_RULES)
]
Commander = Annotated[
    int | None,
    Option(
        metavar="COST",
        help="The commander's mana cost, 1 to 8. Default: 4, or the list's.",
        rich_help_panel=_CURVE,
    ),
]
Partner = Annotated[
    int | None,
    Option(metavar="COST", help="A second commander's mana cost.", rich_help_panel=_CURVE),
]
Turns = Annotated[
    int | None, Option(help="The turns that count. Default: 7.", rich_help_panel=_CURVE)
]
RockCost = Annotated[
    int | None, Option(help="What a mana rock costs. Default: 2.", rich_help_panel=_CURVE)
]
SolRing = Annotated[
    bool | None,
    Option(
        "--sol-ring/--no-sol-ring",
        help="Whether every deck has a Sol Ring.",
        rich_help_panel=_CURVE,
        show_default=False,
    ),
]
SixDropWorth = Annotated[
    float | None,
    Option(help="What a six-drop scores each turn. Default: 6.2.", rich_help_panel=_CURVE),
]


@app.command(cls=Command)
def evaluate(
    context: Context,
    format: Format,
    deck: Annotated[
        str,
        Option(
            metavar="COUNTS|FILE",
            help="Counts in the format's order, NAME=COUNT pairs, or a decklist file. A curve "
            "format takes a list of real cards.",
            show_default=False,
        ),
    ],
    cards: Cards = None,
    overrides: Overrides = None,
    deck_size: DeckSize = None,
    simulate: Annotated[
        int | None, Option(metavar="N", help="Play N games instead of computing.")
    ] = None,
    shuffle: Annotated[
        str | None,
        Option(
            metavar="FAULT", help="Simulate a faulty shuffle, such as naive-swap, and its cost."
        ),
    ] = None,
    hand: Annotated[
        str | None,
        Option(metavar="CARDS", help="Do I keep this hand? Counts, NAME=COUNT pairs or names."),
    ] = None,
    mulligans: Annotated[int, Option(help="Mulligans taken before the --hand.")] = 0,
    mulligan: Mulligan = None,
    rules: Rules = None,
    on_the_draw: OnTheDraw = None,
    life: Life = None,
    commander: Commander = None,
    partner: Partner = None,
    turns: Turns = None,
    rock_cost: RockCost = None,
    sol_ring: SolRing = None,
    six_drop_worth: SixDropWorth = None,
    as_json: Json = False,
    seed: Seed = 0,
    report: Report = None,
) -> None:
    """The exact value of a deck, with how its games go and which hands to keep."""
    run(context, "goldfish.evaluate")


@app.command(cls=Command)
def optimize(
    context: Context,
    format: Format,
    limit: Annotated[
        list[str] | None,
        Option(
            metavar="CARD=RANGE",
            help="Bound a card's count: 4, 2..8, 10.. (at least) or ..4 (at most). Repeatable.",
        ),
    ] = None,
    method: Annotated[
        str,
        Option(
            metavar="auto|proof|search|article",
            help="auto proves the best deck if it can, and searches if not.",
        ),
    ] = "auto",
    runners_up: Annotated[int, Option(help="How many of the next best decks to give.")] = 4,
    mulligan: Mulligan = None,
    rules: Rules = None,
    on_the_draw: OnTheDraw = None,
    life: Life = None,
    commander: Commander = None,
    partner: Partner = None,
    turns: Turns = None,
    rock_cost: RockCost = None,
    sol_ring: SolRing = None,
    six_drop_worth: SixDropWorth = None,
    as_json: Json = False,
    seed: Seed = 0,
    report: Report = None,
) -> None:
    """The best deck, its runners-up and the cost of each swap. Ctrl-C gives the best so far."""
    limits = {}
    for card, (bounds, *others) in pairs("--limit", limit).items():
        if others:
            raise InputError(f"--limit names {quoted(card)} twice. Give one range, such as 2..8.")
        limits[card] = bounds
    run(context, "goldfish.optimize", limits=limits)
