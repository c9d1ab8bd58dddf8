"""Fog of war and blasts, as a game asks for them. tests/core/test_fog.c checks the geometry."""

import pytest

WORLD = "/worlds/fog"
CORRIDOR = {"size": [6, 1]}


@pytest.fixture
def dungeon(client):
    client.put(WORLD, {
        "history": 1,
        "walls": [{"id": "door", "type": "box", "min": [2, 0], "max": [3, 1]},
                  {"type": "segment", "a": [4, 0], "b": [4, 1], "blocks": ["shots"]}],
        "entities": [{"id": "knight", "team": "red", "position": [0.5, 0.5], "range": 4},
                     {"id": "scout", "team": "red", "position": [5.5, 0.5], "range": 0},
                     {"id": "orc", "team": "blue", "position": [3.5, 0.5], "radius": 0.25}]})
    client.ask(f"{WORLD}/tick", {"time": 1})
    return client


def cells(client, **request):
    return client.ask(f"{WORLD}/fog", {"grid": CORRIDOR, **request})["cells"]


def test_a_team_lights_what_its_members_see(dungeon):
    assert cells(dungeon, team="red") == [1, 1, 0, 0, 0, 1]
    assert cells(dungeon, observers=["knight", "scout"]) == [1, 1, 0, 0, 0, 1]
    assert cells(dungeon, team="red", any=True) == [1, 1, 1, 0, 0, 1]
    assert cells(dungeon, team="blue") == [0, 0, 0, 1, 1, 1]
    assert cells(dungeon, team="blue", channel="shots") == [0, 0, 0, 1, 0, 0]
    assert cells(dungeon, team="fallen") == cells(dungeon, observers=[]) == [0] * 6


def test_a_tick_gives_the_fog_after_its_changes_and_history_the_fog_before(dungeon):
    reply = dungeon.ask(f"{WORLD}/tick", {
        "time": 1.5, "upsert_walls": [{"id": "door", "open": True}],
        "queries": [{"fog": {"team": "red", "grid": CORRIDOR}}]})
    assert reply["results"] == [{"cells": [1] * 6}]
    assert cells(dungeon, team="red", at=1) == [1, 1, 0, 0, 0, 1]


def test_rows_run_from_the_least_y_and_cells_may_be_oblong(client):
    grid = {"size": [2, 3], "cell": [10, 2], "origin": [-10, 100]}
    reply = client.ask("/fog", {"observers": [{"position": [5, 101], "range": 2}], "grid": grid})
    assert reply == {"cells": [0, 1, 0, 1, 0, 0]}


@pytest.mark.parametrize("fields, code, path, words", [
    ({"observers": []}, "invalid", "/grid", "takes a grid"),
    ({"grid": CORRIDOR}, "invalid", "/observers", "observers or a team"),
    ({"grid": CORRIDOR, "team": 1, "observers": []}, "invalid", "/observers", "or a team"),
    ({"grid": {}, "team": 1}, "invalid", "/grid/size", "[columns, rows]"),
    ({"grid": {"size": 4}, "team": 1}, "invalid", "/grid/size", "[columns, rows]"),
    ({"grid": {"size": [4, 1.5]}, "team": 1}, "invalid", "/grid/size/1", "whole"),
    ({"grid": {"size": [4, 1], "cell": 0}, "team": 1}, "invalid", "/grid/cell", "above 0"),
    ({"grid": CORRIDOR, "observers": [[0, 0], "ghost"]}, "not_found", "/observers/1", "ghost"),
    ({"grid": {"size": [10**9, 10**9]}, "team": 1}, "too_expensive", "", "at most 4194304 cells"),
])
def test_a_bad_request_names_its_cause(client, fields, code, path, words):
    error = client.post("/fog", fields).error
    assert (error["code"], error.get("path", "")) == (code, path)
    assert words in error["message"]


@pytest.mark.parametrize("when", [{}, {"at": 1}])
def test_a_blast_says_of_each_entity_what_a_look_at_it_does(dungeon, when):
    dungeon.ask(f"{WORLD}/tick", {"time": 1.5, "upsert": [{"id": "orc", "position": [4.5, 1.9]}]})
    blast = {"observer": [3.5, 0.1], "exposure": True, "channel": "shots", **when}
    reply = dungeon.ask(f"{WORLD}/visible", blast)
    assert reply["seen"] == ["orc"]
    look = dungeon.ask(f"{WORLD}/visible", {**blast, "target": "orc"})
    assert 0 < look["exposure"] <= 1
    assert reply["results"] == [
        {"id": "orc", **{name: look[name] for name in ("distance", "angle", "exposure")}}]
