"""A game for mypy to check. Each `type: ignore` marks a mistake that the types must catch."""

from array import array

from sightline import Client, Engine, SightlineError, World


def predict(engine: Engine) -> list[object]:
    world = engine.create_world("view", {"map": "yard"})
    world.move({"position": [0, 0]})  # type: ignore[typeddict-item]
    return [world.tick()["slid"], engine.request("GET", "/maps")[1].decode()]


def shoot(world: World) -> list[object]:
    reply = world.tick_packed({"time": 1, "locate": True, "upsert": [
        {"id": 1, "position": [0, 0], "velocity": [9, 0], "projectile": {"homing": True}}]})
    event = reply["projectiles"][0]
    print(event["victims"])  # type: ignore[typeddict-item]
    return [event["blast"][0]["exposure"], reply["located"]["positions"][0]]


def play(client: Client) -> list[object]:
    distance: float = client.visible({"observer": (0, 0), "target": "ogre"})["distance"]
    seen = client.visible({"observer": 1, "layers": ["a"]})["seen"]
    hits = client.map("yard").cast({"from": [0, 0], "to": {"x": 1, "y": 1}, "all": True})["hits"]
    hit = client.cast({"from": [0, 0], "direction": 90, "range": 5})["hit"]
    flight = client.home({"missile": {"position": [0, 0], "heading": 0, "speed": 1}, "dt": 1})
    client.home({"missile": flight["missile"], "dt": 1})
    view, = client.batch("view", [{"observer": {"position": [0, 0], "range": 9}}])
    print(view["area"])  # type: ignore[index]
    client.visible({"observer": [0, 0], "traget": [1, 1]})  # type: ignore
    client.move({"position": [0, 0]})  # type: ignore[typeddict-item]

    world = client.create_world("match", client.get_world("saved"))
    reply = world.tick_packed({
        "place": {"ids": ["a"], "positions": array("f", [0, 0])},
        "upsert_walls": [{"id": "door", "open": True}],
        "queries": [{"cast": {"from": 1, "direction": 0, "range": 9}}],
    })
    area = 0 if isinstance(view, SightlineError) else view["area"]
    return [distance, seen, hits[0]["point"], hit, area, reply["sight"]["entered"].tobytes()]
