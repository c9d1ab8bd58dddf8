# A request with a `target` or `all` also fits the plainer form, which mypy calls an overlap.
# mypy: disable-error-code="misc"
import typing
from abc import ABC, abstractmethod
from array import array
from collections.abc import Callable, Sequence
from typing import Any, Literal, Optional, TypeVar, Union, overload

from . import queries as q
from ._codec import Body, Fields, Packer, copy_column, json_body
from .errors import SightlineError, with_errors
from .values import Channel, Column

# Writes a query's body, with the fields that its scene adds to every request.
Encode = Callable[[Fields], Body]

Reply = TypeVar("Reply")
Batch = list[Union[Reply, SightlineError]]


class Scene(ABC):
    """The queries, against the walls and entities in each request, a map, or a world."""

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
        """Whether the observer sees one target, each of several, or which entities."""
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
        """The closest point of a shape, or the closest things in the scene."""
        return self._query("nearest", request)

    @overload
    def overlap(self, request: q.RelationRequest) -> q.Relation: ...

    @overload
    def overlap(self, request: q.AreaRequest) -> q.Occupants: ...

    @overload
    def overlap(self, request: q.PairsRequest) -> q.Pairs: ...

    def overlap(self, request: Any) -> Any:
        """How two shapes meet, what overlaps one, or all overlapping pairs."""
        return self._query("overlap", request)

    def home(self, request: q.HomeRequest) -> q.Flight:
        """Flies a missile for `dt` seconds."""
        return typing.cast(q.Flight, self._query("home", request))

    @overload
    def cast(self, request: q.CastAllRequest) -> q.AllHits: ...

    @overload
    def cast(self, request: q.CastRequest) -> q.FirstHit: ...

    def cast(self, request: Any) -> Any:
        """What a ray or a swept shape hits."""
        return self._query("cast", request)

    def move(self, request: q.MoveRequest) -> q.Movement:
        """Moves a body, sliding along what it meets."""
        return typing.cast(q.Movement, self._query("move", request))

    def view(self, request: q.ViewRequest) -> q.View:
        """The region that an observer sees."""
        return typing.cast(q.View, self._query("view", request))

    @overload
    def batch(
        self, name: Literal["visible"], items: Sequence[q.TargetRequest]
    ) -> Batch[q.Sighting]: ...

    @overload
    def batch(
        self, name: Literal["visible"], items: Sequence[q.TargetsRequest]
    ) -> Batch[q.Sightings]: ...

    @overload
    def batch(self, name: Literal["visible"], items: Sequence[q.SeenRequest]) -> Batch[q.Seen]: ...

    @overload
    def batch(
        self, name: Literal["reflect"], items: Sequence[q.MirrorRequest]
    ) -> Batch[q.Mirrored]: ...

    @overload
    def batch(self, name: Literal["reflect"], items: Sequence[q.BallRequest]) -> Batch[q.Ball]: ...

    @overload
    def batch(
        self, name: Literal["nearest"], items: Sequence[q.ClosestPointRequest]
    ) -> Batch[q.ClosestPoint]: ...

    @overload
    def batch(
        self, name: Literal["nearest"], items: Sequence[q.NeighboursRequest]
    ) -> Batch[q.Neighbours]: ...

    @overload
    def batch(
        self, name: Literal["overlap"], items: Sequence[q.RelationRequest]
    ) -> Batch[q.Relation]: ...

    @overload
    def batch(
        self, name: Literal["overlap"], items: Sequence[q.AreaRequest]
    ) -> Batch[q.Occupants]: ...

    @overload
    def batch(
        self, name: Literal["overlap"], items: Sequence[q.PairsRequest]
    ) -> Batch[q.Pairs]: ...

    @overload
    def batch(self, name: Literal["home"], items: Sequence[q.HomeRequest]) -> Batch[q.Flight]: ...

    @overload
    def batch(
        self, name: Literal["cast"], items: Sequence[q.CastAllRequest]
    ) -> Batch[q.AllHits]: ...

    @overload
    def batch(self, name: Literal["cast"], items: Sequence[q.CastRequest]) -> Batch[q.FirstHit]: ...

    @overload
    def batch(self, name: Literal["move"], items: Sequence[q.MoveRequest]) -> Batch[q.Movement]: ...

    @overload
    def batch(self, name: Literal["view"], items: Sequence[q.ViewRequest]) -> Batch[q.View]: ...

    def batch(self, name: str, items: Sequence[Any]) -> list[Any]:
        """Many queries in one request. An item that fails has a SightlineError in its place."""
        return with_errors(
            self._ask(name, lambda extra: json_body([{**item, **extra} for item in items]))
        )

    def visible_lines(self, lines: Column, scene: Optional[q.SceneFields] = None) -> "array[int]":
        """For each line of [x0, y0, x1, y1, ...]: 1 if no wall blocks sight along it, else 0."""
        reply = self._packed_query("visible", "lines", lines, scene or {})
        return typing.cast("array[int]", reply["visible"])

    def cast_rays(
        self, rays: Column, scene: Optional[q.SceneFields] = None, *, channel: Channel = "shots"
    ) -> "array[float]":
        """For each ray of [x0, y0, x1, y1, ...]: how far along it the first wall is, or -1."""
        reply = self._packed_query("cast", "rays", rays, dict(scene or {}, channel=channel))
        return typing.cast("array[float]", reply["fractions"])

    def _query(self, name: str, request: Any) -> Any:
        return self._ask(name, lambda extra: json_body({**request, **extra}))

    def _packed_query(self, name: str, field: str, column: Column, request: Any) -> Any:
        packer = Packer()
        document = {**request, field: packer.add(copy_column(column))}
        return self._ask(name, lambda extra: packer.body({**document, **extra}))
