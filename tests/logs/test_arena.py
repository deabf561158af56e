import gzip
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mulliganaudit.readers.logs.played import SMOOTHED_ON_PURPOSE
from tests.damage import damaged, read_or_refused, retyped
from tests.logs.arena_logs import (
    DECK,
    GRAVEYARD,
    HAND,
    HEADER,
    LIBRARY,
    THEIR_LIBRARY,
    Log,
    annotation,
    evening,
)
from tests.logs.reading import batches_of, games_of, is_start_of, numbers


@pytest.fixture
def read(tmp_path):
    def recovered(log):
        path = tmp_path / "Player.log"
        path.write_bytes(log if isinstance(log, bytes) else log.text.encode())
        games, read_log = games_of(path)
        return list(map(numbers, games)), read_log

    return recovered


@pytest.mark.parametrize("seat", [1, 2])
def test_recovers_what_was_dealt(read, seat):
    log = Log(seat=seat)
    for mulligans in range(8):
        log.match().play(mulligans).sideboard(DECK[::-1]).play(7 - mulligans)
    games, read_log = read(log)
    assert games == log.games
    assert (read_log.skipped, read_log.warnings, read_log.notes) == (0, [], [])


def test_rules_labels_and_ids(tmp_path):
    log = Log().match(best_of=1, event="Brawl", freeMulliganCount=1).play(2).match().play().play()
    (rows,), read_log = batches_of(log.write(tmp_path / "Player.log"), labels=None)
    assert list(map(numbers, rows.originals)) == log.games
    assert [game.rules for game in rows.originals] == ["commander", "london", "london"]
    assert list(rows.labels["mode"]) == ["best-of-one", "best-of-three", "best-of-three"]
    assert list(rows.labels["event"]) == ["Brawl", "Traditional_Ladder", "Traditional_Ladder"]
    assert rows.labels["time"][0] == "2026-01-02T15:04:08Z"
    assert len({game.game_id for game in rows.originals}) == 3
    assert "on purpose" in read_log.warnings[0]


def test_the_two_players_of_a_game_have_different_ids(tmp_path):
    paths = [Log(seat=seat).match().play().write(tmp_path / f"{seat}.log") for seat in (1, 2)]
    assert len({games_of(path)[0][0].game_id for path in paths}) == 2


def test_messages_spread_over_lines_or_beside_their_header(read):
    log = evening(2)
    spread = re.sub(r"(?m)^\{.*\}", lambda m: json.dumps(json.loads(m[0]), indent=1), log.text)
    assert read(spread.encode())[0] == log.games
    assert read(log.text.replace("\r\n{", " {").encode())[0] == log.games


def revealed_copy(log, zone):
    copy = log.number(log.cards[log.library[0]])
    return {"shown": [(copy, zone)], "before": [annotation("RevealedCardCreated", [copy])]}


def lose_a_state(log, *in_its_place):
    log.state()
    log.lines[-1:] = in_its_place


def reorder(log):
    log.library[5], log.library[6] = log.library[6], log.library[5]
    log.state()


def put_on_top(log):
    log.library.insert(0, log.number(log.cards[log.hand.pop()]))
    log.state()


def restart(log):
    log.lines += Log().lines
    log.connect().stage("Play", type="GameStateType_Full", shown=[(n, HAND) for n in log.hand])


