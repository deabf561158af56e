"""An audit in words: the verdict, the suspect, the tests, and what the data could not show."""

from collections.abc import Iterator
from math import log, log10

from ...._core.tally import Group
from ...._report.document import (
    Block,
    Bullets,
    Caution,
    Charts,
    Conclusion,
    Document,
    Heading,
    Paragraph,
    Table,
)
from ...._report.words import counted, factor, listed
from ...grouping import name_of
from ...reading_notes import skipped_blocks
from ..finding import Test, strongest
from ..suspects import LOST_CARD, UNKNOWN, Audited
from ..views import View
from .charts import charts
from .effects import effect
from .limits import assumptions, blind_spots, bounded

_MOST_LISTED = 10
_MOST_EFFECTS = 3
_MOST_GROUPS = 60
_ABSTRACT = (Test.PICKS, Test.CYCLES, Test.PARITY)  # said after what a player could notice
_BY_LIST_PLACE = ("naive-swap", "random-sort")


def document(audit: Audited) -> Document:
    judgement, study = audit.judgement, audit.study
    blocks = [*_verdict(audit), *map(Caution, _cautions(audit)), *_groups(audit), *_tests(audit)]
    blocks.append(Charts(lambda: charts(judgement, study)))
    if audit.judgement.verdict != "biased":
        blocks += [Heading("What this data could not have shown"), Bullets(blind_spots(judgement))]
    blocks += [Heading("Assumptions"), Bullets([*assumptions(judgement, study), *study.log.notes])]
    blocks += skipped_blocks(study.log)
    return Document(f"Audit of {counted(audit.judgement.games, 'game')}", blocks)


def _points(error: float) -> str:
    return f"{100 * error:.{1 if error >= 0.01 else 2}f} percentage points"


def _verdict(audit: Audited) -> Iterator[Block]:
    judgement = audit.judgement
    if judgement.verdict == "biased":
        yield from _biased(audit)
        return
    needed = factor(-log10(judgement.alpha))
    evidence = (
        f"The Bayes factor against a fair shuffle is {factor(judgement.log10_evidence)}, and it "
        f"takes {needed} to say biased."
    )
    if judgement.bound is None:
        yield Conclusion("Inconclusive: no bias was shown, and this data cannot show fairness.")
        yield Paragraph(evidence)
        return
    error = f"{bounded(judgement)} is off by more than {_points(judgement.bound)}"
    tolerance = f"the tolerance is {100 * judgement.tolerance:g}"
    if judgement.verdict == "fair":
        yield Conclusion(f"Fair: no bias was found, and no {error} ({tolerance}).")
    elif judgement.games_needed is None:
        yield Conclusion("Inconclusive: the games look fair together, but not in every group.")
    else:
        yield Conclusion(
            "Inconclusive: no bias was shown, but these games are too few to rule one out. A fair "
            f"shuffle would need about {judgement.games_needed:,} more to pass."
        )
        evidence += f" So far all that is sure is that no {error}; {tolerance}."
    yield Paragraph(evidence)


def _biased(audit: Audited) -> Iterator[Block]:
    judgement = audit.judgement
    if impossible := judgement.seen.impossible:
        yield Conclusion(f"Biased: a fair deal cannot give what is in {impossible[0]}.")
        if impossible[1:]:
            yield Bullets([str(row) for row in impossible[1:_MOST_LISTED]])
        yield Paragraph("One such row decides the verdict, so check that it was recorded rightly.")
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
        biased = _groups_that_are(audit, "biased")
        if biased and len(audit.groups) > 1:
            yield Paragraph(
                f"Groups biased by themselves: {len(biased):,} of {len(audit.groups):,}."
            )
        parts = [audit, *map(audit.groups.__getitem__, biased)]
        if all(part.judgement.within_tolerance for part in parts):
            largest = max(part.judgement.bound or 0 for part in parts)
            yield Paragraph(
                f"The effect on single games is within the tolerance: no {bounded(judgement)} is "
                f"off by more than {_points(largest)}."
            )
    yield Paragraph(_suspect(audit.suspect or UNKNOWN))


def _effects(audit: Audited) -> list[str]:
    """What the decisive tests saw, strongest first; from one group if pooling hides it."""
    judgement, prefix = audit.judgement, ""
    name, worst = max(
        audit.groups.items(), key=lambda pair: pair[1].judgement.log10_evidence, default=((), audit)
    )
    if len(audit.groups) > 1 and worst.judgement.log_evidence > strongest(judgement.ran).log_factor:
        judgement, prefix = worst.judgement, f"In {name_of(name) or 'the games with no label'}: "
    found = sorted(judgement.ran, key=lambda finding: -finding.log_factor)
    decisive = [each for each in found if each.log_factor >= -log(judgement.alpha)] or found[:1]
    # A side effect of a much stronger finding, such as repeated deals, would only mislead.
    telling = [each for each in decisive if each.log_factor >= decisive[0].log_factor / 30]
    if len(telling) > 1:  # a biased deal repeats itself more often too, whatever its seeds
        telling = [each for each in telling if each.name != Test.REPEATED or each.suspect]
    telling.sort(key=lambda finding: finding.name in _ABSTRACT)
    effects = [
        effect(f.departure, judgement.seen.hands) for f in telling or decisive if f.departure
    ]
    return [prefix + effects[0], *effects[1:_MOST_EFFECTS]]


