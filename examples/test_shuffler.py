"""A shuffle gate in pytest: run ``pytest examples``."""

from shuffler import shuffle

from mulliganaudit import assert_fair


def test_the_shuffle_is_fair():
    assert_fair(shuffle)
