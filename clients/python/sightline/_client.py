import os
import ssl
from collections.abc import Callable, Sequence
from typing import Any, Literal, Optional, Union, cast

from ._codec import Body, json_body
from ._durations import duration, time_limit
from ._retry import Retries
from ._scene import Encode, Scene
from ._transport import Request, Transport
from ._world import Host, World
from .ticks import WorldSetup, WorldSummary
from .values import MapDocument, MapSource, MapSummary, StoredMap


class _MapScene(Scene):
    def __init__(self, name: str, send: Callable[[Request], Any]) -> None:
        self._name = name
        self._send = send

    def _ask(self, name: str, encode: Encode) -> Any:
        return self._send(Request("POST", ["maps", self._name, name], encode({})))


def _map_body(source: MapSource) -> Body:
    content = source.encode() if isinstance(source, str) else source
    if isinstance(content, (bytes, bytearray, memoryview)):
        return Body("application/octet-stream", bytes(content))
    return json_body(content)


class Client(Scene):
    """A daemon. Its own queries run against the walls and entities in each request.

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
        settings: dict[str, Optional[str]] = {"plane": plane, "unknown": unknown}
        parameters = [(name, value) for name, value in settings.items() if value]
        path = None if unix is None else os.fspath(unix)
        self._transport = Transport(url, path, token, tls, time_limit(timeout), parameters)
        self._retry = duration("retry", retry)
        # The request that stored each map, with which a world can store it again.
        self._uploads: dict[str, Request] = {}

    def map(self, name: str) -> Scene:
        """The queries against a stored map."""
        return _MapScene(name, self._send)

    def put_map(
        self,
        name: str,
        source: MapSource,
        *,
        solid: Sequence[str] = (),
        level: Optional[str] = None,
    ) -> StoredMap:
        """Stores a map. The client keeps a copy until delete_map, for worlds to rebuild from."""
        parameters = [("solid", rule) for rule in ([solid] if isinstance(solid, str) else solid)]
        if level is not None:
            parameters.append(("level", level))
        upload = Request("PUT", ["maps", name], _map_body(source), parameters)
        stored: StoredMap = self._send(upload)
        self._uploads[name] = upload
        return stored

    def get_map(self, name: str) -> MapDocument:
        return cast(MapDocument, self._get("maps", name))

    def list_maps(self) -> list[MapSummary]:
        return list(self._get("maps")["maps"])

    def delete_map(self, name: str) -> None:
        """A map that is not there is no error."""
        self._delete("maps", name)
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
        """Makes a world, in place of any of that name. Only one World may drive a name at a time.

        retry: the seconds that a call keeps trying to reach or rebuild the world.
        replay: the seconds of ticks that a rebuild plays again; by default, `history` or the
            longest `linger`.
        on_rebuild: called after each rebuild, for your log.
        """
        host = Host(self._transport, self._uploads, self._retry)
        return World(host, name, setup or {}, retry, replay, on_rebuild)

    def get_world(self, name: str) -> WorldSetup:
        """The world as the daemon has it now, in a form that create_world takes."""
        return cast(WorldSetup, self._get("worlds", name))

    def list_worlds(self) -> list[WorldSummary]:
        return list(self._get("worlds")["worlds"])

    def delete_world(self, name: str) -> None:
        """A world that is not there is no error. To end one of your own, call its `delete`."""
        self._delete("worlds", name)

    def close(self) -> None:
        """Closes the connections. Later calls fail."""
        self._transport.close()

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _ask(self, name: str, encode: Encode) -> Any:
        return self._send(Request("POST", [name], encode({})))

    def _send(self, request: Request) -> Any:
        return Retries(self._retry).run(self._transport.send, request)

    def _get(self, *route: str) -> Any:
        return self._send(Request("GET", route))

    def _delete(self, *route: str) -> None:
        Retries(self._retry).run(self._transport.delete, route)
