"""The method `batch`, with an overload for each form of each query.

Generated from the OpenAPI document by clients/generator/generate_types.py. Do not edit.
"""

# A request with `target` or `all` also fits the form without it, which mypy calls an overlap.
# mypy: disable-error-code="misc"
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Literal, Union, overload

from . import schemas
from .errors import SightlineError


class BatchMethod(ABC):
    @abstractmethod
    def _batch(self, name: str, items: Sequence[Any]) -> list[Any]:
        """Sends the batch."""

    @overload
    def batch(
        self, name: Literal["visible"], items: Sequence[schemas.TargetRequest]
    ) -> list[Union[schemas.Sighting, SightlineError]]: ...

    @overload
    def batch(
        self, name: Literal["visible"], items: Sequence[schemas.TargetsRequest]
    ) -> list[Union[schemas.Sightings, SightlineError]]: ...

    @overload
    def batch(
        self, name: Literal["visible"], items: Sequence[schemas.SeenRequest]
    ) -> list[Union[schemas.Seen, SightlineError]]: ...

    @overload
    def batch(
        self, name: Literal["reflect"], items: Sequence[schemas.MirrorRequest]
    ) -> list[Union[schemas.Mirrored, SightlineError]]: ...

    @overload
    def batch(
        self, name: Literal["reflect"], items: Sequence[schemas.BallRequest]
    ) -> list[Union[schemas.Ball, SightlineError]]: ...

    @overload
    def batch(
        self, name: Literal["nearest"], items: Sequence[schemas.ClosestPointRequest]
    ) -> list[Union[schemas.ClosestPoint, SightlineError]]: ...

    @overload
    def batch(
        self, name: Literal["nearest"], items: Sequence[schemas.NeighboursRequest]
    ) -> list[Union[schemas.Neighbours, SightlineError]]: ...

    @overload
    def batch(
        self, name: Literal["overlap"], items: Sequence[schemas.RelationRequest]
    ) -> list[Union[schemas.Relation, SightlineError]]: ...

    @overload
    def batch(
        self, name: Literal["overlap"], items: Sequence[schemas.AreaRequest]
    ) -> list[Union[schemas.Occupants, SightlineError]]: ...

    @overload
    def batch(
        self, name: Literal["overlap"], items: Sequence[schemas.PairsRequest]
    ) -> list[Union[schemas.Pairs, SightlineError]]: ...

    @overload
    def batch(
        self, name: Literal["home"], items: Sequence[schemas.HomeRequest]
    ) -> list[Union[schemas.Flight, SightlineError]]: ...

    @overload
    def batch(
        self, name: Literal["cast"], items: Sequence[schemas.CastAllRequest]
    ) -> list[Union[schemas.AllHits, SightlineError]]: ...

    @overload
    def batch(
        self, name: Literal["cast"], items: Sequence[schemas.CastRequest]
    ) -> list[Union[schemas.FirstHit, SightlineError]]: ...

    @overload
    def batch(
        self, name: Literal["move"], items: Sequence[schemas.MoveRequest]
    ) -> list[Union[schemas.Movement, SightlineError]]: ...

    @overload
    def batch(
        self, name: Literal["fog"], items: Sequence[schemas.FogRequest]
    ) -> list[Union[schemas.Fog, SightlineError]]: ...

    @overload
    def batch(
        self, name: Literal["path"], items: Sequence[schemas.RouteRequest]
    ) -> list[Union[schemas.Route, SightlineError]]: ...

    @overload
    def batch(
        self, name: Literal["path"], items: Sequence[schemas.HearingRequest]
    ) -> list[Union[schemas.Hearing, SightlineError]]: ...

    @overload
    def batch(
        self, name: Literal["view"], items: Sequence[schemas.ViewRequest]
    ) -> list[Union[schemas.View, SightlineError]]: ...

    def batch(self, name: str, items: Sequence[Any]) -> list[Any]:
        """Sends many queries in one request. A SightlineError stands for each item that fails."""
        return self._batch(name, items)
