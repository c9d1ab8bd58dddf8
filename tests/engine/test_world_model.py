"""Random ticks against a naive model, which keeps plain dictionaries and asks stateless queries."""

import os
import random

import numpy as np
import pytest

from harness import assert_contains

WORLD, TICK = "/worlds/model", "/worlds/model/tick"
SEEDS = 16 if os.environ.get("SIGHTLINE_SLOW") == "1" else 2
IDS = [*range(8), *"abcdef"]
CORNER_CUT = 0.2  # the most by which a path that is sampled 32 times strays
WALL_IDS = [*range(6), "door", "gate"]
SENSES = {"sight": "watch", "relevant": "cull", "sensors": "sensor"}
FILTER_FIELDS = "layers", "exclude", "exclude_teams"


def random_point(rng):
    return [rng.uniform(0, 20), rng.uniform(0, 20)]


def random_wall(rng, name):
    return {"id": name, "type": "segment", "a": random_point(rng), "b": random_point(rng)}


def random_sense(rng, **options):
    options.update(layers=[rng.choice("xy")], exclude=rng.sample(IDS, 2), exclude_teams=[1])
    return {name: value for name, value in options.items() if rng.random() < 0.3}


def random_fields(rng):
    return {
        "position": random_point(rng), "radius": rng.uniform(0.1, 3), "team": rng.choice([1, "t"]),
        "layers": rng.sample("xy", rng.randrange(3)), "facing": rng.randrange(360),
        "fov": rng.randrange(90, 360), "range": rng.uniform(5, 15),
        "watch": random_sense(rng, lose_range=16, linger=rng.choice([1, 2.5])),
        "cull": {"margin": 0, **random_sense(rng, range=12, linger=2)},
        "sensor": random_sense(rng) if rng.random() < 0.5 else False,
    }


def random_change(rng, name, is_new):
    fields = random_fields(rng)
    kept = {key for key in fields if rng.random() < (0.7 if is_new else 0.15)}
    change = {key: fields[key] for key in sorted(kept | {"position"} if is_new else kept)}
    unset = [key for key in fields if key not in kept | {"position"} and rng.random() < 0.05]
    return {"id": name, **change, "unset": unset, "teleport": rng.random() < 0.3}


