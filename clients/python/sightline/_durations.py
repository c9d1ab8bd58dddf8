"""Checks the options that are lengths of time."""

import math
from typing import Optional

# A socket cannot wait for longer than this, about 25 days: poll() takes milliseconds in an int.
MAX_WAIT = (2**31 - 1) // 1000


def duration(name: str, seconds: float) -> float:
    """Returns the option, or raises if it is not a number."""
    if math.isnan(seconds):
        raise ValueError(f"{name} must be a number, got {seconds}")
    return seconds


def time_limit(timeout: Optional[float]) -> Optional[float]:
    """Returns the socket's timeout for the option, or None if there is to be no time limit."""
    if timeout is None or timeout == 0 or timeout > MAX_WAIT:
        return None
    if duration("timeout", timeout) < 0:
        raise ValueError(f"timeout must not be negative, got {timeout}; 0 means no limit")
    return timeout
