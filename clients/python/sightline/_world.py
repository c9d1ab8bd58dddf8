"""A live world: its ticks, its queries, its sets, and its recovery when the daemon loses it."""

import copy
import os
import typing
import uuid
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, Optional, TypeVar

from ._codec import Body, Fields, Request, json_body, packed_tick_body
from ._durations import duration
from ._fields import copy_document, copy_tick, get_field
from ._fork import PerProcessLock, no_fork
from ._journal import Journal
from ._remote_world import RemoteWorld
from ._retry import Retries
from ._scene import Encode, Scene
from ._sets import SET_NAMES, Sets, WorldSets, empty_world_sets
from ._snapshots import Snapshotter
from ._transport import Transport
from .errors import ConflictError, NotFoundError, SightlineError, with_errors
from .schemas import PackedTickReply, Tick, TickReply, WorldSetup

Result = TypeVar("Result")

# One try at a call. Its arguments are the call's retries and the world's epoch.
Attempt = Callable[[Retries, str], Result]


class ClientState(NamedTuple):
    """The parts of a client that its worlds use."""

    transport: Transport
    uploads: Mapping[str, Request]
    retry: float


def _means_lost(error: SightlineError) -> bool:
    """Whether the daemon lacks the world or has a stale copy.

    An unknown id is also not_found, but that error has a path.
    """
    return isinstance(error, ConflictError) or (isinstance(error, NotFoundError) and not error.path)


