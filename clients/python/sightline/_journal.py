"""Keeps what is needed to rebuild a world: snapshots of it, and the ticks since, as they were sent.

The daemon is deterministic, so the client need not know what a tick does.

A snapshot lacks the history and the sets, which only ticks can bring back. The latest ticks that
those depend on are the replay window, and a rebuild starts from a snapshot before that window.
"""

from collections import deque
from typing import NamedTuple, Optional

from ._codec import Body, Fields, json_body
from ._fields import get_field

# Bounds the replay window even while the game's clock stands still.
MAX_WINDOW_TICKS = 1024

# These bound the backlog, which keeps growing only while snapshots keep failing.
_MAX_BACKLOG_TICKS = 4096
_MAX_BACKLOG_BYTES = 256 * 2**20


class Snapshot(NamedTuple):
    """A world's JSON document, as it stood after the tick with this number."""

    tick: int
    content: bytes


class RecordedTick(NamedTuple):
    number: int
    time: float
    body: Body


class Replay(NamedTuple):
    """What a rebuild sends, in this order. The backlog is the ticks before the replay window."""

    snapshot: Snapshot
    backlog: list[RecordedTick]
    window: list[RecordedTick]


def _longest_linger(entities: object) -> float:
    longest: float = 0
    for entity in entities if isinstance(entities, list) else ():
        for setting in ("watch", "cull"):
            longest = max(longest, get_field(get_field(entity, setting), "linger", 0))
    return longest


class Journal:
    def __init__(self, setup: Fields, replay_seconds: Optional[float]) -> None:
        """The setup must be one that the daemon has accepted."""
        # The number and the time of the last tick.
        self.tick: int = get_field(setup, "tick", 0)
        self.time: float = get_field(setup, "time", 0)
        # The oldest snapshot comes first, and is the one that a rebuild starts from.
        self._snapshots = deque([Snapshot(self.tick, json_body(setup).content)])
        self._backlog: deque[RecordedTick] = deque()
        self._backlog_bytes = 0
        self._window: deque[RecordedTick] = deque()
        self._replay_seconds = replay_seconds
        # How far back the daemon's answers depend on the past: the history, or the longest linger.
        history: float = get_field(setup, "history", 0)
        self._lookback = max(history, _longest_linger(get_field(setup, "entities")))

    @property
    def window_seconds(self) -> float:
        return self._lookback if self._replay_seconds is None else self._replay_seconds

    @property
    def window_ticks(self) -> int:
        return len(self._window)

    @property
    def snapshot_bytes(self) -> int:
        """The size of the newest snapshot, or 0 if the journal has none left."""
        return len(self._snapshots[-1].content) if self._snapshots else 0

    def add_tick(self, tick: Fields, body: Body) -> None:
        """Records a tick that the daemon has applied."""
        self.tick += 1
        self.time = get_field(tick, "time", self.time)
        self._lookback = max(self._lookback, _longest_linger(get_field(tick, "upsert")))
        window = self._window
        window.append(RecordedTick(self.tick, self.time, body))

        # The window begins with the last tick at or before the horizon, which fills the empty sets.
        horizon = self.time - self.window_seconds
        while len(window) > MAX_WINDOW_TICKS + 1 or (len(window) > 1 and window[1].time <= horizon):
            self._backlog.append(window.popleft())
            self._backlog_bytes += len(self._backlog[-1].body.content)
        self._trim()

    def add_snapshot(self, snapshot: Snapshot) -> None:
        """The snapshot must be newer than the others, and older than the last tick."""
        self._snapshots.append(snapshot)
        self._trim()

    def replay(self) -> Optional[Replay]:
        """Returns None if the backlog outgrew its limit and no snapshot has succeeded since."""
        if not self._snapshots:
            return None
        snapshot = self._snapshots[0]
        window = [tick for tick in self._window if tick.number > snapshot.tick]
        return Replay(snapshot, list(self._backlog), window)

    def _trim(self) -> None:
        snapshots, backlog, window = self._snapshots, self._backlog, self._window
        # Of the snapshots before the window, only the newest is needed, with the ticks after it.
        while len(snapshots) > 1 and snapshots[1].tick < window[0].number:
            snapshots.popleft()
        while backlog and (
            (snapshots and backlog[0].number <= snapshots[0].tick)
            or len(backlog) > _MAX_BACKLOG_TICKS
            or self._backlog_bytes > _MAX_BACKLOG_BYTES
        ):
            self._backlog_bytes -= len(backlog.popleft().body.content)
        # A snapshot is useless once the tick that follows it has been dropped.
        while snapshots and snapshots[0].tick + 1 < (backlog or window)[0].number:
            snapshots.popleft()