ENDINGS = {
    "look": lambda log: log.state(shown=[(log.library[0], LIBRARY)]),
    "deep look": lambda log: log.state(shown=[(log.library[9], LIBRARY)]),
    "scry request": lambda log: log.server(groupReq={"instanceIds": log.library[:1]}),
    "scry": lambda log: log.state(annotations=[annotation("Scry", log.library[:1])]),
    "search": lambda log: log.server(searchReq={"itemsToSearch": log.library}),
    "shuffle": lambda log: log.state(annotations=[annotation("Shuffle", [log.seat])]),
    "shown to the opponent": lambda log: log.state(
        persistentAnnotations=[annotation("InstanceRevealedToOpponent", log.library[:1])]
    ),
    "revealed and then drawn": lambda log: log.move("Draw", **revealed_copy(log, LIBRARY)),
    "mill": lambda log: log.move("Mill", to=GRAVEYARD),
    "seek the top card": lambda log: log.move("Seek"),
    "draw from the bottom": lambda log: log.move("Draw", depth=-1),
    "reorder": reorder,
    "put on top": put_on_top,
    "missing message": lose_a_state,
    "summarized message": lambda log: lose_a_state(log, "[Message summarized because ...]"),
    "damaged message": lambda log: log.lines.extend([HEADER, '{"greToClientEvent": {']),
    "reconnect": lambda log: log.connect().stage("Play", type="GameStateType_Full"),
    "restart": restart,
}


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("mulligans", [0, 2])
def test_draws_end_when_the_library_is_touched(read, ending, mulligans):
    log = Log().match().open(mulligans).draw(2)
    ENDINGS[ending](log)
    log.draw(3).end().match().play()
    games, read_log = read(log)
    assert games == [log.games[0] | {"draws": log.games[0]["draws"][:2]}, log.games[1]]
    assert read_log.skipped == 0


HARMLESS = {
    "their shuffle": lambda log: log.state(annotations=[annotation("Shuffle", [3 - log.seat])]),
    "their draw": lambda log: log.state(
        annotations=[annotation("ZoneTransfer", [9], zone_src=THEIR_LIBRARY, category="Draw")]
    ),
    "a card of the hand revealed": lambda log: log.move("Draw", **revealed_copy(log, HAND)),
    "the bottomed card shown again": lambda log: log.state(shown=[(log.library[-1], LIBRARY)]),
    "undo": lambda log: log.state().state(
        type="GameStateType_Full", update="GameStateUpdate_Undo", prevGameStateId=log.state_id - 1
    ),
}


@pytest.mark.parametrize("event", HARMLESS)
def test_draws_go_on_otherwise(read, event):
    log = Log().match().open(1).draw(2)
    HARMLESS[event](log)
    assert read(log.draw(2).end())[0] == log.games


def test_a_draw_counts_whatever_it_sets_off(read):
    """Otherwise cards that trigger a scry would go missing from the record."""
    log = Log().match().open()
    under = log.library[1]
    log.move("Draw", after=[annotation("Scry", [under])], shown=[(under, LIBRARY)]).draw(2).end()
    assert read(log)[0][0]["draws"] == log.games[0]["draws"][:1]


def test_bottomed_cards_are_never_draws_from_the_shuffle(read):
    log = Log().match().play(mulligans=2, draws=35)
    assert read(log)[0][0]["draws"] == log.games[0]["draws"][:33]


def test_cards_bottomed_by_the_clock(read):
    log = Log().match().start().deal().deal().keep(in_time=False).draw(2).end()
    assert read(log)[0] == log.games


def test_a_later_hand_never_passes_for_the_first(read):
    log = Log().match().start().deal()
    del log.lines[-1]
    log.state_id -= 1
    games, read_log = read(log.deal().keep().draw().end())
    assert (games, read_log.skipped) == ([], 1)


def wrong_deck(log, deck):
    log.match(deck).deck = DECK
    log.play()


def deck_not_submitted(log):
    log.match().play().server(submitDeckReq={"deck": {"deckCards": DECK}})
    log.play()


@pytest.mark.parametrize(
    ("played", "usable", "reason"),
    [
        (lambda log: log.match().start().end(), 0, "first hand"),
        (lambda log: log.match(mulliganType="MulliganType_None").play(), 0, "London"),
        (lambda log: wrong_deck(log, [1] * 40), 0, "more copies"),
        (lambda log: wrong_deck(log, DECK * 2), 0, "decklist has 80"),
        (deck_not_submitted, 1, "deck"),
    ],
)
def test_games_that_cannot_be_used_are_listed(read, played, usable, reason):
    log = Log()
    played(log)
    games, read_log = read(log.match().play())
    assert games == [*log.games[:usable], log.games[-1]]
    assert read_log.skipped == 1
    assert reason in read_log.skipped_rows[0].reason


