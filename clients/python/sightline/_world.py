import copy
import os
import typing
import uuid
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, Optional

from ._codec import Body, Fields, Packer, json_body
from ._durations import duration
from ._fork import PerProcessLock, no_fork
from ._journal import Journal
from ._retry import Retries
from ._scene import Encode, Scene
from ._sets import Sets, TrackedSets
from ._transport import Request, Transport
from ._writes import copy_of, copy_of_tick, plain_fields, writes_of
from .errors import ConflictError, NotFoundError, SightlineError, with_errors
from .ticks import PackedTickReply, Tick, TickReply, WorldSetup

_SENSES = ("sight", "relevant", "sensors")


class Host(NamedTuple):
    """What a world needs of its client."""

    transport: Transport
    uploads: Mapping[str, Request]
    retry: float


def _empty_senses() -> dict[str, TrackedSets]:
    return {sense: TrackedSets() for sense in _SENSES}


def _means_lost(error: SightlineError) -> bool:
    """The daemon lacks the world or has a stale copy. An unknown id has a path."""
    return isinstance(error, ConflictError) or (isinstance(error, NotFoundError) and not error.path)


def _packed_tick(tick: Fields) -> Body:
    packer = Packer()
    place = {name: packer.add(column) for name, column in (tick.get("place") or {}).items()}
    return packer.body({**tick, "place": place} if place else tick)


