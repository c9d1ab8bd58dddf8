"""Client for Sightline, the collision and visibility service for game servers.

The types of requests and replies are in the module `schemas`.
"""

from . import queries, schemas, ticks, values  # noqa: F401
from ._client import Client
from ._engine import Engine
from ._engine_world import EngineWorld
from ._scene import Scene
from ._sets import Sets
from ._world import World
from .errors import (
    BusyError,
    ConflictError,
    ForbiddenError,
    InvalidError,
    MethodError,
    NotFoundError,
    ProtocolError,
    SightlineError,
    StorageError,
    TimedOutError,
    TooExpensiveError,
    TooLargeError,
    UnauthorizedError,
    UnreachableError,
)

__all__ = [
    "BusyError",
    "Client",
    "ConflictError",
    "Engine",
    "EngineWorld",
    "ForbiddenError",
    "InvalidError",
    "MethodError",
    "NotFoundError",
    "ProtocolError",
    "Scene",
    "Sets",
    "SightlineError",
    "StorageError",
    "TimedOutError",
    "TooExpensiveError",
    "TooLargeError",
    "UnauthorizedError",
    "UnreachableError",
    "World",
]
