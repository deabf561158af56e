"""The verdict in words: what was found and at which stage, or what is and is not established."""

from collections.abc import Iterator
from math import log, log10

from ....evidence.bounds import MOST_GAMES
from ....report.document import Block, Bullets, Conclusion, Paragraph
from ....report.words import counted, factor, percent
from ...grouping import name_of
from ..finding import Finding, Sign, Stage, Test, strongest
from ..suspects import BROKEN_GUARANTEE, LOST_CARD, UNKNOWN, Audited
from ..verdict import HINT, Judgement, Obstacle
from ..views import View
from .effects import effect
from .limits import bounded

ENOUGH_TO_ESTABLISH = 1_000  # games that show a stage; with fewer, its bound says little of it

_MOST_LISTED = 10
_MOST_EFFECTS = 3
_ABSTRACT = (Test.PICKS, Test.CYCLES, Test.PARITY)  # said after what a player could notice
_TELLING_BOUND = 0.1
# What each suspect that is no fault of the shuffle does, and what to look for in code.
_SUSPECTS = {
    LOST_CARD: (
        "A card is lost or doubled. If these are different decks, give each its own file.",
        "a swap that overwrites a card, an index one past the end, or drawing with replacement",
    ),
    BROKEN_GUARANTEE: (
        "Some deals do not hold what the rules guarantee.",
        "a path through the deal that skips the check",
    ),
    UNKNOWN: ("No known fault clearly fits; more games, or fuller records, may tell.", ""),
    "pity-timer": (
        "A hand makes up for the one before.",
        "anything that the dealer keeps from one game to the next",
    ),
    "clumped-copies": (
        "Copies of a card come together.",
        "a shuffle that moves them as one, or that leaves neighbours in the list side by side",
    ),
    "rigged-draws": (
        "The draws are no fair sample of the library. A scry, a search or a tutor looks the same, "
        "so each record must end at the first of those.",
        "whatever touches the library after the hand is dealt",
    ),
}
_OF_THE_MULLIGAN = (
    "The cards come back as they would under that mulligan; compare weighs the rivals.",
    "where and when returned cards go back into the library",
)


def points(error: float) -> str:
    return f"{100 * error:.{1 if error >= 0.01 else 2}f} percentage points"


def verdict(audit: Audited) -> Iterator[Block]:
    """Its conclusion comes first."""
    if audit.judgement.biased:
        yield from _biased(audit)
    else:
        yield Conclusion(_unbiased(audit.judgement))
        yield Paragraph(_evidence(audit, with_bound=True))


def short_verdict(audit: Audited) -> str:
    """Of games that are inconclusive, to follow what they do show."""
    judgement = audit.judgement
    if _depends_on_reading(judgement):
        return _unbiased(judgement)
    if judgement.log_evidence >= HINT:
        lead = strongest(judgement.ran).departure
        narrow = lead and lead.sign is Sign.COUNT and lead.about["spread"] < 0
        return (
            "The verdict is inconclusive, but the games hint at a bias, short of proof: "
            f"{_effects(audit)[0]}"
            + " Smoothed hands keep close to the average in this way."
            * bool(narrow)
        )
    if judgement.obstacle is Obstacle.GROUP:
        return "The verdict is inconclusive: no bias shows in all the games, but one group has one."
    proof = "such data cannot prove fairness"
    proof = "to prove fairness takes many more games" if judgement.games_needed else proof
    return f"The verdict is inconclusive: no bias was shown, and {proof}."


def why_inconclusive(audit: Audited) -> Iterator[Block]:
    said = _unbiased(audit.judgement)
    said = "" if said in short_verdict(audit) else f"{said} "
    yield Paragraph(
        said + _evidence(audit, with_bound=(audit.judgement.bound or 1) < _TELLING_BOUND)
    )


def _depends_on_reading(judgement: Judgement) -> bool:
    return judgement.obstacle is Obstacle.READING and (judgement.literal or 0) >= HINT


def _error(judgement: Judgement) -> str:
    return f"{bounded(judgement)} is off by more than {points(judgement.bound or 0)}"


