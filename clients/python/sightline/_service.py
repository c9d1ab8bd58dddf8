"""The typed methods for maps and worlds, which do not depend on how a request is delivered."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, Optional, cast

from ._codec import Body, Request, json_body
from ._scene import Encode, Scene
from .schemas import MapDocument, MapSource, MapSummary, StoredMap, WorldSetup, WorldSummary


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


class Service(Scene):
    """Holds maps and worlds. Its own queries run against the walls and entities in each request."""

    @abstractmethod
    def _send(self, request: Request) -> Any:
        """Delivers the request, and returns the reply's document."""

    @abstractmethod
    def _delete(self, *route: str) -> None:
        """Deletes a map or a world, and succeeds if there is none."""

    def map(self, name: str) -> Scene:
        """Returns the scene for queries against a stored map."""
        return _MapScene(name, self._send)

    def put_map(
        self,
        name: str,
        source: MapSource,
        *,
        solid: Sequence[str] = (),
        level: Optional[str] = None,
    ) -> StoredMap:
        """Stores a map. `solid` and `level` say what to take from a level file."""
        parameters = [("solid", rule) for rule in ([solid] if isinstance(solid, str) else solid)]
        if level is not None:
            parameters.append(("level", level))
        return self._upload_map(Request("PUT", ["maps", name], _map_body(source), parameters))

    def get_map(self, name: str) -> MapDocument:
        return cast(MapDocument, self._get("maps", name))

    def list_maps(self) -> list[MapSummary]:
        return list(self._get("maps")["maps"])

    def delete_map(self, name: str) -> None:
        """Deletes a map, if there is one."""
        self._delete("maps", name)

    def get_world(self, name: str) -> WorldSetup:
        """Returns the world as it is now, in a form that create_world takes."""
        return cast(WorldSetup, self._get("worlds", name))

    def list_worlds(self) -> list[WorldSummary]:
        return list(self._get("worlds")["worlds"])

    def delete_world(self, name: str) -> None:
        """Deletes a world, if there is one. For a World that you hold, call its `delete`."""
        self._delete("worlds", name)

    def _ask(self, name: str, encode: Encode) -> Any:
        return self._send(Request("POST", [name], encode({})))

    def _upload_map(self, upload: Request) -> StoredMap:
        return cast(StoredMap, self._send(upload))

    def _get(self, *route: str) -> Any:
        return self._send(Request("GET", route))