class World(Scene):
    """A live world that survives the loss of its daemon. Client.create_world makes one.

    Calls from several threads take turns. A tick that raises has not happened.

    A copy in another process answers queries for as long as the world stays at the copy's tick.
    A forked copy may also take over the ticking; a pickled copy may not.
    """

    def __init__(
        self,
        client: ClientState,
        name: str,
        setup: WorldSetup,
        retry: float,
        replay: Optional[float],
        on_rebuild: Optional[Callable[[], object]],
    ) -> None:
        self.name = name
        self._transport = client.transport
        self._retry = duration("retry", retry)
        replay = None if replay is None else duration("replay", replay)
        self._on_rebuild = on_rebuild
        self._lock = PerProcessLock()
        # The process that ticks the world, and so may rebuild it. None in a pickled copy.
        self._writer_pid: Optional[int] = os.getpid()
        self._has_ticked = False
        self._deleted = False

        self._sets = empty_world_sets()
        self.sight: Sets = self._sets["sight"]
        self.relevant: Sets = self._sets["relevant"]
        self.sensors: Sets = self._sets["sensors"]
        # The daemon's sets after a rebuild, until the next tick tells the game how they differ.
        self._rebuilt_sets: Optional[WorldSets] = None

        # Identifies the daemon's copy of the world. None once that copy is lost.
        self._epoch: Optional[str] = str(uuid.uuid4())
        document = copy_document(dict(setup, epoch=self._epoch))
        map_name = get_field(document, "map")
        self._remote = RemoteWorld(client.transport, client.uploads, name, map_name)
        self._remote.put(Retries(client.retry), document)
        self._journal = Journal(document, replay)
        self._snapshotter = Snapshotter(client.transport, name, self._journal)

    @property
    def last_tick(self) -> int:
        """The number of the last tick."""
        return self._journal.tick

    def tick(self, tick: Optional[Tick] = None) -> TickReply:
        """Applies the writes, answers the queries, and reports how each set changed."""
        return typing.cast(TickReply, self._send_tick(tick or {}, json_body))

    def tick_packed(self, tick: Optional[Tick] = None) -> PackedTickReply:
        """Does the same as `tick`, but faster for a large world.

        The columns of `place` are sent as binary, and changes come back as columns.
        """
        return typing.cast(PackedTickReply, self._send_tick(tick or {}, packed_tick_body))

    def delete(self) -> None:
        """Removes the world from the daemon. Later calls fail."""
        with self._lock.current():
            self._deleted = True
            self._remote.delete(Retries(self._retry))

    def __getstate__(self) -> Fields:
        """A pickled world only answers queries, so it leaves behind what a rebuild needs."""
        with self._lock.current():
            journal = Journal({"tick": self.last_tick}, None)
            return {
                **vars(self),
                "_writer_pid": None,
                "_remote": RemoteWorld(self._transport, {}, self.name, None),
                "_journal": journal,
                "_snapshotter": Snapshotter(self._transport, self.name, journal),
                "_on_rebuild": None,
                **copy.deepcopy({name: getattr(self, name) for name in (*SET_NAMES, "_sets")}),
            }

    def _ask(self, name: str, encode: Encode) -> Any:
        def attempt(retries: Retries, epoch: str) -> Any:
            body = encode({"epoch": epoch, "tick": self.last_tick})
            reply = self._remote.post(retries, name, body)
            # A batch reports a stale copy in each item, and not in its status.
            for first in with_errors(reply[:1]) if isinstance(reply, list) else ():
                if isinstance(first, ConflictError):
                    raise first
            return reply

        with self._lock.current():
            return self._with_recovery(attempt)

    def _send_tick(self, given: Mapping[str, Any], encode: Callable[[Fields], Body]) -> Fields:
        tick = copy_tick(given)

        def attempt(retries: Retries, epoch: str) -> tuple[str, Body, Fields]:
            body = encode({**tick, "epoch": epoch, "tick": self.last_tick + 1})
            reply = self._remote.post(retries, "tick", body)
            if reply.get("reset") and self._has_ticked:
                raise ConflictError("conflict", "a restart has cost the world its history")
            return epoch, body, reply

        with self._lock.current():
            if self._writer_pid is None:
                raise ConflictError("conflict", f"a pickled copy of {self.name} cannot tick")
            self._writer_pid = os.getpid()
            self._snapshotter.before_tick(tick)
            epoch, body, reply = self._with_recovery(attempt)
            with no_fork:
                self._has_ticked = True
                self._journal.add_tick(tick, body)
                self._update_sets(reply)
                self._snapshotter.after_tick(epoch, len(body.content))
            return {**reply, "results": with_errors(reply["results"])}

    def _update_sets(self, reply: Fields) -> None:
        """After a rebuild this also rewrites the reply, to start from the sets the game knows."""
        for name, sets in self._sets.items():
            if self._rebuilt_sets:
                reply[name] = sets.reconcile(self._rebuilt_sets[name], reply[name])
            else:
                sets.apply(reply[name])
        self._rebuilt_sets = None

    def _with_recovery(self, attempt: Attempt[Result]) -> Result:
        """Runs the attempt, and rebuilds the world first whenever it turns out to be lost.

        A tick that got no reply may have been applied. The next call's tick number then
        conflicts, and the rebuild undoes that tick.
        """
        if self._deleted:
            raise SightlineError("closed", f"the world {self.name} has been deleted")
        retries = Retries(self._retry, on_failure=self._snapshotter.postpone)
        if self._writer_pid != os.getpid():
            return self._without_recovery(attempt, retries)
        while True:
            try:
                return attempt(retries, self._epoch or self._rebuild(retries))
            except SightlineError as error:
                if not _means_lost(error):
                    raise
                self._epoch = None
                retries.pause(error)

    def _without_recovery(self, attempt: Attempt[Result], retries: Retries) -> Result:
        """A copy in another process never rebuilds, since that would undo the writer's ticks."""
        try:
            if self._epoch is not None:
                return attempt(retries, self._epoch)
        except SightlineError as error:
            if not _means_lost(error):
                raise
        raise ConflictError(
            "conflict",
            f"the daemon no longer has {self.name} as it was at tick {self.last_tick}, when this "
            "process got its copy; pass the world to the worker with each task",
        )

    def _rebuild(self, retries: Retries) -> str:
        """Returns the new epoch."""
        self._snapshotter.cancel()
        replay = self._journal.replay()
        if not replay:
            cause = self._snapshotter.failure
            raise SightlineError(
                "lost",
                f"the daemon has lost the world {self.name}, and there is no recent snapshot to "
                f"rebuild it from, because GET kept failing: {cause or 'no reply'}",
            ) from cause
        epoch, sets = self._remote.rebuild(retries, replay)
        with no_fork:
            self._epoch = epoch
            self._rebuilt_sets = sets
        if self._on_rebuild:
            self._on_rebuild()
        return epoch
