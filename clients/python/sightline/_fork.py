"""Locks that stay usable in a forked process, which inherits locks but not their threads."""

import os
import threading

# A fork waits for this lock, so a child never inherits state that is only half updated. Hold it
# only briefly, and never across a request.
no_fork = threading.RLock()

if hasattr(os, "register_at_fork"):  # Windows has no fork.
    os.register_at_fork(
        before=no_fork.acquire, after_in_parent=no_fork.release, after_in_child=no_fork.release
    )


class PerProcessLock:
    """A re-entrant lock that starts out free in every process."""

    def __init__(self) -> None:
        self._locks: dict[int, threading.RLock] = {}

    def current(self) -> threading.RLock:
        """Returns this process's lock."""
        return self._locks.setdefault(os.getpid(), threading.RLock())

    def __reduce__(self) -> tuple[type["PerProcessLock"], tuple[()]]:
        return PerProcessLock, ()