def _unbiased(judgement: Judgement) -> str:
    hinted = judgement.log_evidence >= HINT
    so_far = "the games hint at a bias, short of proof" if hinted else "no bias was shown"
    if judgement.verdict == "fair":
        found = (
            f"Fair within the tolerance, though {so_far}:"
            if hinted
            else "Fair: no bias was found, and"
        )
        said = f"{found} no {_error(judgement)} (the tolerance is {100 * judgement.tolerance:g})."
    elif _depends_on_reading(judgement):
        said = (
            "Inconclusive: the answer depends on how these games were written down. Taken "
            "literally they point to a bias, but so would fair games written this way. Read with "
            f"care, {so_far}."
        )
    elif judgement.bound is None:
        said = f"Inconclusive: {so_far}, and this data cannot show fairness."
    elif judgement.games_needed is None:
        said = "Inconclusive: the games look fair together, but not in every group or reading."
    else:
        few = "." if hinted else ", but these games are too few to rule one out."
        about = "about" if judgement.games_needed < MOST_GAMES else "at least"
        said = (
            f"Inconclusive: {so_far}{few} A fair shuffle would need {about} "
            f"{judgement.games_needed:,} more to pass."
        )
    return " ".join([said, *_not_established(judgement)])


def _evidence(audit: Audited, *, with_bound: bool) -> str:
    judgement = audit.judgement
    said = (
        f"The Bayes factor against a fair shuffle is {factor(judgement.log10_evidence)}, and it "
        f"takes {factor(-log10(judgement.alpha))} to say biased."
    )
    if with_bound and judgement.games_needed:
        said += (
            f" So far all that is sure is that no {_error(judgement)}; the tolerance is "
            f"{100 * judgement.tolerance:g}."
        )
    return said + (f" The hint: {_effects(audit)[0]}" if judgement.log_evidence >= HINT else "")


def _not_established(judgement: Judgement) -> Iterator[str]:
    """The stages that nothing is claimed of. Until the games pass, only those that stop them."""
    stages, count = judgement.stages, judgement.count
    mulligan, draws = stages.get(Stage.MULLIGAN), stages.get(Stage.DRAWS)
    if mulligan and mulligan.blocked:
        why = "the count of repeats could not have come out otherwise"
        if odd := count(View.UNPAID):
            why = (
                f"in {odd:,} of {counted(mulligan.games, 'mulligan')} no card went to the bottom, "
                "though the rules say that one must. List those cards under bottomed, or else "
                "mend the client"
            )
        elif odd := count(View.MISFITS):
            why = f"{odd:,} of {counted(mulligan.games, 'mulligan')} do not fit the rules"
        yield f"The mulligan is not established: {why}."
    if draws and draws.blocked:
        yield "The draws are not established, as their order is lost."
    if judgement.verdict != "fair" or Test.LISTED in judgement.tests:
        return
    if Stage.HAND not in stages:
        yield "The opening hand is not established: the data does not show it."
    if not mulligan:
        if judgement.seen.may_mulligan:
            yield "The mulligan is not established: no game shows what one dealt."
    elif unknown := count(View.RULES_UNKNOWN):
        yield (
            f"The mulligan was not judged in {counted(unknown, 'game')}, whose rules are unknown. "
            "Give --rules."
        )
    elif mulligan.bound is None:
        yield "The mulligan was not judged: no game shows enough of one."
    elif mulligan.games < ENOUGH_TO_ESTABLISH:
        yield f"The mulligan is not established: only {counted(mulligan.games, 'game')} had one."
    if count(View.RULES_GUESSED) and mulligan and mulligan.bound is not None:
        yield (
            "With no rules named, the mulligan was not judged against the game's own, though it "
            "passes as one of Magic's. Give --rules."
        )
    if (scored := count(View.GAMES_DRAWN)) < min(ENOUGH_TO_ESTABLISH, judgement.games / 2):
        few = f"only {counted(scored, 'game')}" if scored else "no game"
        yield f"The draws are not established: {few} had any that can be judged."
    elif unjudged := judgement.unjudged_draws:
        yield (
            f"The draws are not established in {counted(unjudged, 'game')}, where the mulligan is "
            "unknown or leaves the library unevenly mixed."
        )


