"""The rules that the package knows by name, and the mistakes that a client may make in them."""

from collections.abc import Iterable, Sequence
from dataclasses import fields, replace

from .._errors import InputError, quoted, unknown
from .._files import PathLike, is_file, read_toml
from .mulligans.rules import RedrawRule, Rule, SwapRule

RuleLike = Rule | PathLike

_GWENT_M1 = SwapRule(
    name="gwent-m1",
    hand=10,
    max_return=3,
    one_at_a_time=True,
    returned_to="random",
    put_back="before-draw",
    bars="name",
)
GWENT_MODELS = (
    _GWENT_M1,
    replace(_GWENT_M1, name="gwent-m1b", put_back="after-draw"),
    replace(_GWENT_M1, name="gwent-m2", put_back="at-end"),
    replace(_GWENT_M1, name="gwent-m3", put_back="at-end", skipped="aside"),
)
LONDON = RedrawRule(name="london")
_OFFICIAL: tuple[Rule, ...] = (
    SwapRule(name="force-of-will", hand=5, returned_to="bottom", put_back="before-draw"),
    SwapRule(name="hearthstone", hand=3),
    SwapRule(name="lorcana", hand=7),
    LONDON,
    RedrawRule(name="commander", free_mulligans=1),
    RedrawRule(name="paris", penalty="fewer"),
    RedrawRule(name="vancouver", penalty="fewer", scry=True),
)

# A mistake is a rule with some switches changed; its name is the rule's with this ending.
_SWAP_MISTAKES = {
    "shuffled-before": {"returned_to": "shuffle", "put_back": "before-draw"},
    "shuffled-after": {"returned_to": "shuffle", "put_back": "at-end"},
    "on-bottom": {"returned_to": "bottom", "put_back": "before-draw"},
}
_REJECTION_MISTAKES = {"no-shuffle": {"rejected_to": "bottom"}, "one-cut": {"rejected_to": "cut"}}
_BOTTOMING_MISTAKES = {
    "bottomed-shuffled": {"bottomed_to": "shuffle"},
    "bottomed-on-top": {"bottomed_to": "top"},
}


def mistakes_of(rule: Rule) -> tuple[Rule, ...]:
    """The plausible wrong implementations of a rule. The Gwent hypotheses are each other's."""
    if rule in GWENT_MODELS:
        return tuple(model for model in GWENT_MODELS if model != rule)
    if isinstance(rule, SwapRule):
        changes: dict[str, dict] = _SWAP_MISTAKES
    else:
        changes = _REJECTION_MISTAKES | (_BOTTOMING_MISTAKES if rule.penalty == "bottom" else {})
    return tuple(
        replace(rule, name=f"{rule.name}-{ending}", **change)
        for ending, change in changes.items()
        if replace(rule, **change) != rule
    )


RULES: dict[str, Rule] = {rule.name: rule for rule in (*GWENT_MODELS, *_OFFICIAL)}
RULES |= {mistake.name: mistake for rule in _OFFICIAL for mistake in mistakes_of(rule)}


def claimed_rule(rule: Rule) -> str | None:
    """The name of the known rule that this is, or is a mistake in."""
    for official in _OFFICIAL:
        if rule in mistakes_of(official):
            return official.name
    return rule.name if RULES.get(rule.name) == rule else None


def find_rule(rule: RuleLike) -> Rule:
    """A rule given as itself, by name, or as the path of a TOML file."""
    if isinstance(rule, SwapRule | RedrawRule):
        return rule
    name = str(rule).strip().lower()
    if name in RULES:
        return RULES[name]
    if name.endswith(".toml") or is_file(rule):
        return _read_rule(rule)
    raise unknown("rule", rule, [*RULES, "or the path of a TOML file"])


def find_models(
    models: RuleLike | Iterable[RuleLike] | None, rules: RuleLike | None = None
) -> tuple[Rule, ...]:
    """The models to compare: ``rules`` with its mistakes, then ``models``; Gwent's by default."""
    found: list[Rule] = []
    if rules is not None:
        official = find_rule(rules)
        found += [official, *mistakes_of(official)]
    if isinstance(models, str):
        models = [name.strip() for name in models.split(",") if name.strip()]
    if models is not None:
        found += map(find_rule, models if isinstance(models, Iterable) else [models])
    return _distinct(found) or GWENT_MODELS


def _distinct(models: Sequence[Rule]) -> tuple[Rule, ...]:
    by_name: dict[str, Rule] = {}
    for model in models:
        if by_name.setdefault(model.name, model) != model:
            raise InputError(f"Two different models are named {quoted(model.name)}. Rename one.")
    return tuple(by_name.values())


def _read_rule(path: PathLike) -> Rule:
    switches = read_toml(path)
    try:
        return _rule_from(switches)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def _rule_from(switches: dict) -> Rule:
    if (version := switches.pop("version", 1)) != 1:
        raise InputError(f"This release reads rule files of version 1, not {quoted(version)}.")
    families = {"swap": SwapRule, "redraw": RedrawRule}
    family = switches.pop("family", None)
    if not isinstance(family, str) or family not in families:
        raise InputError('A rule needs the line family = "swap" or family = "redraw".')
    allowed = [switch.name for switch in fields(families[family])]
    for key in switches:
        if key not in allowed:
            raise unknown(f"key for a {family} rule:", key, allowed)
    for key in ("name", "hand") if family == "swap" else ("name",):
        if key not in switches:
            raise InputError(f"A {family} rule needs the key {key!r}.")
    return families[family](**switches)
