"""The requests that store, tick and delete the daemon's copy of a world, and that rebuild it."""

import contextlib
import json
import uuid
from collections.abc import Mapping, Sequence
from typing import Any, Optional

from ._codec import JSON_TYPE, Body, Fields, Request, json_body, repack
from ._fields import get_field, without
from ._journal import RecordedTick, Replay
from ._retry import Retries
from ._sets import WorldSets, empty_world_sets
from ._snapshots import download_snapshot
from ._transport import Transport
from .errors import ConflictError, NotFoundError, SightlineError

# These fields of a tick change only its reply, so a replay leaves them out.
_REPLY_ONLY_FIELDS = ("queries", "full", "locate")


class RemoteWorld:
    def __init__(
        self,
        transport: Transport,
        uploads: Mapping[str, Request],
        name: str,
        map_name: Optional[str],
    ) -> None:
        self._transport = transport
        self._uploads = uploads
        self._name = name
        self._route = ["worlds", name]
        # The request that stored the world's map, if this client made that request.
        self._upload = uploads.get(map_name) if isinstance(map_name, str) else None

    def post(self, retries: Retries, action: str, body: Body) -> Any:
        """Every retry sends the same bytes, so the daemon never applies a tick twice."""
        return retries.run(self._transport.send, Request("POST", [*self._route, action], body))

    def delete(self, retries: Retries) -> None:
        retries.run(self._transport.delete, self._route)

    def put(self, retries: Retries, document: Fields) -> None:
        """Stores the world on the map that it began with, and the map too if that is missing."""
        transport = self._transport

        def put_world(fields: Fields) -> None:
            retries.run(transport.send, Request("PUT", self._route, json_body(fields)))

        # A snapshot that was taken after the map was replaced lists every wall and names no map.
        upload = self._upload if get_field(document, "map") else None
        if upload and upload != self._uploads.get(upload.route[1]):
            # The map has been replaced or deleted. A world keeps its map, so any name will do.
            route = ["maps", f"rebuild-{document['epoch']}"]
            retries.run(transport.send, upload._replace(route=route))
            try:
                put_world({**without(document, ["map"]), "map": route[1]})
            finally:
                retries.run(transport.delete, route)
            return
        try:
            put_world(document)
        except NotFoundError:
            if not upload:
                raise
            retries.run(transport.send, upload)
            put_world(document)

    def rebuild(self, retries: Retries, replay: Replay) -> tuple[str, WorldSets]:
        """Makes a new copy of the world, and returns that copy's epoch and sets."""
        # A new epoch marks every older copy as stale, whichever daemon has it.
        epoch = str(uuid.uuid4())
        self.put(retries, {**json.loads(replay.snapshot.content), "epoch": epoch})

        sets = self._play(retries, epoch, replay.backlog, empty_world_sets())
        if replay.backlog:
            self._clear_past(epoch)
        return epoch, self._play(retries, epoch, replay.window, sets)

    def _play(
        self, retries: Retries, epoch: str, ticks: Sequence[RecordedTick], sets: WorldSets
    ) -> WorldSets:
        """Sends the ticks again, and returns the sets that they leave.

        The game has had their replies, so every event in the new replies is dropped.
        """
        def edit(sent: Fields) -> Fields:
            return {**without(sent, _REPLY_ONLY_FIELDS), "epoch": epoch}

        for index, tick in enumerate(ticks):
            reply = self.post(retries, "tick", repack(tick.body, edit))
            if reply.get("reset"):
                if index > 0:
                    raise ConflictError("conflict", "the daemon restarted during a rebuild")
                sets = empty_world_sets()
            for name, tracked in sets.items():
                tracked.apply(reply[name])
        return sets

    def _clear_past(self, epoch: str) -> None:
        """Stores the world over itself, which empties its history and sets.

        The rebuilt world then depends on the replay window alone, and not on when the snapshot
        happened to be taken. The rebuild is still correct if this step fails.
        """
        with contextlib.suppress(SightlineError):
            snapshot = download_snapshot(self._transport, self._name, epoch)
            self._transport.send(Request("PUT", self._route, Body(JSON_TYPE, snapshot.content)))