def _biased(audit: Audited) -> Iterator[Block]:
    judgement = audit.judgement
    if impossible := judgement.impossible:
        yield Conclusion(f"Biased: a fair deal cannot give what is in {impossible[0]}.")
        if impossible[1:]:
            yield Bullets([str(row) for row in impossible[1:_MOST_LISTED]])
        if (rows := judgement.count(View.IMPOSSIBLE)) > _MOST_LISTED:
            yield Paragraph(f"There are {rows:,} such games of {judgement.games:,}.")
    else:
        effects = _effects(audit)
        yield Conclusion(f"Biased. {effects[0]}")
        if effects[1:]:
            yield Bullets(effects[1:])
        yield Paragraph(
            f"The Bayes factor against a fair shuffle is {factor(judgement.log10_evidence)}. A "
            f"fair shuffle ever reaches {factor(-log10(judgement.alpha))} with a chance of at most "
            f"{judgement.alpha:.2g}, however often you look."
        )
        biased = [group for group in audit.groups.values() if group.judgement.biased]
        if biased and len(audit.groups) > 1:
            yield Paragraph(
                f"Groups biased by themselves: {len(biased):,} of {len(audit.groups):,}."
            )
        # The bound says nothing of one deal given another, nor of a stage that few games show.
        within = all(part.judgement.within_tolerance for part in (audit, *biased))
        if within and not judgement.count(View.RECORDS) and audit.suspect != "pity-timer":
            largest = max(part.judgement.bound or 0 for part in (audit, *biased))
            yield Paragraph(
                f"The effect on single games is within the tolerance: no {bounded(judgement)} is "
                f"off by more than {points(largest)}."
            )
    advice = _advice(audit.suspect or UNKNOWN, audit.is_of_code)
    if (
        audit.suspect == UNKNOWN
        and audit.is_of_code
        and judgement.seen.hands.decks
        and not impossible
    ):
        advice += (
            " Most faults can be named only from the order that the shuffle starts from: if the "
            "deck is not built in the order assumed below, give that order with --deck."
        )
    yield Paragraph(f"Suspect: {audit.suspect}. {advice}")


def _effects(audit: Audited) -> list[str]:
    """What the decisive tests saw, strongest first; from one group if pooling hides it."""
    judgement, prefix = audit.judgement, ""
    name, worst = max(
        audit.groups.items(), key=lambda pair: pair[1].judgement.log10_evidence, default=((), audit)
    )
    pooled = max((finding.log_factor for finding in judgement.ran), default=0)
    if len(audit.groups) > 1 and worst.judgement.log_evidence > max(pooled, judgement.pooled):
        judgement, prefix = worst.judgement, f"In {name_of(name) or 'the games with no label'}: "
    hands = judgement.seen.hands
    effects = [effect(f.departure, hands) for f in _telling(judgement) if f.departure]
    if hands.unshuffled:
        effects = [
            f"{percent(hands.unshuffled)} of first hands are one end of the decklist, as it stands."
        ]
    return [prefix + effects[0], *effects[1:_MOST_EFFECTS]]


def _telling(judgement: Judgement) -> list[Finding]:
    found = sorted(judgement.ran, key=lambda finding: -finding.log_factor)
    lead = strongest(found)
    # Stages whose product decides are each worth a word, and a side effect of a much stronger
    # finding would only mislead.
    least = -log(judgement.alpha) if lead.log_factor >= -log(judgement.alpha) else HINT
    telling = [each for each in found[1:] if each.log_factor >= max(least, lead.log_factor / 30)]
    # A biased deal repeats itself more often too, and is off after any hand, whatever its seeds.
    telling = [each for each in telling if each.name not in (Test.LAST_HAND, Test.LANDS_THROUGHOUT)]
    telling = [
        each for each in telling if not (each.departure and each.departure.about.get("faint"))
    ]
    telling = [each for each in [lead, *telling] if each.name != Test.REPEATED or each.suspect]
    return sorted(telling or [lead], key=lambda finding: finding.name in _ABSTRACT)


def _advice(suspect: str, of_code: bool) -> str:
    if suspect in _SUSPECTS:
        mechanism, look_for = _SUSPECTS[suspect]
    else:
        from ....models.shuffles.faults import FAULTS  # brings in Numba

        fault = FAULTS.get(suspect)
        mechanism, look_for = (fault.mechanism, fault.look_for) if fault else _OF_THE_MULLIGAN
    return f"{mechanism} Look for {look_for}." if of_code and look_for else mechanism