class World(Scene):
    """A live world that outlasts its daemon; Client.create_world makes one.

    Calls from several threads take turns. A tick that raises has not happened.

    A copy in another process answers queries for as long as the world stays at the copy's tick.
    A forked copy may also take over the ticking; a pickled copy may not.
    """

    def __init__(
        self,
        host: Host,
        name: str,
        setup: WorldSetup,
        retry: float,
        replay: Optional[float],
        on_rebuild: Optional[Callable[[], object]],
    ) -> None:
        self.name = name
        self._host = host
        self._retry = duration("retry", retry)
        replay = None if replay is None else duration("replay", replay)
        self._on_rebuild = on_rebuild
        self._turn = PerProcessLock()
        # The process that ticks the world, and so may rebuild it. None in a pickled copy.
        self._writer: Optional[int] = os.getpid()
        self._has_ticked = False
        self._deleted = False

        self._senses = _empty_senses()
        self.sight: Sets = self._senses["sight"]
        self.relevant: Sets = self._senses["relevant"]
        self.sensors: Sets = self._senses["sensors"]
        # The daemon's sets, from a rebuild until the next tick tells the game of any difference.
        self._rebuilt: Optional[dict[str, TrackedSets]] = None

        # Names the daemon's copy; None once that copy is known to be lost.
        self._epoch: Optional[str] = str(uuid.uuid4())
        document = copy_of(dict(setup, epoch=self._epoch))
        fields = plain_fields(document)
        self._upload = host.uploads.get(fields.get("map", ""))
        self._put(Retries(host.retry), document)
        self._journal = Journal(fields, replay)

    @property
    def last_tick(self) -> int:
        """The number of the last tick."""
        return self._journal.tick

    def tick(self, tick: Optional[Tick] = None) -> TickReply:
        """Applies the writes, answers the queries, and reports how each set changed."""
        return typing.cast(TickReply, self._step(tick or {}, json_body))

    def tick_packed(self, tick: Optional[Tick] = None) -> PackedTickReply:
        """The same for large worlds: `place` travels as binary, and changes come as columns."""
        return typing.cast(PackedTickReply, self._step(tick or {}, _packed_tick))

    def delete(self) -> None:
        """Removes the world from the daemon. Later calls fail."""
        with self._turn.current():
            self._deleted = True
            Retries(self._retry).run(self._host.transport.delete, ["worlds", self.name])

    def __getstate__(self) -> Fields:
        """A pickled world only answers queries, so it leaves behind what a rebuild needs."""
        with self._turn.current():
            return {
                **vars(self),
                "_writer": None,
                "_host": self._host._replace(uploads={}),
                "_upload": None,
                "_journal": Journal({"tick": self.last_tick}, None),
                "_on_rebuild": None,
                **copy.deepcopy({name: getattr(self, name) for name in (*_SENSES, "_senses")}),
            }

    def _ask(self, name: str, encode: Encode) -> Any:
        def attempt(retries: Retries) -> Any:
            body = encode({"epoch": self._epoch, "tick": self.last_tick})
            reply = self._post(retries, name, body)
            for first in with_errors(reply[:1]) if isinstance(reply, list) else ():
                if isinstance(first, ConflictError):
                    raise first
            return reply

        with self._turn.current():
            return self._persist(attempt)

    def _step(self, given: Mapping[str, Any], encode: Callable[[Fields], Body]) -> Any:
        tick = copy_of_tick(given)

        def attempt(retries: Retries) -> Any:
            body = encode({**tick, "epoch": self._epoch, "tick": self.last_tick + 1})
            reply = self._post(retries, "tick", body)
            if reply.get("reset") and self._has_ticked:
                raise ConflictError("conflict", "a restart has cost the world its history")
            return reply

        with self._turn.current():
            if self._writer is None:
                raise ConflictError("conflict", f"a pickled copy of {self.name} cannot tick")
            self._writer = os.getpid()
            reply = self._persist(attempt)
            with no_fork:
                return self._accept(tick, reply)

    def _accept(self, tick: Fields, reply: Fields) -> Fields:
        self._journal.record(writes_of(tick), [list(slid["position"]) for slid in reply["slid"]])
        for sense, sets in self._senses.items():
            if self._rebuilt:
                reply[sense] = sets.adopt(self._rebuilt[sense], reply[sense])
            else:
                sets.apply(reply[sense])
        self._rebuilt = None
        self._has_ticked = True
        return {**reply, "results": with_errors(reply["results"])}

    def _persist(self, attempt: Callable[[Retries], Any]) -> Any:
        """Runs the attempt, rebuilding the world first whenever it turns out to be lost.

        A tick that got no reply may have been applied. Then the next call's number does not fit,
        and the rebuild takes that tick back.
        """
        if self._deleted:
            raise SightlineError("closed", f"the world {self.name} has been deleted")
        retries = Retries(self._retry)
        if self._writer != os.getpid():
            return self._attempt_as_reader(attempt, retries)
        while True:
            try:
                if self._epoch is None:
                    self._rebuild(retries)
                return attempt(retries)
            except SightlineError as error:
                if not _means_lost(error):
                    raise
                self._epoch = None
                retries.pause(error)

    def _attempt_as_reader(self, attempt: Callable[[Retries], Any], retries: Retries) -> Any:
        """Never rebuilds the world: that would undo the ticks of the process that writes it."""
        try:
            if self._epoch is not None:
                return attempt(retries)
        except SightlineError as error:
            if not _means_lost(error):
                raise
        raise ConflictError(
            "conflict",
            f"the daemon no longer has {self.name} as it was at tick {self.last_tick}, when this "
            "process got its copy; pass the world to the worker with each task",
        )

    def _rebuild(self, retries: Retries) -> None:
        # A new epoch marks every older copy as stale, on whichever daemon it lies.
        epoch = str(uuid.uuid4())
        setup, ticks = self._journal.restoration()
        self._put(retries, {**setup, "epoch": epoch})

        senses = _empty_senses()
        first = self.last_tick - len(ticks) + 1
        for number, writes in enumerate(ticks, first):
            body = _packed_tick({**writes, "epoch": epoch, "tick": number})
            reply = self._post(retries, "tick", body)
            if reply.get("reset") and number > first:
                raise ConflictError("conflict", "the daemon restarted during a rebuild")
            for sense, sets in senses.items():
                sets.apply(reply[sense])
        with no_fork:
            self._epoch = epoch
            self._rebuilt = senses
        if self._on_rebuild:
            self._on_rebuild()

    def _post(self, retries: Retries, action: str, body: Body) -> Any:
        """Every retry sends the same bytes, so the daemon never applies a tick twice."""
        request = Request("POST", ["worlds", self.name, action], body)
        return retries.run(self._host.transport.send, request)

    def _put(self, retries: Retries, setup: Fields) -> None:
        """Stores the world on the map that it began with, and that too if the daemon lacks it."""
        transport, upload = self._host.transport, self._upload

        def put(fields: Fields) -> None:
            retries.run(transport.send, Request("PUT", ["worlds", self.name], json_body(fields)))

        if upload and upload != self._host.uploads.get(upload.route[1]):
            # The name has since gone to another map. A world keeps its map, so any name will do.
            route = ["maps", f"rebuild-{setup['epoch']}"]
            retries.run(transport.send, upload._replace(route=route))
            try:
                put({**setup, "map": route[1]})
            finally:
                retries.run(transport.delete, route)
            return
        try:
            put(setup)
        except NotFoundError:
            if not upload:
                raise
            retries.run(transport.send, upload)
            put(setup)
