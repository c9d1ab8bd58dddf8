"""The error classes: one for each of the daemon's codes, and one for each way to get no reply."""

from collections.abc import Iterable, Mapping
from typing import Any


class SightlineError(Exception):
    """The base of every error that this client raises.

    `path` is a JSON Pointer to the fault in the request, or "".
    """

    def __init__(self, code: str, message: str, path: str = "") -> None:
        super().__init__(code, message, path)
        self.code = code
        self.message = message
        self.path = path

    def __str__(self) -> str:
        return f"{self.message} (at {self.path})" if self.path else self.message


class InvalidError(SightlineError):
    """A field is missing, unknown or out of range, or a level file is malformed."""


class UnauthorizedError(SightlineError):
    """The token is missing or wrong."""


class ForbiddenError(SightlineError):
    """The daemon does not answer to this host name."""


class NotFoundError(SightlineError):
    """There is no such map, world or id."""


class MethodError(SightlineError):
    """The route does not take this method, as for a change to a map in a cluster."""


class ConflictError(SightlineError):
    """The world is stale, or the map is read-only."""


class TooLargeError(SightlineError):
    """The request exceeds a limit on size or count."""


class TooExpensiveError(SightlineError):
    """The answer would exceed a limit on work or memory."""


class StorageError(SightlineError):
    """The daemon's disk failed."""


class BusyError(SightlineError):
    """The daemon, or a proxy in front of it, was still busy when the time for retries ran out."""

    retry_after: float = 0


class UnreachableError(SightlineError):
    """No reply came. `__cause__` is the system's error."""


class TimedOutError(UnreachableError):
    """No reply came in time."""


class ProtocolError(SightlineError):
    """The server's certificate was refused, or its reply was not one of Sightline's."""


_CLASSES: dict[str, type[SightlineError]] = {
    "syntax": InvalidError,
    "invalid": InvalidError,
    "unauthorized": UnauthorizedError,
    "forbidden": ForbiddenError,
    "not_found": NotFoundError,
    "method": MethodError,
    "conflict": ConflictError,
    "too_large": TooLargeError,
    "too_expensive": TooExpensiveError,
    "storage": StorageError,
    "busy": BusyError,
}


def error_from(problem: Mapping[str, str]) -> SightlineError:
    kind = _CLASSES.get(problem["code"], SightlineError)
    return kind(problem["code"], problem["message"], problem.get("path", ""))


def with_errors(results: Iterable[Any]) -> list[Any]:
    """Turns each {"error": ...} in a list of results into an exception, which is not raised."""
    return [error_from(result["error"]) if "error" in result else result for result in results]