def test_a_log_that_starts_in_the_middle_of_a_match(read):
    log = Log().match().open().draw()
    log.lines = [HEADER]
    games, read_log = read(log.draw().end().sideboard(DECK[::-1]).play())
    assert (games, read_log.skipped) == (log.games[1:], 1)


def test_a_cut_file_gives_its_complete_games_and_a_warning(read):
    log = evening(30).match().open().draw(2)
    text = log.text.encode()
    games, read_log = read(text[:-20])
    assert (games, read_log.skipped) == (log.games[:-1], 1)
    assert "cut off" in read_log.warnings[0]

    packed = gzip.compress(text)
    games, read_log = read(packed[: len(packed) // 2])
    assert 10 < len(games) < 30
    assert games == log.games[: len(games)]
    assert "cut off" in read_log.warnings[0]


def test_a_game_that_the_player_walked_out_of_counts(read):
    log = Log().match().start().deal()
    games, read_log = read(log)
    assert games == log.games
    assert "during its last game" in read_log.warnings[0]


def test_detailed_logs_off(read):
    games, read_log = read(Log().text.replace("ENABLED", "DISABLED").encode())
    assert games == []
    assert "Detailed Logs (Plugin Support)" in read_log.warnings[0]


def test_lands_by_name_are_pointed_out(tmp_path):
    path = evening(1).write(tmp_path / "Player.log")
    assert "cards.csv" in games_of(path, lands=["Forest"])[1].warnings[0]
    games, log = games_of(path, lands=["Forest", "79999"])
    assert not log.warnings
    assert "79999" in games[0].lands


EVENING = evening(3)
PLACES = st.integers(0, len(EVENING.text))


@given(start=PLACES, end=PLACES, lost=st.sets(st.integers(0, len(EVENING.lines)), max_size=4))
def test_a_log_with_parts_missing_never_gives_a_wrong_game(tmp_path, start, end, lost):
    text = "\n".join(line for number, line in enumerate(EVENING.lines) if number not in lost)
    (tmp_path / "a.log").write_text(f"{HEADER}\n{text[min(start, end) // 4 : max(start, end)]}")
    for game in games_of(tmp_path / "a.log")[0]:
        assert any(is_start_of(numbers(game), dealt) for dealt in EVENING.games)


@pytest.mark.parametrize("packed", [False, True])
def test_damaged_logs_give_games_or_a_clear_error(tmp_path, packed):
    def read(path):
        assert all(len(hand) == 7 for game in games_of(path)[0] for hand in game.hands)

    sound = gzip.compress(EVENING.text.encode(), mtime=0) if packed else EVENING.text
    errors = read_or_refused(read, tmp_path / "a.log", sound, 25, most=20)
    assert all("a.log" in error for error in errors)


def test_damaged_messages_cost_only_their_games(tmp_path):
    sound = Log(seed=9).match().play()
    for content in damaged(EVENING.text, ways=[retyped], most=30):
        (tmp_path / "a.log").write_bytes(HEADER.encode() + b"\n" + content + sound.text.encode())
        assert numbers(games_of(tmp_path / "a.log")[0][-1]) == sound.games[0]


def test_real_logs_against_an_independent_parser(real_data):
    folder = real_data / "arena-logs"
    recovered = 0
    for name, expected in json.loads((folder / "expected.json").read_text()).items():
        batches, log = batches_of(folder / name, labels=None)
        found = [
            pair
            for rows in batches
            for pair in zip(rows.originals, rows.labels["event"], strict=True)
        ]
        for number, ((game, event), wanted) in enumerate(zip(found, expected, strict=True)):
            draws = []
            for card, depth in wanted["draws_with_depth"]:
                if depth != len(draws):
                    break
                draws.append(card)
            if (name, number) == ("draft.log.gz", 3):  # a surveil leaves the fifth card on top
                del draws[4:]
            del wanted["draws_with_depth"]
            assert numbers(game) | {"event": event} == wanted | {"draws": draws}
            recovered += 1
        assert log.skipped == (name == "game-without-hand.log.gz")
        others = set(log.warnings) - {SMOOTHED_ON_PURPOSE}
        assert bool(others) == (name == "detailed-logs-off.log.gz")
    assert recovered == 20
