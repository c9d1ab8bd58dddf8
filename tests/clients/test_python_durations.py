"""Tests of the Python client's time limits at the ends of their range."""

import math
import time

import pytest
from relay import busy_for

LOOK = {"observer": [0, 0], "target": [0, 2]}


def answer_late(exchange):
    time.sleep(0.05)
    exchange.answer(*exchange.forward())


@pytest.mark.parametrize("timeout", [0, None, math.inf, 2**32 / 1000, 1e18, 10**400])
def test_a_timeout_of_zero_or_beyond_the_systems_timers_is_no_limit(connect, relay, timeout):
    relay.faults.append(answer_late)
    assert connect(relay.url, timeout=timeout, retry=0).visible(LOOK)["visible"]


def test_retries_may_go_on_for_ever(connect, relay):
    relay.faults += [busy_for(0)] * 3
    assert connect(relay.url, retry=math.inf).visible(LOOK)["visible"]


def test_a_duration_that_makes_no_sense_is_refused_by_name(connect, relay):
    for name, value in ("timeout", -1), ("timeout", math.nan), ("retry", math.nan):
        with pytest.raises(ValueError, match=f"^{name} must"):
            connect(relay.url, **{name: value})
    for name in "retry", "replay":
        with pytest.raises(ValueError, match=f"^{name} must"):
            connect(relay.url).create_world("match", **{name: math.nan})
    assert relay.seen == []
