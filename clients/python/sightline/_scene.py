"""The query methods that a client, a stored map and a world have in common."""

# A request with `target` or `all` also fits the form without it, which mypy calls an overlap.
# mypy: disable-error-code="misc"
import typing
from abc import abstractmethod
from array import array
from collections.abc import Callable, Sequence
from typing import Any, Optional, overload

from . import schemas as q
from ._batch import BatchMethod
from ._codec import Body, Fields, Packer, copy_column, json_body
from .errors import with_errors
from .schemas import Channel, Column

# Encodes a query's body. The argument has the fields that a world adds to every request.
Encode = Callable[[Fields], Body]


class Scene(BatchMethod):
    """The walls and entities that queries run against: the request's own, a map's or a world's."""

    @abstractmethod
    def _ask(self, name: str, encode: Encode) -> Any:
        """Sends the query to this scene's URL, and returns the reply."""

    @overload
    def visible(self, request: q.TargetRequest) -> q.Sighting: ...

    @overload
    def visible(self, request: q.TargetsRequest) -> q.Sightings: ...

    @overload
    def visible(self, request: q.SeenRequest) -> q.Seen: ...

    def visible(self, request: Any) -> Any:
        """Tests whether the observer sees one target or several, or lists the entities it sees."""
        return self._query("visible", request)

    @overload
    def reflect(self, request: q.MirrorRequest) -> q.Mirrored: ...

    @overload
    def reflect(self, request: q.BallRequest) -> q.Ball: ...

    def reflect(self, request: Any) -> Any:
        """Mirrors a velocity, or steps a ball that bounces."""
        return self._query("reflect", request)

    @overload
    def nearest(self, request: q.ClosestPointRequest) -> q.ClosestPoint: ...

    @overload
    def nearest(self, request: q.NeighboursRequest) -> q.Neighbours: ...

    def nearest(self, request: Any) -> Any:
        """Finds the closest point of a shape, or the closest things in the scene."""
        return self._query("nearest", request)

    @overload
    def overlap(self, request: q.RelationRequest) -> q.Relation: ...

    @overload
    def overlap(self, request: q.AreaRequest) -> q.Occupants: ...

    @overload
    def overlap(self, request: q.PairsRequest) -> q.Pairs: ...

    def overlap(self, request: Any) -> Any:
        """Compares two shapes, finds what overlaps one shape, or finds all overlapping pairs."""
        return self._query("overlap", request)

    def home(self, request: q.HomeRequest) -> q.Flight:
        """Flies a missile for `dt` seconds."""
        return typing.cast(q.Flight, self._query("home", request))

    @overload
    def cast(self, request: q.CastAllRequest) -> q.AllHits: ...

    @overload
    def cast(self, request: q.CastRequest) -> q.FirstHit: ...

    def cast(self, request: Any) -> Any:
        """Finds what a ray or a swept shape hits."""
        return self._query("cast", request)

    def move(self, request: q.MoveRequest) -> q.Movement:
        """Moves a body, sliding along what it meets."""
        return typing.cast(q.Movement, self._query("move", request))

    def view(self, request: q.ViewRequest) -> q.View:
        """Computes the region that an observer sees."""
        return typing.cast(q.View, self._query("view", request))

    @overload
    def path(self, request: q.RouteRequest) -> q.Route: ...

    @overload
    def path(self, request: q.HearingRequest) -> q.Hearing: ...

    def path(self, request: Any) -> Any:
        """Finds the shortest way to a goal, or the entities that a sound reaches."""
        return self._query("path", request)

    def fog(self, request: q.FogRequest) -> "array[int]":
        """Returns 1 for each cell of the grid that is seen and 0 for each other, row by row."""
        reply = self._ask("fog", lambda extra: Packer().body({**request, **extra}))
        return typing.cast("array[int]", reply["cells"])

    def visible_lines(self, lines: Column, scene: Optional[q.SceneFields] = None) -> "array[int]":
        """Takes lines as [x0, y0, x1, y1, ...]. Returns 1 for each clear line, and otherwise 0."""
        reply = self._packed_query("visible", "lines", lines, scene or {})
        return typing.cast("array[int]", reply["visible"])

    def cast_rays(
        self, rays: Column, scene: Optional[q.SceneFields] = None, *, channel: Channel = "shots"
    ) -> "array[float]":
        """Takes rays as [x0, y0, x1, y1, ...]. Returns the fraction at which each hits, or -1."""
        reply = self._packed_query("cast", "rays", rays, dict(scene or {}, channel=channel))
        return typing.cast("array[float]", reply["fractions"])

    def _batch(self, name: str, items: Sequence[Any]) -> list[Any]:
        return with_errors(
            self._ask(name, lambda extra: json_body([{**item, **extra} for item in items]))
        )

    def _query(self, name: str, request: Any) -> Any:
        return self._ask(name, lambda extra: json_body({**request, **extra}))

    def _packed_query(self, name: str, field: str, column: Column, request: Any) -> Any:
        packer = Packer()
        document = {**request, field: packer.add(copy_column(column))}
        return self._ask(name, lambda extra: packer.body({**document, **extra}))
