"""How every command reads and shows its flags, where Typer's own way would mislead."""

from collections import Counter
from typing import Any

from typer.core import TyperCommand, TyperGroup

from ..errors import Caution, quoted

REPEATED = "mulliganaudit.repeated"  # in a context's ``meta``: a caution for each repeated flag


class Group(TyperGroup):
    def get_params(self, ctx: Any) -> list[Any]:
        return _with_bare_switches(super().get_params(ctx))


class Command(TyperCommand):
    def get_params(self, ctx: Any) -> list[Any]:
        return _with_bare_switches(super().get_params(ctx))

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        values, _, given = self.make_parser(ctx).parse_args(list(args))
        ctx.meta[REPEATED] = [
            Caution("repeated-flag", text)
            for flag, times in Counter(given).items()
            if times > 1 and (text := _overruled(flag, times, values[str(flag.name)], args))
        ]
        return super().parse_args(ctx, args)


def _with_bare_switches(parameters: list[Any]) -> list[Any]:
    for each in parameters:
        if getattr(each, "is_flag", False):
            each.metavar = ""  # or else the help says that it takes a <bool>
    return parameters


def _overruled(flag: Any, times: int, last: object, words: list[str]) -> str | None:
    if not (flag.multiple or flag.is_flag):
        return f"{flag.opts[0]} was given {times} times. Only the last, {quoted(last)}, counts."
    if flag.secondary_opts and {(on := flag.opts[0]), (off := flag.secondary_opts[0])} <= {*words}:
        return f"{on} and {off} were both given. Only the last, {on if last else off}, counts."
    return None
