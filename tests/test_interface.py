"""The promise to users: public names, arguments, fields, flags and JSON keys.

``interface.txt`` lists them. A line may be added there on purpose, and never removed or changed.
"""

import dataclasses
import inspect
from pathlib import Path

import pytest
import typer

import mulliganaudit
from mulliganaudit import goldfish
from mulliganaudit.cli.main import app
from mulliganaudit.goldfish.catalog import FORMATS
from mulliganaudit.goldfish.engine.format import Settings
from mulliganaudit.models.catalog import RULES
from mulliganaudit.models.shuffles.faults import FAULTS

ROOT = Path(__file__).parents[1]
PROMISED = (ROOT / "tests" / "interface.txt").read_text(encoding="utf-8").splitlines()

EXAMPLES = {
    "table": ["table --models gwent-m1"],
    "compare": [
        "compare --dataset gwent-2018 --by batch",
        "compare --dataset london-example",
    ],
    "odds": [
        "odds --deck-size 60 --want 4 --mulligans 1 --sweep 60-61 --joint",
        "odds --rules lorcana --deck-size 60 --want 4",
        "odds --deck-size 60 --land-count 24",
        "odds --deck-size 60 --want 16 --at-most 0 --seen 20 --games 200 --times 2",
    ],
    "audit": [
        "audit --dataset gwent-2018 --by batch",
        "audit --dataset london-example",
        "audit examples/generated-hands.csv --deck-size 60 --in-deck 24",
        "audit examples/generated-arena.log",
    ],
    "plan": ["plan --models gwent-m2,gwent-m1b", "plan --tolerance 0.2"],
    "fit": ["fit mixture --dataset gwent-2018 --models gwent-m1,gwent-m2"],
    "simulate": ["simulate --rules london --deck a=9 --games 2 --output {folder}/games.jsonl"],
    "convert": ["convert examples/generated-arena.log --output {folder}/games.jsonl --by mode"],
    "goldfish evaluate": [
        "goldfish evaluate bolts --deck 44,16",
        "goldfish evaluate bolts --deck 44,16 --simulate 1000 --shuffle naive-swap",
        "goldfish evaluate curve-40 --deck 2,7,7,4,3,17 --turns 3 --mulligan optimal "
        "--hand 1,1,1,1,0,3",
        "goldfish evaluate curve-60 --deck examples/azorius.csv --turns 3",
    ],
    "goldfish optimize": [
        "goldfish optimize bolts",
        "goldfish optimize curve-40 --turns 2 --mulligan optimal",
    ],
    "goldfish mana": ["goldfish mana examples/azorius.csv --optimize"],
}
# The keys of these objects are the user's own: names of models, groups, cards and so on.
KEYED_BY_NAME = {"models", "groups", "log10_bayes_factors", "expected", "rivals", "deck", "tests"}
KEYED_BY_NAME |= {"parameters", "kill_turns", "better_scenarios.games", "log10_bayes_factors.*"}
KEYED_BY_NAME |= {"sorting", "sorting.*", "commanders", "readings", "cards", "sources"}
BUILT_BY_USERS = {"SwapRule", "RedrawRule", "Deck", "Game", "Observation"}
BUILT_BY_USERS |= {"Repeats", "Positions", "HandCount"}
METHODS = {"Model": ("law", "logpmf", "sample"), "Law": ("pmf", "logpmf", "cdf", "sf", "rvs")}


def python_names():
    for module in (mulliganaudit, goldfish):
        for name in module.__all__:
            value, path = getattr(module, name), f"python {module.__name__}.{name}"
            yield path
            if inspect.isfunction(value):
                yield from arguments(path, value)
            elif inspect.isclass(value) and not issubclass(value, Exception):
                fields = dataclasses.fields(value) if dataclasses.is_dataclass(value) else ()
                members = {*dir(value), *(field.name for field in fields)} - set(dir(tuple))
                yield from (f"{path}.{member}" for member in members if member[0] != "_")
                if name in BUILT_BY_USERS:
                    yield from arguments(path, value)
                for method in METHODS.get(name, ()):
                    yield from arguments(f"{path}.{method}", getattr(value, method))


def arguments(path, function):
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        if each.kind is each.VAR_KEYWORD:
            yield from (f"{path}(*: {name}=None)" for name in Settings.__annotations__)
            continue
        where = "*" if each.kind is each.KEYWORD_ONLY else place
        default = "" if each.default is each.empty else f"={each.default!r}"
        yield f"{path}({where}: {each.name}{default})"


def flags(command, path="flag"):
    for parameter in command.params:
        for flag in (*parameter.opts, *parameter.secondary_opts):
            if flag.startswith("-"):
                yield f"{path} {flag}"
    for name, subcommand in getattr(command, "commands", {}).items():
        yield from flags(subcommand, f"{path} {name}")


def names():
    for kind, known in (("rule", RULES), ("fault", FAULTS), ("format", FORMATS)):
        yield from (f"name {kind} {name}" for name in known)


def json_keys(value, path=()):
    if isinstance(value, list):
        for item in value:
            yield from json_keys(item, path)
    elif isinstance(value, dict) and path[:2] != ("groups", "*"):
        by_name = {".".join(path[-1:]), ".".join(path[-2:])} & KEYED_BY_NAME
        for key, item in value.items():
            here = (*path, "*" if by_name else key)
            yield ".".join(here)
            yield from json_keys(item, here)


def assert_as_promised(kind, found):
    promised = {line for line in PROMISED if line.startswith(f"{kind} ")}
    assert not promised - found, "these were promised, and are gone or changed"
    assert not found - promised, "these are public: list them, or make them private"


def test_the_python_interface():
    assert_as_promised("python", set(python_names()))


def test_the_flags():
    assert_as_promised("flag", set(flags(typer.main.get_command(app))))


def test_the_names_of_rules_faults_and_formats():
    assert_as_promised("name", set(names()))


@pytest.mark.parametrize("command", EXAMPLES)
def test_the_json_keys(command, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    found = set()
    for example in EXAMPLES[command]:
        run = cli(*(word.format(folder=tmp_path) for word in example.split()), "--json")
        assert run.code == 0, run.err
        found |= {f"json {command}: {key}" for key in json_keys(run.json)}
    assert_as_promised(f"json {command}:", found)
