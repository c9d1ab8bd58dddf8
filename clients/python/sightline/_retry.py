"""Repeats a request with exponential backoff while the daemon is busy or out of reach."""

import random
import time
from collections.abc import Callable
from typing import Optional, TypeVar

from ._durations import MAX_WAIT
from .errors import BusyError, SightlineError, UnreachableError

_FIRST_PAUSE = 0.01
_MAX_PAUSE = 0.5

# A separate generator, so that a retry never disturbs a game's seeded sequence.
_jitter = random.SystemRandom()

Argument = TypeVar("Argument")
Result = TypeVar("Result")


class Retries:
    """The retries of one call. The pauses grow, and end `limit` seconds after the first failure."""

    def __init__(self, limit: float, on_failure: Optional[Callable[[], None]] = None) -> None:
        self._limit = limit
        self._on_failure = on_failure
        self._deadline: Optional[float] = None
        self._pause = _FIRST_PAUSE

    def run(self, attempt: Callable[[Argument], Result], argument: Argument) -> Result:
        """Repeats the attempt for as long as the daemon is busy or out of reach."""
        while True:
            try:
                return attempt(argument)
            except (BusyError, UnreachableError) as error:
                self.pause(error)

    def pause(self, error: SightlineError) -> None:
        """Waits until it is time to try again, or raises the error if there is no time left."""
        if self._on_failure:
            self._on_failure()
        if self._deadline is None:
            self._deadline = time.monotonic() + self._limit
        asked = error.retry_after if isinstance(error, BusyError) else 0
        # Jitter keeps the matches that share a daemon from all retrying at the same moment.
        wait = asked + self._pause * _jitter.uniform(0.5, 1)
        if time.monotonic() + wait > self._deadline:
            raise error
        self._pause = min(2 * self._pause, _MAX_PAUSE)
        time.sleep(min(wait, MAX_WAIT))
