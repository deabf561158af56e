"""Open questions: put to a person at a terminal, or else printed with a command to paste."""

import os
import shlex
import sys
from collections.abc import Iterator, Sequence
from itertools import product

from ..errors import Question
from ..report.words import printable, shell_command
from .values import flag_of


def can_ask(words: Sequence[str]) -> bool:
    """Only a person can answer, and the command then reads its input again, which a pipe cannot."""
    at_terminal = sys.stdin.isatty() and sys.stdout.isatty() and sys.stderr.isatty()
    return at_terminal and "--json" not in words and not any(map(_is_stream, words))


def _is_stream(word: str) -> bool:
    path = os.path  # whose tests, unlike pathlib's, take any text
    return word == "-" or (path.exists(word) and not path.isfile(word) and not path.isdir(word))


def with_flags(words: Sequence[str], flags: Sequence[str]) -> list[str]:
    end = words.index("--") if "--" in words else len(words)  # only files may follow it
    return [*words[:end], *flags, *words[end:]]


def command_line(words: Sequence[str]) -> str:
    return "    " + shell_command(["mulliganaudit", *words])


def in_writing(questions: Sequence[Question], words: Sequence[str]) -> Iterator[str]:
    """The questions, then a command for each choice of switches: to show one would be to guess."""
    yield from map(_text, questions)
    blanks = [each.placeholder.rpartition("=")[2] for each in questions if each.placeholder]
    blanks = list(filter(str.isupper, blanks))  # the others are the only choice
    ways = list(product(*map(_ways, questions)))
    run = "Run this" if len(ways) == 1 else "Run the one that is true"
    yield f"{run}, with your own {' and '.join(dict.fromkeys(blanks))}:" if blanks else f"{run}:"
    for way in ways:
        yield command_line(with_flags(words, [word for flags in way for word in flags]))


def _text(question: Question) -> str:
    if question.placeholder is None or not question.choices:
        return question.text
    return f"{question.text} Choose from: {', '.join(question.choices)}."


def _ways(question: Question) -> list[list[str]]:
    if question.placeholder is not None:
        return [[flag_of(question.parameter), question.placeholder]]
    return [[flag_of(switch)] for switch in question.choices or [question.parameter]]


def answers(questions: Sequence[Question]) -> list[str] | None:
    """The flags that the user answers with, or None if a question is left open."""
    flags: list[str] = []
    for question in questions:
        print(printable(_text(question)), file=sys.stderr)
        if not (answer := _answer(question)):
            return None
        flags += answer
    return flags


def _answer(question: Question) -> list[str] | None:
    ways = _ways(question)
    if question.placeholder is not None:
        prompt, replies = f"{' '.join(ways[0])} (Enter to stop): ", {}
    elif len(ways) == 1:
        prompt, replies = f"Go on with {ways[0][0]}? (y/n): ", {"y": ways[0], "yes": ways[0]}
        replies |= {"n": [], "no": []}
    else:
        replies = {str(number): way for number, way in enumerate(ways, 1)}
        listed = ", ".join(f"{number} for {way[0]}" for number, way in replies.items())
        prompt = f"Type {listed} (Enter to stop): "
    while reply := _reply(prompt):
        if reply.startswith("--"):  # a question may name other flags that would do as well
            return _unquoted(reply)
        if question.placeholder is not None:
            role, equals, _ = question.placeholder.partition("=")
            if question.parameter == "column" and equals and "=" not in reply:
                reply = f"{role}={reply}"
            return [ways[0][0], reply]
        if reply.lower() in replies:
            return replies[reply.lower()]
    return None


def _reply(prompt: str) -> str:
    print(printable(prompt), end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip()


def _unquoted(reply: str) -> list[str]:
    try:
        return shlex.split(reply.replace("\\", "\\\\") if os.name == "nt" else reply)
    except ValueError:  # an apostrophe in a name
        return reply.split(maxsplit=1)
