"""The size and the land count of the hand that a Magic player ends up keeping."""

from collections import defaultdict

from ..._models.mulligans.keeping import LandPolicy
from ..._models.mulligans.redraw import kept_hand_law
from ..._models.mulligans.rules import RedrawRule
from ..._report.document import BarChart, Block, Conclusion, Series, Table
from ..._report.words import counted, percent
from .result import Answer


def land_odds(
    rule: RedrawRule, deck_size: int, land_count: int, policy: LandPolicy, most: int
) -> Answer:
    by_mulligans = kept_hand_law(rule, deck_size, land_count, policy, most)
    wanted = sum(p for (taken, lands), p in by_mulligans.items() if policy.keeps(lands, taken))
    law: dict[int, list[float]] = defaultdict(lambda: [0.0] * (rule.hand + 1))
    for (taken, lands), chance in by_mulligans.items():
        law[rule.cards_kept(taken)][lands] += chance
    records = [
        {"cards": cards, "lands": lands, "probability": chance}
        for cards, chances in law.items()
        for lands, chance in enumerate(chances[: cards + 1])
    ]
    mean_cards = sum(cards * sum(chances) for cards, chances in law.items())
    mean_lands = sum(lands * chance for (_, lands), chance in by_mulligans.items())
    blocks: list[Block] = [
        Conclusion(
            f"With {land_count} lands in {deck_size}, the player keeps {rule.hand} cards in "
            f"{percent(sum(law.get(rule.hand, ())), 2)} of games, and ends with a hand worth "
            f"keeping in {percent(wanted, 2)}. The kept hand averages {mean_cards:.3f} cards and "
            f"{mean_lands:.3f} lands."
        ),
        Table(
            ["Lands", *(counted(cards, "card") for cards in law), "Any size"],
            [
                [str(lands), *(f"{chance:.6f}" for chance in (*chances, sum(chances)))]
                for lands, chances in enumerate(zip(*law.values(), strict=True))
                if any(chances)
            ]
            + [["Any", *(f"{sum(chances):.6f}" for chances in law.values()), ""]],
        ),
        BarChart(
            title="The kept hand",
            x_label="Lands",
            y_label="Probability",
            categories=[str(lands) for lands in range(rule.hand + 1)],
            bars=[Series(counted(cards, "card"), chances) for cards, chances in law.items()],
        ),
    ]
    keys = {
        "probability": wanted,
        "kept_hand": records,
        "mean_cards": mean_cards,
        "mean_lands": mean_lands,
    }
    policy_words = f"The policy: {policy}. After {counted(most, 'mulligan')}, any hand is kept."
    return Answer(keys, records, blocks, [policy_words])
