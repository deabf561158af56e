import contextlib
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from mulliganaudit.watchdog import Overdue, Watchdog


def spin():
    while True:
        pass


def test_an_endless_loop_is_stopped_even_if_it_swallows_the_first_alarm():
    with pytest.raises(Overdue), Watchdog(0.01):
        with contextlib.suppress(BaseException):
            spin()
        spin()


def test_it_works_off_the_main_thread():
    def watched():
        with Watchdog(0.01):
            spin()

    with ThreadPoolExecutor(1) as pool:
        assert isinstance(pool.submit(watched).exception(), Overdue)


def test_nothing_is_raised_after_the_block():
    with contextlib.suppress(Overdue), Watchdog(0):
        pass
    time.sleep(0.2)


def test_other_errors_pass_through():
    with pytest.raises(KeyError), Watchdog(60) as watchdog:
        watchdog.reset()
        raise KeyError
