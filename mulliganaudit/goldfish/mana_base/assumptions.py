"""What the chances rest on, and the cautions that a list calls for."""

from collections.abc import Iterator

from ...report.document import Caution
from ...report.words import counted
from ..cards.words import some_names
from .answer import ManaAnswer
from .demand import land_copies, spell_copies, targets
from .rules import HAND, MOST_BOTTOMED, TableRules

_NAMES_SHOWN = 3


def few_names(names: list[str]) -> str:
    return some_names(names, _NAMES_SHOWN)


def setting(answer: ManaAnswer) -> str:
    deck, rules = answer.deck, answer.rules
    backs = sum(copies for card, copies in deck.copies.items() if card.land and card.cost)
    on_backs = f", {backs} of them on the back of a spell" if backs else ""
    draw = "a draw on turn 1" if rules.on_the_draw else "no draw on turn 1"
    if not rules.free_mulligans:
        game = f"London mulligans, on the {'draw' if rules.on_the_draw else 'play'}"
    elif answer.rules_given or deck.commanders:
        game = f"Commander rules: a free first mulligan, and {draw}"
    else:
        game = (
            f"Its size suggests Commander, so the first mulligan is free and there is {draw}; "
            "--rules london says otherwise"
        )
    size = f"The deck has {deck.size:,} cards and {counted(answer.lands, 'land')}{on_backs}"
    said = [size, game]
    if rules.mulligans < MOST_BOTTOMED + rules.free_mulligans:
        most = f"at most {counted(rules.mulligans, 'mulligan')}"
        said.append(f"The player takes {most if rules.mulligans else 'no mulligan'}")
    if answer.games:
        said.append(f"Each spell was played in {counted(answer.games, 'simulated game')}")
    return ". ".join(said) + "."


def cautions(answer: ManaAnswer) -> Iterator[Caution]:
    yield from answer.log.cautions
    if others := sum(n for card, n in spell_copies(answer.deck).items() if card.source):
        yield Caution(
            "lands-only",
            f"Only lands make mana here. The list's {counted(others, 'other source')} of mana "
            "would raise the chances, above all for dear spells.",
        )
    yield from _few_targets(answer)
    if answer.simulated and not answer.games:
        yield Caution(
            "simulated",
            f"These can be paid in too many ways to count, so each was played in "
            f"{answer.simulated[0].chance.games:,} games: "
            f"{few_names([each.card.name for each in answer.simulated])}.",
        )
    if unsure := [each.card.name for each in answer.castings if each.is_too_close_to_call]:
        yield Caution(
            "simulation-noise",
            f"Too few games were simulated to tell whether these meet the target: "
            f"{few_names(unsure)}.",
        )
    if answer.improvement and (headroom := answer.improvement.split.headroom):
        yield Caution(
            "not-proven",
            f"Too many splits lie close to the best found to value them all. None beats it by more "
            f"than {100 * headroom:.2g} points.",
        )


def _few_targets(answer: ManaAnswer) -> Iterator[Caution]:
    for which, castings in (
        ("", answer.flattered),
        ("With the best basic lands: ", answer.flattered_with_best_basics),
    ):
        if names := [each.card.name for each in castings]:
            yield Caution(
                "few-targets",
                f"{which}Fetch lands have few lands to find, and are counted even when those are "
                f"taken. The chances may be too high for: {few_names(names)}.",
            )


def assumed(answer: ManaAnswer) -> list[str]:
    lands = land_copies(answer.deck)
    said = [
        "Only lands make mana, one each. A spell that costs M is on curve if it can be cast on "
        "turn M, and has enough lands if M have come by then.",
        "The spell is taken to be in hand, and lands are played, fetched and bottomed to suit it. "
        "A tapped land counts unless it must be played on the casting turn.",
        "Lands are played and fetched as if the draws were known, which a real player can only "
        "approach.",
        _policy(answer.rules),
        "The target is Frank Karsten's: (89 + M)%, given enough lands, and here at most 99%. He "
        "set it for untapped lands and one colour, so it is strict on other decks and gold cards.",
    ]
    if any(land.fetch for land in lands):
        said.append(
            "A fetch land gives the colours of the lands that it can find, tapped where it or all "
            "of those are. Fetch lands and their targets pay no more of a symbol than there are "
            "targets that make it. Beyond that they never run out, even where two are after the "
            "same land, and never thin the deck."
        )
    if any(card.land and card.cost for card in answer.deck.copies):
        said.append("A spell with a land on its back is a land, except the copy that is cast.")
    if any(not land.makes and not targets(land, lands) for land in lands):
        said.append("A land that gives no mana counts as a spell, also when hands are kept.")
    if answer.simulated:
        said.append("A ± is one standard error.")
    return [*said, *answer.log.notes]


def _policy(rules: TableRules) -> str:
    if not rules.mulligans:
        return "Every opening hand is kept."
    steps = []
    for taken in range(rules.mulligans):
        fewest, most = rules.policy.keep[min(taken, len(rules.policy.keep) - 1)]
        steps.append(f"{rules.cards_kept(taken)} cards with {fewest} to {most} lands")
    keeping = (
        f"Karsten's mulligans: keep {', then '.join(steps)}, then any "
        f"{rules.cards_kept(rules.mulligans)} cards."
    )
    if rules.cards_kept(rules.mulligans) == HAND:
        return keeping
    return (
        f"{keeping} Bottoming aims at 3 lands. It keeps those that pay the most of the spell's "
        "colours, untapped ones first, without seeing the draws."
    )
