"""The engine in this process: a client's typed methods, answered by the shared library."""

import contextlib
import itertools
import os
import sys
import weakref
from collections.abc import Callable
from numbers import Real
from typing import Any, Literal, NamedTuple, NoReturn, Optional, Union

from ._codec import JSON_TYPE, Body, Fields, Request, decode, json_body, parameters_of, path_of
from ._engine_world import EngineWorld
from ._fields import get_field, without
from ._library import NativeEngine
from ._service import Service
from .errors import ConflictError, NotFoundError, SightlineError, error_from
from .schemas import WorldSetup

_MIN_MEMORY = 2**20
_MAX_TTL = 1e15


class _Temporary(NamedTuple):
    """A world that is to go when the game lets go of it. The engine never sees its `ttl`."""

    epoch: int
    ttl: float
    deletion: weakref.finalize


class Engine(Service):
    """Sightline in process. Its own queries run against the walls and entities in each request.

    Any number of threads may share an engine, and their requests run in parallel.

    library: the path of the shared library. The default is SIGHTLINE_LIBRARY, or the installed one.
    max_memory: the bytes that maps, worlds and requests may use.
    plane, unknown: as for a Client.
    """

    def __init__(
        self,
        *,
        library: Union[str, "os.PathLike[str]", None] = None,
        max_memory: int = 2**30,
        plane: Optional[Literal["xy", "xz"]] = None,
        unknown: Optional[Literal["ignore"]] = None,
    ) -> None:
        if not _MIN_MEMORY <= max_memory <= sys.maxsize:
            raise ValueError(
                f"max_memory must be {_MIN_MEMORY} to {sys.maxsize} bytes, got {max_memory}"
            )
        native = NativeEngine(None if library is None else os.fspath(library), int(max_memory))
        self.version = native.version
        self._native: Optional[NativeEngine] = native
        self._parameters = parameters_of(plane, unknown)
        self._epochs = itertools.count(1)
        self._temporary: dict[str, _Temporary] = {}

    def request(
        self,
        method: str,
        path: str,
        body: Union[str, bytes, bytearray, memoryview, None] = None,
        content_type: str = JSON_TYPE,
    ) -> tuple[int, bytes]:
        """Answers a request of the HTTP API with the daemon's status and body, an error's too."""
        if body is not None and not isinstance(body, (str, bytes, bytearray, memoryview)):
            raise TypeError("the body must be text or bytes; use json.dumps")
        content = body.encode() if isinstance(body, str) else bytes(body or b"")
        reply = self._open().request(method, path, content_type, content)
        return reply.status, reply.content

    def create_world(
        self,
        name: str,
        setup: Optional[WorldSetup] = None,
        *,
        retry: float = 30,
        replay: Optional[float] = None,
        on_rebuild: Optional[Callable[[], object]] = None,
    ) -> EngineWorld:
        """Creates a world, replacing any of that name. A Client's options for recovery are ignored.

        As with a client, a world that the game still holds outlives its `ttl`: it is deleted once
        it has been garbage collected.
        """
        fields: Fields = dict(setup or {})
        epoch = next(self._epochs)
        ttl = get_field(fields, "ttl")
        # Any other ttl is sent, for the engine to refuse.
        is_temporary = isinstance(ttl, Real) and ttl is not True and 0 < float(ttl) <= _MAX_TTL
        fields = without(fields, ("ttl", "epoch") if is_temporary else ("epoch",))
        body = json_body({**fields, "epoch": epoch})
        tick = self._send(Request("PUT", ["worlds", name], body))["tick"]
        self._keep(name)
        world = EngineWorld(name, epoch, tick, self._send, self.delete_world)
        if is_temporary:
            deletion = weakref.finalize(world, self._abandon, name, epoch)
            self._temporary[name] = _Temporary(epoch, ttl, deletion)
        return world

    def get_world(self, name: str) -> WorldSetup:
        """Returns the world as it is now, in a form that `create_world` takes."""
        setup = super().get_world(name)
        held = self._temporary.get(name)
        if held and held.epoch == setup.get("epoch"):
            setup["ttl"] = held.ttl
        return setup

    def delete_world(self, name: str) -> None:
        """Deletes a world, if there is one."""
        self._keep(name)
        super().delete_world(name)

    def close(self) -> None:
        """Frees the maps and worlds, once any running requests have ended. Later calls fail."""
        for name in list(self._temporary):
            self._keep(name)
        self._native = None

    def __enter__(self) -> "Engine":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> NoReturn:
        raise TypeError("an engine cannot be pickled; to share worlds, use a daemon and a Client")

    def _send(self, request: Request) -> Any:
        path = path_of(request, self._parameters)
        reply = self._open().request(request.method, path, *(request.body or Body(JSON_TYPE, b"")))
        document = decode(reply.content_type, reply.content)
        if reply.status >= 300:
            raise error_from(document["error"])
        return document

    def _delete(self, *route: str) -> None:
        with contextlib.suppress(NotFoundError):
            self._send(Request("DELETE", route))

    def _keep(self, name: str) -> None:
        """Calls off the deletion of this name, which may now belong to a later world."""
        held = self._temporary.pop(name, None)
        if held:
            held.deletion.detach()

    def _abandon(self, name: str, epoch: int) -> None:
        """Deletes the world, unless a query finds that `request` has put another in its place."""
        query = json_body({"point": [0, 0], "shape": [0, 0], "epoch": epoch})
        try:
            self._send(Request("POST", ["worlds", name, "nearest"], query))
        except SightlineError as error:
            if isinstance(error, ConflictError):
                return
        self.delete_world(name)

    def _open(self) -> NativeEngine:
        native = self._native
        if native is None:
            raise SightlineError("closed", "the engine is closed")
        return native
