"""The client of one daemon: the typed methods over HTTP, with retries, and worlds that recover."""

import os
import ssl
from collections.abc import Callable
from typing import Any, Literal, Optional, Union

from ._codec import Request, parameters_of
from ._durations import duration, time_limit
from ._retry import Retries
from ._service import Service
from ._transport import Transport
from ._world import ClientState, World
from .schemas import StoredMap, WorldSetup


class Client(Service):
    """A client of one daemon. Its own queries run against the walls and entities in each request.

    Any number of threads may share a client. It may also be inherited by a fork or pickled, and
    each process then opens connections of its own.

    url: may be https, and may end in a proxy's prefix.
    unix: the path of a Unix socket to connect to, in place of the URL's host.
    tls: for https, such as ssl.create_default_context(cafile=...) to trust your own certificate.
    plane: which two components of a three-component vector to keep.
    unknown: "ignore" lets you send fields that the daemon does not know.
    timeout: the seconds of silence after which an attempt fails. 0, inf and None mean no limit.
    retry: the seconds to keep trying while the daemon is busy or out of reach.
    """

    def __init__(
        self,
        url: str = "http://127.0.0.1:7340",
        *,
        unix: Union[str, "os.PathLike[str]", None] = None,
        token: Optional[str] = None,
        tls: Optional[ssl.SSLContext] = None,
        plane: Optional[Literal["xy", "xz"]] = None,
        unknown: Optional[Literal["ignore"]] = None,
        timeout: Optional[float] = 10,
        retry: float = 2,
    ) -> None:
        parameters = parameters_of(plane, unknown)
        path = None if unix is None else os.fspath(unix)
        self._transport = Transport(url, path, token, tls, time_limit(timeout), parameters)
        self._retry = duration("retry", retry)
        # The request that stored each map. A world sends it again if the daemon loses the map.
        self._uploads: dict[str, Request] = {}

    def delete_map(self, name: str) -> None:
        """Deletes a map, if there is one, and the copy that the client kept for rebuilds."""
        super().delete_map(name)
        self._uploads.pop(name, None)

    def create_world(
        self,
        name: str,
        setup: Optional[WorldSetup] = None,
        *,
        retry: float = 30,
        replay: Optional[float] = None,
        on_rebuild: Optional[Callable[[], object]] = None,
    ) -> World:
        """Creates a world, replacing any of that name. Only one World may tick a name at a time.

        retry: the seconds that a call keeps trying to reach or rebuild the world.
        replay: how many seconds of history and lingering a rebuild restores. The default is
            `history` or the longest `linger`, whichever is greater.
        on_rebuild: called after each rebuild, for your log.
        """
        state = ClientState(self._transport, self._uploads, self._retry)
        return World(state, name, setup or {}, retry, replay, on_rebuild)

    def close(self) -> None:
        """Closes the connections. Later calls fail."""
        self._transport.close()

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _send(self, request: Request) -> Any:
        return Retries(self._retry).run(self._transport.send, request)

    def _upload_map(self, upload: Request) -> StoredMap:
        stored = super()._upload_map(upload)
        self._uploads[upload.route[1]] = upload
        return stored

    def _delete(self, *route: str) -> None:
        Retries(self._retry).run(self._transport.delete, route)
