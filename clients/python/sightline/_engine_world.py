"""A world in an engine: the methods of a client's World, with no recovery."""

import threading
import typing
from collections.abc import Callable, Mapping
from typing import Any, Optional

from ._codec import Body, Fields, Request, json_body, packed_tick_body
from ._fields import copy_place
from ._scene import Encode, Scene
from ._sets import Sets, empty_world_sets
from .errors import SightlineError, with_errors
from .schemas import PackedTickReply, Tick, TickReply


class EngineWorld(Scene):
    """A live world. Engine.create_world makes one.

    Ticks from several threads take turns. A tick that raises has not happened.
    """

    def __init__(
        self,
        name: str,
        epoch: int,
        tick: int,
        send: Callable[[Request], Any],
        remove: Callable[[str], None],
    ) -> None:
        self.name = name
        # Added to each request, as by a client's world. The epoch tells it from a later namesake.
        self._identity = {"epoch": epoch, "tick": None}
        self._tick = tick
        self._send = send
        self._remove = remove
        self._lock = threading.Lock()
        self._deleted = False

        self._sets = empty_world_sets()
        self.sight: Sets = self._sets["sight"]
        self.relevant: Sets = self._sets["relevant"]
        self.sensors: Sets = self._sets["sensors"]

    @property
    def last_tick(self) -> int:
        """The number of the last tick."""
        return self._tick

    def tick(self, tick: Optional[Tick] = None) -> TickReply:
        """Applies the writes, answers the queries, and reports how each set changed."""
        return typing.cast(TickReply, self._send_tick(tick or {}, json_body))

    def tick_packed(self, tick: Optional[Tick] = None) -> PackedTickReply:
        """Does the same as `tick`, but faster for a large world.

        The columns of `place` are sent as binary, and changes come back as columns.
        """
        return typing.cast(PackedTickReply, self._send_tick(tick or {}, packed_tick_body))

    def delete(self) -> None:
        """Removes the world from the engine. Later calls fail."""
        self._deleted = True
        self._remove(self.name)

    def _ask(self, name: str, encode: Encode) -> Any:
        return self._post(name, encode(self._identity))

    def _send_tick(self, tick: Mapping[str, Any], encode: Callable[[Fields], Body]) -> Fields:
        body = encode({**tick, "place": copy_place(tick), **self._identity})
        with self._lock:
            reply = self._post("tick", body)
            self._tick = reply["tick"]
            for name, sets in self._sets.items():
                sets.apply(reply[name])
        return {**reply, "results": with_errors(reply["results"])}

    def _post(self, action: str, body: Body) -> Any:
        if self._deleted:
            raise SightlineError("closed", f"the world {self.name} has been deleted")
        return self._send(Request("POST", ["worlds", self.name, action], body))
