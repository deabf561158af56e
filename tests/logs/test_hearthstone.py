import gzip
import json
from math import comb, log

import pytest
from hypothesis import given
from hypothesis import strategies as st

import mulliganaudit as ma
from tests.damage import read_or_refused
from tests.logs.power_logs import DECK, QUEST, SECRETS, Log, season
from tests.logs.reading import batches_of, games_of

PARTS = ("returned", "replacements", "draws")


def cards(game):
    return {"hand": list(game.hands[0])} | {part: list(getattr(game, part)) for part in PARTS}


@pytest.fixture
def read(tmp_path):
    def recovered(log, **options):
        path = tmp_path / "Power.log"
        path.write_bytes(log if isinstance(log, bytes) else log.text.encode())
        games, read_log = games_of(path, **options)
        return list(map(cards, games)), read_log

    return recovered


@pytest.mark.parametrize("shuffled_before", [False, True])
def test_recovers_what_was_dealt(read, shuffled_before):
    played = season(40, shuffled_before=shuffled_before)
    games, read_log = read(played)
    assert games == played.games
    assert (read_log.skipped, read_log.warnings, read_log.notes) == (0, [], [])


def test_a_game_has_a_deck_of_the_right_size_and_a_twin_of_distinct_cards(tmp_path):
    path = Log(comes_back=1).play(returns=1, deck=["GEN_001"] * 40).write(tmp_path / "Power.log")
    (game,), ((rows,), _) = ma.read(path), batches_of(path, labels=None)
    assert (len(game.deck), game.rules, game.list_order_known) == (40, "hearthstone", False)
    (twin,) = rows.originals
    assert (len(twin.deck.counts), twin.entities) == (40, game.entities)
    assert (twin.hands, twin.replacements) == ([("1", "2", "3")], ("4",))
    assert twin.draws == (*twin.returned, "5", "6")
    assert {name: list(values) for name, values in rows.labels.items()} == {
        "event": ["ranked"],
        "on_play": ["true"],
    }
    chance = -log(comb(40, 3) * 37 * 37 * 36 * 35)
    assert ma.model("hearthstone").logpmf(game) == pytest.approx(chance)


def play(log, card="GEN_900", **tags):
    return log.create(200, card, ZONE="PLAY", CONTROLLER=1, **tags).block(200, "POWER")


ENDINGS = {
    "a card draws": lambda log: play(log).show(log.library.pop(0)).power("BLOCK_END"),
    "a card draws as the turn starts": lambda log: (
        play(log.tag("GameEntity", "STEP", "MAIN_START").block(SECRETS[0]))
        .show(log.library.pop(0))
        .power("BLOCK_END", "BLOCK_END")
    ),
    "mill": lambda log: log.tag(log.library.pop(), "ZONE", "GRAVEYARD"),
    "a new card": lambda log: log.create(200, ZONE="DECK", CONTROLLER=1),
    "trade": lambda log: log.tag(kept(log)[0], "ZONE", "DECK"),
    "theft": lambda log: log.tag(log.library.pop(), "CONTROLLER", 2),
    "reveal": lambda log: log.show(log.library[0], "DECK"),
    "a look at copies": lambda log: log.create(200, LINKED_ENTITY=log.library[0]),
    "put on top": lambda log: log.tag(log.library[0], "ZONE_POSITION", 1),
    "dredge": lambda log: play(log, DREDGE=1).power("BLOCK_END"),
    "Polkelt": lambda log: play(log, "SCH_428").power("BLOCK_END"),
    "shuffle": lambda log: log.power("SHUFFLE_DECK PlayerID=1"),
    "rewind": lambda log: log.power("RESET_GAME"),
    "damage": lambda log: log.power("TAG_CHANGE Entity=[entityName=?] tag=ZONE value=HAND"),
}
HARMLESS = {
    "their draw": lambda log: log.tag(log.theirs.pop(), "ZONE", "HAND"),
    "their shuffle": lambda log: log.power("SHUFFLE_DECK PlayerID=2"),
    "a card played": lambda log: play(log).power("BLOCK_END"),
    "a cheaper deck": lambda log: log.tag(log.library[0], "COST", 1),
    "a card burnt by a full hand": lambda log: log.draw(zone="GRAVEYARD"),
}


def kept(log):
    return [entity for entity in log.hand if entity not in log.library]


@pytest.mark.parametrize("event", [*ENDINGS, *HARMLESS])
def test_draws_end_when_the_deck_is_touched(read, event):
    played = Log().start().offer().mulligan(1).draw(2)
    (ENDINGS | HARMLESS)[event](played)
    played.draw(2).end().play()
    if event in ENDINGS:
        del played.games[0]["draws"][2:]
    assert read(played)[0] == played.games


def test_a_game_that_ends_before_the_choice_keeps_its_first_hand(read):
    played = Log().start().offer(first=False).end().play()
    assert read(played)[0] == played.games


def battlegrounds(log):
    log.start().create(200, "HERO_A").create(201, "HERO_B")
    heading = f"id=1 Player={SECRETS[0]} TaskList=7 ChoiceType=MULLIGAN CountMin=1 CountMax=1"
    log.choice("EntityChoices", heading, [200, 201]).end()


def banner(log, text):
    return log.say(f"================== {text} ==================")


@pytest.mark.parametrize(
    ("unusable", "reason"),
    [
        (
            lambda log: banner(banner(log, "Start Spectator Game").play(), "End Spectator Mode"),
            "spec",
        ),
        (lambda log: log.start().offer(both_visible=True).end(), "spectated"),
        (lambda log: log.start().end(), "reconnect"),
        (battlegrounds, "Battlegrounds"),
    ],
)
def test_games_that_cannot_be_used_are_listed(read, unusable, reason):
    played = Log()
    unusable(played)
    games, read_log = read(played.play())
    assert (games, read_log.skipped) == (played.games[-1:], 1)
    assert reason in read_log.skipped_rows[0].reason


