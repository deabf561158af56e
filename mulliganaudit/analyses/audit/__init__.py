"""``audit`` and ``assert_fair``: one verdict on a shuffle, and the name of its fault."""
