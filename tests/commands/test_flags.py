"""What holds for the flags of every command."""

import pytest
import typer

from mulliganaudit.cli.app import app
from mulliganaudit.cli.parsing import Command


def commands(command, path=()):
    yield path, command
    for name, each in getattr(command, "commands", {}).items():
        yield from commands(each, (*path, name))


COMMANDS = dict(commands(typer.main.get_command(app)))
ODDS = ("odds", "--deck-size", 60, "--want", 4, "--json")


def repeats(run):
    return [each["text"] for each in run.json["warnings"] if each["code"] == "repeated-flag"]


@pytest.mark.parametrize("path", COMMANDS, ids=" ".join)
def test_help_shows_no_value_for_a_switch(cli, path):
    shown = cli(*path, "--help").out
    assert "--help" in shown
    assert "<bool" not in shown.lower()


def test_every_command_looks_for_repeats():
    assert all(hasattr(each, "commands") or isinstance(each, Command) for each in COMMANDS.values())


def test_the_last_of_a_repeated_flag_counts_and_is_named(cli):
    run = cli("odds", "--deck-size=40", *ODDS[1:])
    assert repeats(run) == ["--deck-size was given 2 times. Only the last, '60', counts."]
    assert run.err == f"Caution: {repeats(run)[0]}\n"
    assert run.json | {"warnings": []} == cli(*ODDS).json


def test_opposite_switches_are_a_repeat(cli):
    (said,) = repeats(cli(*ODDS, "--on-the-draw", "--on-the-play"))
    assert said.endswith("Only the last, --on-the-play, counts.")


def test_what_loses_nothing_is_no_repeat(cli):
    assert not repeats(cli(*ODDS, "--want", 3, "--json", "--on-the-draw", "--on-the-draw"))


def test_a_repeat_is_named_before_the_error_that_it_causes(cli):
    run = cli(*ODDS, "--deck-size", 0)
    assert [line.split(":")[0] for line in run.err.splitlines()] == ["Caution", "Error"]


@pytest.mark.parametrize(
    "value", ["nan", "inf", "-inf", "0", "5e-324", "1e-300", "1e-99", "0.9999999999999999", "1e308"]
)
@pytest.mark.parametrize(
    "command",
    [
        "audit --tally 2,9,27,31,20,8,2,1 --deck-size 60 --in-deck 24 --hand 7 --tolerance",
        "audit --tally 2,9,27,31,20,8,2,1 --deck-size 60 --in-deck 24 --hand 7 --alpha",
        "audit --dataset gwent-2018 --error-rate",
        "compare --dataset gwent-2018 --error-rate",
        "plan --models gwent-m2,gwent-m1b --power",
        "plan --models gwent-m2,gwent-m1b --bayes-factor",
        "plan --record hand-counts --deck-size 60 --in-deck 24 --tolerance",
        "plan --record hand-counts --deck-size 60 --in-deck 24 --tolerance 0.2 --alpha",
    ],
)
def test_an_extreme_number_gives_an_answer_or_is_named(cli, command, value):
    run = cli(*command.split(), value)
    flag = command.split()[-1].strip("-")
    assert run.code == 0 or (run.code == 2 and flag in run.err.replace("_", "-")), run.err
    assert "encountered" not in run.err


def test_a_tolerance_out_of_reach_is_given_no_estimate(cli):
    hands = ("--tally", "2,9,27,31,20,8,2,1", "--deck-size", 60, "--in-deck", 24, "--hand", 7)
    assert "would need at least 10,000," in cli("audit", *hands, "--tolerance", 1e-300).prose
