"""Rules in a player's words."""

from .rules import RedrawRule, Rule, SwapRule

_WHERE = {
    "bottom": "on the bottom",
    "random": "back at random positions",
    "shuffle": "into a shuffle of the library",
    "top": "on top",
    "cut": "on top, and the library is cut once",
}
_WHEN = {
    "before-draw": "before their replacements are drawn",
    "after-draw": "after their replacements are drawn",
    "at-end": "once all replacements are drawn",
}

_GUARANTEES = {
    "none": "",
    "redeal": "a hand with no {} is dealt again, unseen",
    "forced": "a hand with no {} must be shuffled back and dealt again",
    "first": "one of the {} is dealt first, and the other cards from all the rest",
    "replace": "in a hand with no {}, a random card is swapped for a random one of them",
    "all": "the first hand holds all the {}",
    "without": "{} are set aside and replaced, and shuffled back before the game",
    "mixed": "a hand of no {0}, or of nothing else, is dealt again, unseen",
}


def describe(rule: Rule) -> str:
    clauses = _swap_clauses(rule) if isinstance(rule, SwapRule) else _redraw_clauses(rule)
    clauses.insert(0, _GUARANTEES[rule.guarantee].format(rule.marked))
    return f"{rule.name}: {'; '.join(clause for clause in clauses if clause)}."


def _swap_clauses(rule: SwapRule) -> list[str]:
    barred = {"nothing": "", "copy": "that copy", "name": "no card of that name"}[rule.bars]
    barring = f"{barred} {'cannot' if rule.bars == 'copy' else 'can'} be a replacement"
    skipped = "stay on top" if rule.skipped == "stay" else "are set aside and go back at the end"
    return [
        f"cards are returned {'one at a time' if rule.one_at_a_time else 'together'} and go "
        f"{_WHERE[rule.returned_to]} {_WHEN[rule.put_back]}",
        barred and f"{barring}, and skipped ones {skipped}",
        "then the library is shuffled" if rule.final_shuffle else "",
    ]


def _redraw_clauses(rule: RedrawRule) -> list[str]:
    if rule.max_mulligans == 0:
        return [f"there is no {'other ' if rule.guarantee == 'forced' else ''}mulligan"]
    holds = ", ".join(map(str, rule.redraw_holds))
    limit = "one mulligan" if rule.max_mulligans == 1 else f"{rule.max_mulligans} mulligans"
    penalty = {
        "bottom": f"for each mulligan a card of the kept hand goes {_WHERE[rule.bottomed_to]}",
        "fewer": "each new hand has one card fewer",
        "none": "mulligans cost nothing",
    }
    free = "mulligan is" if rule.free_mulligans == 1 else f"{rule.free_mulligans} mulligans are"
    return [
        f"the rejected hand goes {_WHERE[rule.rejected_to]}",
        penalty[rule.penalty],
        f"the first {free} free" if rule.free_mulligans else "",
        "scry 1 after a mulligan" if rule.scry else "",
        f"at most {limit}" if rule.max_mulligans else "",
        holds and f"the {rule.marked} in a new hand number {holds}, each as often",
    ]


def what_separates(one: Rule, other: Rule) -> str:
    """What to record, when the games so far are equally likely under both rules."""
    if one.guarantee != other.guarantee:
        return f"Record first hands from a deck with several {one.marked}."
    if isinstance(one, RedrawRule) and isinstance(other, RedrawRule):
        if one.rejected_to != other.rejected_to:
            return "Take mulligans, and record every card of each hand offered."
        if (one.penalty, one.free_mulligans) != (other.penalty, other.free_mulligans):
            return "Take mulligans, and record each hand offered and the cards bottomed."
        if one.bottomed_to != other.bottomed_to:
            return "After a mulligan, record the bottomed cards and the draws that follow."
        return "No record of the cards can: they differ at most in what the player may look at."
    if isinstance(one, SwapRule) and isinstance(other, SwapRule):
        if "name" in (one.bars, other.bars) and (one.bars, one.skipped) != (
            other.bars,
            other.skipped,
        ):
            return "Return cards that have further copies in the library, and record the draws."
        if one.put_back != other.put_back and one.bars == other.bars == "nothing":
            return "Return cards, and record their replacements."
        return "Return cards, and record their replacements and the draws that follow."
    return "Record games in which a mulligan was taken."