def random_tick(rng, model):
    remove, remove_walls = rng.sample(IDS, rng.randrange(3)), rng.sample(WALL_IDS, rng.randrange(2))
    staying = [name for name in model.entities if name not in remove]
    placed = rng.sample(staying, len(staying) // 3)
    return {
        "tick": model.tick + 1, "time": model.time + rng.choice([0, 0.5, 1]),
        "remove": remove, "remove_walls": remove_walls,
        "upsert": [random_change(rng, name, name not in staying)
                   for name in rng.sample(IDS, rng.randrange(5))],
        "upsert_walls": [{"id": name, "open": rng.random() < 0.5}
                         if name in model.walls and name not in remove_walls
                         else random_wall(rng, name) for name in rng.sample(WALL_IDS, 1)],
        "place": {"ids": placed, "positions": [n for _ in placed for n in random_point(rng)]},
        "slide": [{"id": name, "by": [rng.uniform(-4, 4), rng.uniform(-4, 4)], "layers": ["x"]}
                  for name in rng.choices(staying, k=2 if staying else 0)],
        "full": rng.random() < 0.3,
    }


class Model:
    def __init__(self, client, walls):
        self.client = client
        self.tick = self.time = 0
        self.walls = {wall["id"]: dict(wall) for wall in walls}
        self.entities = {}
        self.paths, self.sampled = {}, set()  # of the last tick; sampled paths cut their corners
        self.lost_times = {kind: {} for kind in SENSES}  # by owner, then by target

    def plain(self, name):
        fields = self.entities[name]
        return {**{key: fields[key] for key in fields if key not in SENSES.values()},
                "sensor": "sensor" in fields}

    def ask(self, query, **body):
        return self.client.ask(f"/{query}", {
            "walls": list(self.walls.values()),
            "entities": [self.plain(name) for name in self.entities], **body})

    def write(self, tick):
        """Returns what each slide gave, and where each path starts: a jump or a spawn is none."""
        self.tick, self.time = tick["tick"], tick["time"]
        for name in tick["remove"]:
            self.entities.pop(name, None)
            for sets in self.lost_times.values():
                for lost_times in [*sets.values(), sets]:
                    lost_times.pop(name, None)
        starts = {name: dict(fields) for name, fields in self.entities.items()}
        for name in tick["remove_walls"]:
            self.walls.pop(name, None)
        for change in tick["upsert"]:
            fields = {**self.entities.get(change["id"], {}), **change}
            self.entities[change["id"]] = {
                key: value for key, value in fields.items()
                if key not in ["unset", "teleport", *change["unset"]] and value is not False}
            if change["teleport"]:
                starts.pop(change["id"], None)
        for change in tick["upsert_walls"]:
            self.walls.setdefault(change["id"], {}).update(change)
        for row, name in enumerate(tick["place"]["ids"]):
            self.entities[name]["position"] = tick["place"]["positions"][2 * row:2 * row + 2]
        placed = {name: dict(fields) for name, fields in self.entities.items()}
        self.paths = {name: [starts.get(name, fields)["position"], fields["position"]]
                      for name, fields in placed.items()}
        self.sampled = set()
        slid = [self.slide(slide) for slide in tick["slide"]]
        for name, fields in placed.items():
            if fields["position"] != self.entities[name]["position"]:
                starts.setdefault(name, fields)
        return slid, starts

    def slide(self, slide):
        moved = self.ask("move", position=slide["id"], by=slide["by"], layers=slide["layers"])
        if moved["contacts"]:
            self.sampled.add(slide["id"])
            self.paths[slide["id"]] += [
                self.ask("move", position=slide["id"], layers=slide["layers"],
                         by=[part * share for part in slide["by"]])["position"]
                for share in np.linspace(1e-9, 1, 32)]
        self.paths[slide["id"]].append(moved["position"])
        self.entities[slide["id"]]["position"] = moved["position"]
        return {"id": slide["id"], **moved}

    def selected(self, kind, owner):
        sense = self.entities[owner][SENSES[kind]]
        everyone = self.ask("nearest", point=[0, 0], k=len(IDS),
                            **{key: sense[key] for key in FILTER_FIELDS if key in sense})
        return {near["id"] for near in everyone["nearest"]} - {owner}

    def sensed(self, kind, owner, **overrides):
        every_layer = [{}, {"layers": ["x", "y"]}]
        if kind == "sensors":
            return {name for where in every_layer
                    for name in self.ask("overlap", shape=owner, **where)["entities"]}
        observer = {**self.plain(owner), **overrides}
        return {name for where in every_layer
                for name in self.ask("visible", observer=observer, **where)["seen"]}

    def next_set(self, kind, owner, reported):
        """Culling may report too much, so the model checks only its bounds."""
        sense, before = self.entities[owner][SENSES[kind]], self.lost_times[kind].get(owner, {})
        selected = self.selected(kind, owner)
        if kind == "relevant":
            own_range = self.entities[owner].get("range")
            sensed = self.sensed(kind, owner, fov=360, range=sense.get("range", own_range))
            assert sensed & selected <= reported <= selected
            return dict.fromkeys(reported)
        sensed = self.sensed(kind, owner)
        if "lose_range" in sense:
            sensed |= self.sensed(kind, owner, range=sense["lose_range"]) & before.keys()
        lost = {name: self.time if time is None else time for name, time in before.items()}
        return {name: None if name in sensed else lost[name] for name in selected
                if name in sensed or self.time - lost.get(name, -99) < sense.get("linger", 0)}

    def sets(self, kind, reported):
        """Every owner's set, by ("entity", id) or ("team", id)."""
        self.lost_times[kind] = {
            name: self.next_set(kind, name, reported.get(("entity", name), set()))
            for name, fields in self.entities.items() if SENSES[kind] in fields}
        sets = {("entity", name): set(found) for name, found in self.lost_times[kind].items()}
        for name, found in self.lost_times[kind].items():
            team = self.entities[name].get("team")
            if team is not None and kind != "sensors":
                sets.setdefault(("team", team), set()).update(
                    other for other in found if self.entities[other].get("team") != team)
        return sets

    def phases(self, name):
        """The share of the tick at which the entity is at each point of its path."""
        lengths = np.cumsum([0, *np.hypot(*np.diff(self.paths[name], axis=0).T)])
        return lengths / (lengths[-1] or 1)

    def passed_through(self, sensor, starts, doubt):
        """Everything is a disc, so this is the nearest approach in the sensor's own frame."""
        def positions(name, phases):
            return np.interp(phases, self.phases(name), [complex(*at) for at in self.paths[name]])

        if "sensor" not in starts.get(sensor, {}):
            return
        for name in self.selected("sensors", sensor) & starts.keys():
            phases = np.union1d(self.phases(name), self.phases(sensor))
            offsets = positions(name, phases) - positions(sensor, phases)
            reach = sum(self.entities[one].get("radius", 0) for one in (sensor, name))
            reach += doubt if {sensor, name} & self.sampled else 0
            for start, move in zip(offsets, np.diff(offsets)):
                if move and abs(start + move * min(max((-start / move).real, 0), 1)) < reach:
                    yield name


def owner_of(row):
    return ("entity", row["entity"]) if "entity" in row else ("team", row["team"])


def add_up(sets, rows):
    """Applies the rows as a game would. Returns what was in both lists, by owner."""
    for row in rows:
        known, entered, left = sets.setdefault(owner_of(row), set()), row["entered"], row["left"]
        assert not known & set(entered) and set(left) <= known | set(entered)
        sets[owner_of(row)] = (known | set(entered)) - set(left)
    return {owner_of(row): set(row["entered"]) & set(row["left"]) for row in rows}


def check_rows(model, rows, expected, order_before, full):
    order = list(model.entities)
    owners = [owner_of(row) for row in rows]
    living = [name for kind, name in owners if kind == "entity" and name in order]
    assert len(set(owners)) == len(owners) and owners == sorted(owners, key=lambda one: one[0])
    assert living == sorted(living, key=order.index)
    assert not full or expected.keys() <= set(owners)
    for row in rows:
        assert row["entered"] == sorted(row["entered"], key=order.index)
        assert row["left"] == sorted(row["left"], key=(order_before + order).index)
        if full:
            assert row["seen"] == sorted(expected.get(owner_of(row), []), key=order.index)
        else:
            assert row["entered"] or row["left"]


@pytest.mark.parametrize("seed", range(SEEDS))
def test_random_ticks_agree_with_the_model(client, seed):
    rng = random.Random(seed)
    walls = [random_wall(rng, name) for name in WALL_IDS[:4]]
    client.put("/maps/model", {"walls": walls})
    client.put(WORLD, {"map": "model"} if seed % 2 else {"walls": walls})
    model, added_up = Model(client, walls), {kind: {} for kind in SENSES}
    for _ in range(40):
        tick, order_before = random_tick(rng, model), list(model.entities)
        reply = client.ask(TICK, tick)
        slid, starts = model.write(tick)
        assert_contains(reply["slid"], slid)
        for kind, sets in added_up.items():
            before = dict(sets)
            in_both = add_up(sets, reply[kind])
            expected = model.sets(kind, sets)
            assert {owner: sets[owner] for owner in sets if sets[owner]} == {
                owner: found for owner, found in expected.items() if found}
            check_rows(model, reply[kind], expected, order_before, tick["full"])
            for owner, found in expected.items():
                surely, perhaps = (
                    set(model.passed_through(owner[1], starts, doubt) if kind == "sensors" else [])
                    - found - before.get(owner, set()) for doubt in (-CORNER_CUT, CORNER_CUT))
                assert surely <= in_both.get(owner, set()) <= perhaps
        everywhere = {"type": "circle", "center": [0, 0], "radius": 999}
        assert client.ask(f"{WORLD}/overlap", {"shape": everywhere}) == model.ask(
            "overlap", shape=everywhere)
