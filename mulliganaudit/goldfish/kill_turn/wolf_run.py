"""The play of the Wolf Run format, whose lands are beyond the TOML language."""

from .python_policy import Turn

CARDS = GOLEM, EMPATH, WOLF_RUN, TURF = (
    "Hexplate Golem",
    "Fierce Empath",
    "Kessig Wolf Run",
    "Gruul Turf",
)
RULES = (
    "Golem has power 5 and costs 7. Empath has power 1, costs 3 with one green, and searches for a "
    "Golem. Wolf Run taps for one mana, or with red, green and X more for +X power. Turf enters "
    "tapped, returns a Wolf Run to the hand, and taps for red and green.",
    "Play Turf if none is in play, if no Wolf Run is held, or if the turn's mana suffices without "
    "a new land; otherwise Wolf Run. Win by pumping if possible. Otherwise cast Golems, then "
    "Empaths while power is under 2, and pump with what is left.",
)
_GOLEM_COST, _GOLEM_POWER, _EMPATH_COST = 7, 5, 3
_PUMP_COST = 3  # red, green, and the mana that the Wolf Run does not make
_ENOUGH_POWER = 2  # from here on, three mana does more damage as a pump than as an Empath


def play(turn: Turn) -> None:
    hand, board = turn.hand, turn.board
    attackers, green = board["power"], board[TURF]
    mana = board[WOLF_RUN] + 2 * green
    wants_empath = hand[EMPATH] and attackers < _ENOUGH_POWER
    has_mana_to_spare = wants_empath and mana == _EMPATH_COST
    can_pump = board[WOLF_RUN] > 0  # before Turf returns it
    if hand[TURF] and board[WOLF_RUN] and (not green or not hand[WOLF_RUN] or has_mana_to_spare):
        _move(turn, TURF, 1)
        _move(turn, WOLF_RUN, -1)
    elif hand[WOLF_RUN]:
        _move(turn, WOLF_RUN, 1)
        mana, can_pump = mana + 1, True

    def damage() -> int:
        return attackers + (max(mana - _PUMP_COST, 0) if attackers and green and can_pump else 0)

    while damage() < turn.life:
        if hand[GOLEM] and mana >= _GOLEM_COST:
            hand[GOLEM] -= 1
            board["power"] += _GOLEM_POWER
            mana -= _GOLEM_COST
        elif hand[EMPATH] and green and mana >= _EMPATH_COST and board["power"] < _ENOUGH_POWER:
            hand[EMPATH] -= 1
            board["power"] += 1
            mana, green = mana - _EMPATH_COST, green - 1
            turn.search(GOLEM)
        else:
            break
    turn.life -= damage()


def _move(turn: Turn, land: str, onto_board: int) -> None:
    turn.hand[land] -= onto_board
    turn.board[land] += onto_board
