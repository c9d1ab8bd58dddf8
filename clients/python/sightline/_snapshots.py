"""Decides when a world's journal needs a new snapshot, and downloads one on another thread."""

import math
import os
import re
import threading
import time
from typing import Optional, Union

from ._codec import Fields
from ._fields import get_field
from ._journal import MAX_WINDOW_TICKS, Journal, Snapshot
from ._transport import Transport
from .errors import ConflictError, SightlineError

# A snapshot is due after this many ticks, or seconds of game time, or bytes of ticks.
_INTERVAL_TICKS = 128
_INTERVAL_SECONDS = 1
_INTERVAL_BYTES = 16 * 2**20

# A large world is downloaded less often, to average no more than this for each tick.
_DOWNLOAD_BYTES_PER_TICK = 16 * 2**10

# No tick waits for a download that began more than this many seconds ago.
_MAX_WAIT = 0.5

# The daemon writes these two fields first, which spares the game a parse of the whole world.
_DOCUMENT_HEAD = re.compile(rb'\{"epoch":"([^"]*)","tick":(\d+)')


def download_snapshot(transport: Transport, name: str, epoch: str) -> Snapshot:
    """Raises if the daemon's document is of another copy of the world."""
    content = transport.download(["worlds", name])
    head = _DOCUMENT_HEAD.match(content)
    if not head or head[1] != epoch.encode():
        raise ConflictError("conflict", "the document does not begin with this world's epoch")
    return Snapshot(int(head[2]), content)


class _Download:
    """One snapshot on its way. The thread does not keep the process alive."""

    def __init__(self, transport: Transport, name: str, epoch: str) -> None:
        self.pid = os.getpid()
        self.started = time.monotonic()
        self.result: Union[Snapshot, Exception, None] = None
        self.thread = threading.Thread(
            target=self._run, args=(transport, name, epoch), name="sightline-snapshot", daemon=True
        )
        try:
            self.thread.start()
        except RuntimeError as error:  # The tick has applied, so its call must not raise.
            self.result = error

    def _run(self, transport: Transport, name: str, epoch: str) -> None:
        try:
            self.result = download_snapshot(transport, name, epoch)
        except (SightlineError, MemoryError) as error:
            self.result = error


class Snapshotter:
    """Only a download has a thread of its own. The methods run under the world's lock."""

    def __init__(self, transport: Transport, name: str, journal: Journal) -> None:
        self._transport = transport
        self._name = name
        self._journal = journal
        # Why the last download failed, if it did.
        self.failure: Optional[Exception] = None
        self._download: Optional[_Download] = None
        # The ticks, their bytes and the game's clock, counted from the start of the last download.
        self._ticks = 0
        self._bytes = 0
        self._start_time = journal.time

    def before_tick(self, tick: Fields) -> None:
        """Waits for the download in progress, but only if this tick makes the next one due.

        That happens in a game that runs much faster than real time, and keeps its journal short.
        """
        download = self._download
        if not download or download.result is not None:
            return
        if download.pid != os.getpid():
            self.cancel()  # A fork does not inherit the thread.
            return
        game_time = get_field(tick, "time")
        if not isinstance(game_time, (int, float)):
            game_time = self._journal.time
        if self._is_due(self._ticks + 1, game_time):
            download.thread.join(max(0, download.started + _MAX_WAIT - time.monotonic()))

    def after_tick(self, epoch: str, tick_bytes: int) -> None:
        """Call this once the journal has the tick."""
        self._ticks += 1
        self._bytes += tick_bytes
        self._collect()
        if not self._download and self._is_due(self._ticks, self._journal.time):
            self._ticks = 0
            self._bytes = 0
            self._start_time = self._journal.time
            self._download = _Download(self._transport, self._name, epoch)

    def postpone(self) -> None:
        """Spares a daemon that is in trouble: only ticks will make the next snapshot due."""
        self._start_time = math.inf

    def cancel(self) -> None:
        """Forgets the download in progress, which may show a tick that raised an error."""
        self._download = None

    def _is_due(self, ticks: int, game_time: float) -> bool:
        journal = self._journal
        if self._bytes >= _INTERVAL_BYTES:
            return True
        if ticks < min(journal.snapshot_bytes / _DOWNLOAD_BYTES_PER_TICK, MAX_WINDOW_TICKS):
            return False
        # An interval is never shorter than the replay window, so the journal holds few snapshots.
        if ticks >= max(_INTERVAL_TICKS, journal.window_ticks):
            return True
        interval = max(_INTERVAL_SECONDS, journal.window_seconds)
        return journal.window_seconds > 0 and game_time >= self._start_time + interval

    def _collect(self) -> None:
        result = self._download.result if self._download else None
        if isinstance(result, Exception):
            self.failure = result
            self._download = None
        elif result and result.tick < self._journal.tick:
            # A snapshot waits for a tick to follow it, because only a tick refills the sets.
            self._journal.add_snapshot(result)
            self.failure = None
            self._download = None
