"""All that is needed to make a world again: its state a little while ago, and the ticks since.

Playing those again brings back what no PUT can: the history, and who is lingering.
"""

from collections import deque
from collections.abc import Iterable
from typing import Optional

from ._codec import Fields
from ._mirror import Mirror, Step, entity_of
from ._writes import plain_fields
from .values import Point

# Bounds the memory and the time of a rebuild, even while the game's clock stands still.
_MOST_STEPS = 1024


class Journal:
    def __init__(self, setup: Fields, replay: Optional[float]) -> None:
        self._mirror = Mirror(setup)
        self._steps: deque[Step] = deque()
        self._replay = replay
        self._time = self._mirror.time
        # How far back the daemon's answers depend on the past: the history, or the longest linger.
        self._memory: float = setup.get("history", 0)
        self._note_lingers(map(entity_of, setup.get("entities", ())))

    @property
    def tick(self) -> int:
        """The number of the last tick."""
        return self._mirror.tick + len(self._steps)

    def record(self, writes: Fields, slid: list[Point]) -> None:
        self._note_lingers(writes["upsert"])
        self._time = writes.get("time", self._time)
        steps = self._steps
        steps.append(Step(writes, slid, self._time))

        horizon = self._time - (self._memory if self._replay is None else self._replay)
        while len(steps) > _MOST_STEPS or (steps and steps[0].time <= horizon):
            self._mirror.apply(steps.popleft())

    def restoration(self) -> tuple[Fields, list[Fields]]:
        """The body of a PUT, and the ticks to play after it; the last has the number `tick`."""
        setup, ticks = self._mirror.restoration()
        return setup, ticks + [step.writes for step in self._steps]

    def _note_lingers(self, entities: Iterable[Fields]) -> None:
        for entity in entities:
            for sense in (entity.get("watch"), entity.get("cull")):
                if isinstance(sense, dict):
                    self._memory = max(self._memory, plain_fields(sense).get("linger", 0))
