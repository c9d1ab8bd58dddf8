"""Projectiles through the Python client: packed columns, and recovery with every event once."""

from array import array

from gunfight import gunfight
from relay import lose_reply

MATCH = gunfight()


def test_no_fault_loses_or_doubles_an_event(connect, start_service, start_relay, tmp_path):
    relay = start_relay(start_service("--data", tmp_path, "--checkpoint", 0.05))
    calm = connect(unix=start_service().unix).create_world("match", MATCH["setup"])
    rebuilds = []
    world = connect(relay.url).create_world("match", MATCH["setup"],
                                            on_rebuild=lambda: rebuilds.append(1))
    kinds = set()
    for number, tick in enumerate(MATCH["ticks"]):
        if number in (20, 150, 280):
            relay.service.kill_and_restart()
        elif number % 50 == 5:
            relay.faults.append(lose_reply)
        expected, reply = calm.tick(tick), world.tick_packed(tick)
        assert reply["projectiles"] == expected["projectiles"]
        assert reply["located"] == {name: array("d", column)
                                    for name, column in expected["located"].items()}
        kinds |= {event["event"] for event in reply["projectiles"]}
    assert len(rebuilds) == 3
    assert kinds == {"bounce", "hit", "wall", "lock", "expired"}