def test_a_reconnect_during_the_mulligan_is_one_game(tmp_path):
    played = Log().start().offer()
    played.rng.seed(0)
    (game,) = ma.read(played.play().write(tmp_path / "Power.log"))
    assert cards(game) == played.games[1]


def test_a_game_counts_once_and_converts_whole(tmp_path):
    played = season(9).start().offer()
    early = played.write(tmp_path / "early.log")
    late = played.mulligan(2).draw(2).end().write(tmp_path / "late.log")
    output = tmp_path / "games.jsonl"
    ma.convert(early, output=output)
    assert ma.convert(late, output=output).completed == 1
    assert list(map(cards, ma.read(output))) == played.games
    forms = (late, output, [early, output, late], ma.read(late))
    models = [ma.compare(data).to_dict()["models"]["hearthstone"] for data in forms]
    assert models[1:] == models[:1] * 3


@pytest.mark.parametrize("damage", [lambda e: None, lambda e: e[1:], lambda e: [4] * len(e)])
def test_a_made_up_deck_is_never_scored(tmp_path, damage):
    output = tmp_path / "games.jsonl"
    ma.convert(Log().play().write(tmp_path / "Power.log"), output=output)
    record = json.loads(output.read_text())
    output.write_text(json.dumps(record | {"entities": damage(record["entities"])}))
    with pytest.raises(ma.InputError, match="Convert its log again"):
        ma.compare(output)


@pytest.mark.parametrize("shuffled_before", [False, True])
def test_compare_finds_the_mulligan_past_a_log_without_games(tmp_path, shuffled_before):
    season(150, shuffled_before=shuffled_before).write(tmp_path / "Power_old.log")
    Log().power("BLOCK_END").write(tmp_path / "Power.log")
    best = ma.compare(tmp_path).to_dict()["best"]
    assert best == "hearthstone" + "-shuffled-before" * shuffled_before


def test_fit_uses_no_hand(tmp_path):
    with pytest.raises(ma.InputError, match="without a decklist"):
        ma.fit("smoothing", season(3).write(tmp_path / "Power.log"))


def test_a_deck_is_used_for_all_games_or_for_none(tmp_path):
    own = season(5).write(tmp_path / "own.log")
    assert {(g.deck.cards, g.entities) for g in ma.read(own, deck=DECK)} == {(tuple(DECK), None)}
    other = season(1, seed=1, deck=["OTHER"] * 30).write(tmp_path / "other.log")
    assert all(game.entities for game in ma.read([own, other], deck=DECK))
    deck = [QUEST, *DECK[1:]]
    games, read_log = games_of(season(3, deck=deck).write(own), deck=deck)
    assert all(game.entities for game in games)
    assert "quest" in read_log.notes[0]


def test_nobody_is_named(cli, tmp_path):
    logs = tmp_path / "Logs" / "Hearthstone_2026_01_02"
    logs.mkdir(parents=True)
    season(4).power(f"TAG_CHANGE Entity={SECRETS[0]}").write(logs / "Power.log")
    other = Log().say(f"Logged in as {SECRETS[0]}").write(logs / "Hearthstone.log")
    output = tmp_path / "games.jsonl"
    runs = [cli(command, data) for command in ("audit", "compare") for data in (logs, other)]
    runs.append(cli("convert", logs.parent, "--output", output))
    assert [run.code for run in runs] == [0, 2, 0, 2, 0]
    said = output.read_text() + "".join(run.out + run.err for run in runs)
    assert not any(secret.partition("#")[0] in said for secret in SECRETS)


SEASON = season(3, seed=2)
PLACES = st.integers(100, len(SEASON.text))


@given(end=PLACES, packed=st.booleans())
def test_a_cut_log_never_gives_a_wrong_game(tmp_path, end, packed):
    text = SEASON.text.encode()
    content = gzip.compress(text)[: 400 + end // 20] if packed else text[:end]
    (tmp_path / "a.log").write_bytes(content)
    for game, dealt in zip(games_of(tmp_path / "a.log")[0], SEASON.games, strict=False):
        draws = dealt["draws"][: len(game.draws)]
        unswapped = dealt | {part: [] for part in PARTS}
        assert cards(game) in (dealt | {"draws": draws}, unswapped)


def test_damaged_logs_give_possible_games_or_a_clear_error(tmp_path):
    def score(path):
        ma.model("hearthstone").logpmf(games_of(path)[0])

    errors = read_or_refused(score, tmp_path / "a.log", SEASON.text, most=30)
    assert all("a.log" in error for error in errors)


def test_real_logs_against_an_independent_parser(real_data):
    folder = real_data / "hearthstone"
    for name, expected in json.loads((folder / "expected.json").read_text()).items():
        games, read_log = games_of(folder / name)
        assert read_log.skipped == ("spectating" in name)
        for game, wanted in zip(games, expected, strict=True):
            assert (len(game.deck), list(game.hands[0])) == (wanted["deck_size"], wanted["offered"])
            assert list(game.returned) == (wanted["returned"] or [])
            assert list(game.replacements) == (wanted["replacements"] or [])
            assert list(game.draws[:3]) == wanted["first_three_natural_draws"]
            # In one game a card of the deck is copied, and so shown, after the fourth draw.
            draws = 4 if "quest" in name else wanted["natural_draws_before_other_deck_move"]
            assert len(game.draws) == (draws or 0)
