"""The same generated games, in model-written layouts such as people use."""

import csv
import io
from collections import Counter

from tests.audit.clients import LANDS, decklist, lands_in, play

GAMES = list(play(40, seed=3))
FIRST = [lands_in(game.hands[0]) for game in GAMES]
TALLY = [Counter(FIRST)[lands] for lands in range(8)]
DECKLIST = "\n".join(decklist())


def letters(cards, between=""):
    return between.join("L" if card in LANDS else "S" for card in cards)


def by_game(header, row):
    return [header, *(row(n, g, lands_in(g.hands[0])) for n, g in enumerate(GAMES, 1))]


def draws(game):
    return [] if game.mulligans else game.draws


LAYOUTS = {
    "diary": by_game(
        ["Date", "Deck", "Lands in first 7", "Mulligan?", "Opponent's lands", "Turns"],
        lambda n, g, k: [f"5/{n % 28 + 1}/2026", "Elves", k, "yes" * g.mulligans, n % 5, n % 7],
    ),
    "opener": by_game(
        ["Match", "Play/Draw", "# Lands (Opener)", "Mulled to", "Games"],
        lambda n, g, k: [n, "PD"[n % 2], k, 7 - g.mulligans if g.mulligans else "", 2 + n % 2],
    ),
    "form": by_game(
        [
            "Timestamp",
            "How many lands are in your deck?",
            "How many lands were in your opening hand?",
            "Did you keep it?",
        ],
        lambda n, g, k: [f"2026/03/04 8:{n:02}", 24, k, "\u2717" if g.mulligans else "\u2713"],
    ),
    "program": by_game(
        ["", "nLandsOpen", "deck_lands", "decksize"], lambda n, g, k: [n - 1, f"{k}.0", 24, 60]
    ),
    "lands in deck and hand": by_game(["Lands", "Lands in hand"], lambda n, g, k: [24, k]),
    "hands numbered": by_game(["Hand", "Lands", "Spells"], lambda n, g, k: [n, k, 7 - k]),
    "first and kept": by_game(
        ["Lands in kept hand", "Lands before mulligan"], lambda n, g, k: [lands_in(g.kept), k]
    ),
    "a column a hand": by_game(
        ["Hand 1 lands", "Hand 2 lands", "Hand 3 lands"],
        lambda n, g, k: [*map(lands_in, g.hands), "", ""][:3],
    ),
    "draws counted": by_game(
        ["Lands", "Lands drawn", "Cards drawn"],
        lambda n, g, k: [k, lands_in(draws(g)), len(draws(g))],
    ),
    "letters": by_game(
        ["First hand", "Draws"], lambda n, g, k: [letters(g.hands[0]), letters(draws(g))]
    ),
    "letters apart": by_game(["Game", "Hand"], lambda n, g, k: [n, letters(g.hands[0], " ")]),
    "a letter a column": by_game(
        ["Game #", "1st card", "2nd card", "3rd card", *(f"{n}th card" for n in range(4, 8))],
        lambda n, g, k: [n, *letters(g.hands[0])],
    ),
    "a card a column": by_game([f"Card {n}" for n in range(1, 8)], lambda n, g, k: g.hands[0]),
    "a list of cards": by_game(
        ["Game", "Opening hand"], lambda n, g, k: [n, ", ".join(g.hands[0])]
    ),
    "cards with their copies": by_game(
        ["Cards"],
        lambda n, g, k: ["; ".join(f"{c}x {name}" for name, c in Counter(g.hands[0]).items())],
    ),
    "beside lands in play": by_game(
        ["Game number", "Lands in play", "Lands at start of game", "Cards in library"],
        lambda n, g, k: [n % 4 + 1, 3 + n % 4, k, 53],
    ),
    "beside creatures": by_game(
        ["Lands", "Creatures", "Spells"], lambda n, g, k: [k, min(2, 7 - k), max(5 - k, 0)]
    ),
    "a column a game": [
        ["Day", *(f"Game {n}" for n in range(1, 6))],
        *([n + 1, *FIRST[5 * n :][:5]] for n in range(8)),
    ],
    "tally by frequency": [["Lands", "How often"], *Counter(FIRST).most_common()],
    "wide tally over its expectation": [
        ["", *(f"{k} lands" for k in range(8))],
        ["Me", *TALLY],
        ["Should be", *[5] * 8],
    ],
    "bare lines of a diary": [[f"Game {n}: {k} lands"] for n, k in enumerate(FIRST, 1)],
    "long tally": [
        ["Lands in opener", "Times seen", "%"],
        *([k, n, f"{n / 0.4}%"] for k, n in enumerate(TALLY)),
    ],
    "tally in words": [
        ["Kind of hand", "Count"],
        *([f"{k or 'No'} lands", n] for k, n in enumerate(TALLY)),
        ["Total", 40],
    ],
    "tally with its expectation": [
        ["Lands", "Observed", "Expected"],
        *([k, n, 5.5] for k, n in enumerate(TALLY)),
    ],
    "wide tally": [["Deck", *(f"{k} lands" for k in range(8)), "Total"], ["Elves", *TALLY, 40]],
    "wide tally of bare numbers": [["Deck", *range(8)], ["Elves", *TALLY]],
    "sideways tally": [["Lands", *range(8)], ["Hands", *TALLY]],
    "sideways games": [["Game", *range(1, 41)], ["Lands", *FIRST], ["Won?", *"YN" * 20]],
    "bare numbers": [[k] for k in FIRST],
    "bare numbers along a line": [FIRST],
    "bare numbers of numbered games": list(enumerate(FIRST, 1)),
    "bare tally": list(enumerate(TALLY)),
    "bare letters": [[letters(game.hands[0])] for game in GAMES],
    "bare cards": [game.hands[0] for game in GAMES],
}
OF_CARDS = ("a card a column", "a list of cards", "cards with their copies", "bare cards")


def as_text(rows, separator=","):
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(rows)
    return text.getvalue()


def rows_in(path):
    text = path.read_bytes().decode("utf-8" if "cyrillic" not in path.name else "cp1251")
    return list(csv.reader(text.splitlines(), delimiter=";" if ";" in text[:20] else ","))


SAVED_AS = {
    "commas": lambda rows: as_text(rows),
    "semicolons, in UTF-16": lambda rows: as_text(rows, ";").encode("utf-16"),
    "tabs, in capitals": lambda rows: as_text(rows, "\t").upper(),
    "small letters, marked": lambda rows: as_text(rows).lower().encode("utf-8-sig"),
    "under a title": lambda rows: as_text(
        [["My games, 2026", *[""] * (len(rows[0]) - 1)], [], *rows]
    ),
    "under a title about lands": lambda rows: "Lands in my opening hands\n" + as_text(rows, ";"),
}