def _suspect(name: str) -> str:
    if name == LOST_CARD:
        return (
            f"Suspect: {name}. Look for a swap that overwrites a card, an index one past the end, "
            "or drawing with replacement. If these are different decks, give each its own file."
        )
    if name == UNKNOWN:
        return (
            "Suspect: unknown. No known fault clearly fits; more games may tell. Most faults can "
            "be named only from the order that the shuffle starts from: if the deck is not built "
            "in the order assumed below, give that order with --deck."
        )
    from ...._models.shuffles.faults import FAULTS  # brings in Numba

    if name not in FAULTS:
        return (
            f"Suspect: {name}. The cards come back as they would under that mulligan. Look at "
            "where and when returned cards go back into the library; compare weighs the rivals."
        )
    fault = FAULTS[name]
    return f"Suspect: {name}. {fault.mechanism} Look for {fault.look_for}."


def _cautions(audit: Audited) -> Iterator[str]:
    seen, hands = audit.judgement.seen, audit.judgement.seen.hands
    yield from audit.study.log.warnings
    if hands.unjudged:
        yield (
            f"{counted(hands.unjudged, 'kept hand')} came with no record of any rejected hand, and "
            "could not be judged: without the total number of games, a picky player and a "
            "smoothed shuffle look the same. Add a row with blank hits for each rejected first "
            "hand, or give each game's number of mulligans."
        )
    if hands.decks and Test.HAND not in hands.counts:
        yield "The lands are none or all of the deck, so no count of them was tested. Check them."
    logs_rejected = seen.shuffles or seen.total(View.MULLIGANS)
    of_hands = audit.suspect in ("hand-smoothing", UNKNOWN) and Test.HAND in hands.counts
    if of_hands and not (hands.kept_only.any() or logs_rejected):
        yield (
            "This holds if every first hand was logged. Kept hands alone look smoothed under a "
            "fair shuffle too; for those, give --kept-only."
        )
    if audit.suspect == "naive-swap" and not hands.decks:
        yield (
            "Counts show only that the average has moved, and a fair shuffle of a miscounted deck "
            "looks the same. Check in_deck and deck_size first."
        )
    if audit.suspect in _BY_LIST_PLACE and hands.decks and not seen.shuffles:
        yield (
            "Hands show only the top of the deck, where other faults that favour one end of the "
            "list, such as a short range or a partial shuffle, look much the same. Whole shuffles "
            "tell them apart."
        )
    if audit.suspect == "repeated-seed":
        yield "A game that was recorded twice looks the same. Check that no rows were copied."
    if audit.judgement.verdict != "biased" and (biased := _groups_that_are(audit, "biased")):
        yield f"Judged by itself, {listed(list(map(name_of, biased)))} is biased."


def _groups_that_are(audit: Audited, verdict: str) -> list[Group]:
    return [name for name, group in audit.groups.items() if group.judgement.verdict == verdict]


def _groups(audit: Audited) -> Iterator[Block]:
    if len(audit.groups) < 2:
        return
    groups = list(audit.groups.items())
    yield Heading(f"By {'/'.join(audit.study.settings.by) or 'mode'}")
    if len(groups) > _MOST_GROUPS:
        yield Paragraph(
            f"These {_MOST_GROUPS} of the {len(groups):,} groups have the most evidence."
        )
        groups = sorted(groups, key=lambda pair: -pair[1].judgement.log10_evidence)[:_MOST_GROUPS]
    rows = [
        [
            name_of(name) or "(none)",
            group.judgement.verdict,
            group.suspect or "",
            f"{group.judgement.games:,}",
            factor(group.judgement.log10_evidence),
            "none" if group.judgement.bound is None else f"{group.judgement.bound:.3f}",
        ]
        for name, group in groups
    ]
    yield Table(["Group", "Verdict", "Suspect", "Games", "Bayes factor", "Bound"], rows, 3)


def _tests(audit: Audited) -> Iterator[Block]:
    if len(audit.judgement.tests) > 1 and not audit.judgement.seen.misdeals:
        ranked = sorted(audit.judgement.tests.items(), key=lambda pair: -pair[1])
        yield Heading("The tests")
        yield Table(
            ["Test", "Bayes factor against fair"], [[name, factor(f)] for name, f in ranked]
        )
