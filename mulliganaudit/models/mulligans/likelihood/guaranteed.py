"""What a guarantee adds to the chance of a record: one weight for each deal that it is on."""

import numpy as np

from ....core.arrays import Floats, Integers, Mask
from ....core.games import Trials
from ....core.records import Records, Shape, each_card, size_of
from ....errors import InputError
from ..families import mulligan_of
from ..guarantees import not_named, weights
from ..rules import Guarantee, Rule, SwapRule


def marked_in(records: Records) -> Mask:
    """[game, name]: the cards that a guarantee is about. They are never guessed."""
    return (records.decks.lands & records.decks.named[:, None])[records.deck]


def deal_counts(pool: Integers, dealt: Integers, marked: Mask) -> Trials:
    """``pool`` and ``marked`` are [game, name], and ``dealt`` is a part of the records."""
    hits = each_card(marked, dealt).sum(axis=1)
    return Trials(pool.sum(axis=1), (pool * marked).sum(axis=1), size_of(dealt), hits)


def log_weights(records: Records, shape: Shape, rule: Rule) -> Floats:
    """Of records that begin with one shape, which fits the rule."""
    marked = marked_in(records)
    if not marked.any(axis=1).all():
        raise InputError(not_named(rule))

    def log_weight(guarantee: Guarantee, pool: Integers, dealt: Integers) -> Floats:
        with np.errstate(divide="ignore"):
            return np.log(weights(guarantee, *deal_counts(pool, dealt, marked)))

    later, first = mulligan_of(rule).later_guarantee, records.hand(0)
    logs = log_weight(rule.guarantee, records.copies, first)
    for offered in range(1, len(shape.hands)):
        logs += log_weight(later, records.copies, records.hand(offered))
    if isinstance(rule, SwapRule) and later != "none" and shape.replacements:
        back = records.held(records.returned) * (rule.put_back == "before-draw")
        pool = records.copies - records.held(first) + back
        # Otherwise the record is impossible already, and may have no weight.
        if len(drawn := np.flatnonzero((records.held(records.replacements) <= pool).all(axis=1))):
            records, marked = records.take(drawn), marked[drawn]
            logs[drawn] += log_weight(later, pool[drawn], records.replacements)
    return logs
