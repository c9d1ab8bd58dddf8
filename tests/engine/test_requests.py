"""Requests as clients really send them, and what they are told when they get one wrong."""

import json

import pytest

LOOK = '{"observer": {"position": [0, 0], "fov": 90}, "target": [3, 4]}'
AT_ORIGIN = {"observer": [0, 0]}
MISSILE = {"position": [0, 0], "heading": 0, "speed": 1}


def observer(**fields):
    return {"observer": {"position": [0, 0], **fields}}


def wall(**fields):
    return {**AT_ORIGIN, "walls": [fields]}


@pytest.mark.parametrize(
    "path, body",
    [
        ("/visible", "\ufeff" + LOOK),
        ("/visible", "\r\n\t " + json.dumps(json.loads(LOOK), indent=2).replace("\n", "\r\n")),
        ("/visible", '{"Observer":{"POSITION":{"X":0,"Y":0},"_fov":9e1},"tar_get":[3.0,4E0]}'),
        ("/visible", '{"observer":{"position":[-0,1e-999],"f\\u006fv":90},"target":[3,4]}'),
        ("/visible", LOOK.replace('"fov"', '"range": null, "shape": null, "fov"')),
        ("/visible", LOOK.replace('"target"', '"targets": null, "walls": null, "target"')),
        ("/visible/", LOOK),
        ("/%76isible", LOOK),
        ("/visible?unknown=ignore&x=1", LOOK.replace('"fov"', '"hp": {"a": [1]}, "fov"')),
        ("/visible?plane=xz", LOOK),
        ("/visible?plane=xz", LOOK.replace("[3, 4]", "[3, 99, 4]")),
        ("/visible?plane=XZ", LOOK.replace("[3, 4]", '{"x": 3, "z": 4}')),
        ("/visible?plane=xy", LOOK.replace("[3, 4]", '{"z": 99, "y": 4, "x": 3}')),
    ],
)
def test_spellings_of_one_request_get_the_same_bytes(client, path, body):
    assert client.post(path, body).body == client.post("/visible", LOOK).body


@pytest.mark.parametrize("kind", ["text/plain", "application/x-www-form-urlencoded", ""])
def test_any_content_type_will_do(client, kind):
    reply = client.post("/visible", LOOK, {"Content-Type": kind})
    assert (reply.status, reply.headers["Content-Type"]) == (200, "application/json")


@pytest.mark.parametrize(
    "id", [0, 100000, 2**53, "1", "", 'a"b\\c/', "\x00\x1f\n", "né 🙂", "x" * 5000], ids=range(9)
)
@pytest.mark.parametrize("escaped", [True, False])
def test_an_id_comes_back_as_given(client, id, escaped):
    body = json.dumps(
        {**AT_ORIGIN, "entities": [{"id": id, "position": [1, 1]}]}, ensure_ascii=escaped
    )
    (seen,) = client.ask("/visible", body)["seen"]
    assert (type(seen), seen) == (type(id), id)


@pytest.mark.parametrize(
    "number, text",
    [(0.1, "0.1"), (-0.0, "0"), (1e15, "1000000000000000"), (1 / 3, "0.3333333333333333")]
    + [(1.5e-9, "1.5e-09"), (5e-324, "5e-324"), (-123456.75, "-123456.75")],
)
def test_numbers_are_short_and_read_back_the_same(client, number, text):
    client.put("/maps/numbers", {"walls": [[number, 1]]})
    assert f'"at":[{text},1]' in client.get("/maps/numbers").body.decode()


# The query, the body, the error's path, and words that its message must hold.
INVALID = [
    ("visible", 5, "", "must be an object"),
    ("visible", {}, "/observer", "observer is missing"),
    ("visible", {"observer": None}, "/observer", "observer is missing"),
    ("visible", {"observer": {}}, "/observer/position", "position is missing"),
    ("visible", {"observer": True}, "/observer", "got a boolean"),
    ("visible", observer(fov=400), "/observer/fov", "fov must be from 0 to 360, got 400"),
    ("visible", observer(fov="wide"), "/observer/fov", '"quadrant"'),
    ("visible", observer(range=-1), "/observer/range", "0 or more"),
    ("visible", observer(range="5"), "/observer/range", 'got the string "5"'),
    ("visible", observer(range=1e16), "/observer/range", "1e15"),
    ("visible", observer(facing=[0, 0]), "/observer/facing", "non-zero"),
    ("visible", observer(rnage=5), "/observer/rnage", 'did you mean "range"?'),
    ("visible", {"observer": {"pos": [0, 0]}}, "/observer/pos", 'did you mean "position"?'),
    ("visible", observer(**{"a/b~": 1}), "/observer/a~1b~0", "unknown=ignore"),
    ("visible", observer(fov=1, FOV=1), "/observer/FOV", "repeated"),
    ("visible", '{"observer": [0, 0], "observer": [0, 0]}', "/observer", "repeated"),
    ("visible", '{"observer": null, "observer": [0, 0]}', "/observer", "repeated"),
    ("visible", observer(radius=1, shape=[0, 0]), "/observer/shape", "not both"),
    ("visible", observer(id=1.5), "/observer/id", "integer"),
    ("visible", observer(id=-1), "/observer/id", "integer"),
    ("visible", observer(id=2**53 + 1), "/observer/id", "2^53"),
    ("visible", observer(id=10**30), "/observer/id", "2^53"),
    ("visible", observer(layers="body"), "/observer/layers", "a list"),
    ("visible", {"Observer": {"Position": [0]}}, "/Observer/Position", "a vector"),
    ("visible", {"observer": [0, None]}, "/observer/1", "got null"),
    ("visible", {"observer": {"x": 0}}, "/observer/y", "y is missing"),
    ("visible", {"observer": {"x": 0, "y": 0, "z": 0}}, "/observer", "plane"),
    ("visible", {"observer": [0, 0, 0, 0]}, "/observer", "a list of 4"),
    ("visible", {**AT_ORIGIN, "target": [0, 0], "targets": []}, "/target", "does not belong"),
    ("visible", {**AT_ORIGIN, "targets": [[0, 0], []]}, "/targets/1", "a vector"),
    ("visible", {**AT_ORIGIN, "exposure": 1}, "/exposure", "true or false"),
    ("visible", {**AT_ORIGIN, "at": 1}, "/at", "/worlds/"),
    ("visible", {**AT_ORIGIN, "walls": {}}, "/walls", "a list"),
    ("visible", {**AT_ORIGIN, "walls": [[[0, 0]]]}, "/walls/0", "two or more"),
    ("visible", wall(a=[0, 0], b=[1, 1]), "/walls/0/type", "type is missing"),
    ("visible", wall(type="cirle"), "/walls/0/type", 'did you mean "circle"?'),
    ("visible", wall(type="circle", center=[0, 0]), "/walls/0/radius", "radius is missing"),
    ("visible", wall(type="point", at=[0, 0], radius=1), "/walls/0/radius", "a point takes at"),
    ("visible", wall(type="box", min=[1, 0], max=[0, 1]), "/walls/0/max", "less than min"),
    ("visible", wall(type="box", center=[0, 0], size=[-1, 1]), "/walls/0/size", "negative"),
    ("visible", wall(type="polygon", points=[[0, 0], [1, 1]]), "/walls/0/points", "three"),
    ("visible", wall(type="polygon", points=[[0, 0], [4, 4], [4, 0], [0, 4]]), "/walls/0", "2, 2"),
    ("visible", wall(type="point", at=[0, 0], blocks=["light"]), "/walls/0/blocks/0", '"sight"'),
    (
        "visible",
        wall(type="circle", center=[0, 0], radius=1, one_way=True),
        "/walls/0/one_way",
        "segment",
    ),
    (
        "visible",
        {**AT_ORIGIN, "Entities": [[0, 0], {"id": 0, "position": [1, 1]}]},
        "/Entities/1/id",
        "id",
    ),
    ("reflect", {"velocity": [1, 0]}, "/normal", "normal is missing"),
    ("reflect", {"position": [0, 0], "velocity": [1, 0]}, "/dt", "dt is missing"),
    ("reflect", {"position": [0, 0], "dt": 1}, "/velocity", "velocity is missing"),
    ("reflect", {"velocity": [1, 0], "normal": 0, "friction": 2}, "/friction", "from 0 to 1"),
    ("nearest", {"point": [0, 0], "k": 1.5}, "/k", "whole number"),
    ("nearest", {"point": [0, 0], "of": "wall"}, "/of", 'did you mean "walls"?'),
    ("nearest", {"point": [0, 0], "shape": [0, 0], "k": 1}, "/k", "does not belong"),
    ("overlap", {"a": [0, 0]}, "/b", "b is missing"),
    ("home", {"missile": MISSILE}, "/dt", "dt is missing"),
    ("home", {"missile": MISSILE, "dt": -1}, "/dt", "0 or more"),
    ("home", {"missile": {**MISSILE, "guidance": "x"}, "dt": 1}, "/missile/guidance", "pursuit"),
    ("home", {"missile": {**MISSILE, "speed": None}, "dt": 1}, "/missile/speed", "missing"),
    ("cast", {"from": [0, 0], "direction": 0}, "/range", "range is missing"),
    ("cast", {"from": [0, 0], "to": [1, 1], "range": 1}, "/range", "does not belong"),
    ("move", {"position": [0, 0]}, "/by", "by is missing"),
    ("view", observer(), "/observer/range", "range"),
    ("view", {**observer(range=1), "tolerance": 0}, "/tolerance", "above 0"),
]


@pytest.mark.parametrize("query, body, path, words", INVALID, ids=range(len(INVALID)))
def test_a_mistake_is_pointed_out_alone_and_in_a_batch(client, query, body, path, words):
    text = body if isinstance(body, str) else json.dumps(body)
    reply = client.post(f"/{query}", text)
    assert (reply.status, reply.error["code"], reply.error["path"]) == (400, "invalid", path)
    assert words in reply.error["message"]
    second = client.ask(f"/{query}", f"[{text}, {text}]")[1]
    assert second["error"] == {**reply.error, "path": "/1" + path}


def test_an_unknown_id_is_not_found(client):
    entities = [{"id": 1, "position": [0, 0]}]
    reply = client.post("/visible", {"observer": 1, "targets": [1, "1"], "entities": entities})
    assert reply.status == 404
    assert (reply.error["code"], reply.error["path"]) == ("not_found", "/targets/1")


@pytest.mark.parametrize(
    "body, line, column, words",
    [
        (b"", 1, 1, "end of file"),
        (b'{"observer": [0, 0]', 1, 19, "'}' expected"),
        (b'{\n  "observer": [0, 0],\n}', 3, 1, "near '}'"),
        (b'{"observer": [0, 0]} x', 1, 22, "end of file expected"),
        (b'{"observer": [NaN, 0]}', 1, 17, "JSON has no NaN"),
        (b'{"observer": [01, 0]}', 1, 15, "invalid token"),
        (b'{"observer": [1e999, 0]}', 1, 19, "overflow"),
        (b'{"observer": [1\x00, 0]}', 1, 16, "NUL"),
        (b"{'observer': [0, 0]}", 1, 2, "double quotes"),
        ('{"é": 1 2}'.encode(), 1, 9, "near '2'"),
        (b'{"observer": "\xe9"}', 1, 14, "UTF-8"),
        (LOOK.encode("utf-16"), 1, 1, "UTF-16"),
        (LOOK.encode("utf-16-le"), 1, 2, "UTF-16"),
        (f"[{LOOK},\n{LOOK},\n]".encode(), 3, 1, "near ']'"),
    ],
)
def test_a_syntax_error_says_where(client, body, line, column, words):
    error = client.post("/visible", body).error
    assert (error["code"], error["line"], error["column"]) == ("syntax", line, column)
    assert words in error["message"]


@pytest.mark.parametrize(
    "path, status, words",
    [
        ("/visable", 404, 'did you mean "visible"?'),
        ("/maps/m/vew", 404, 'did you mean "view"?'),
        ("/maps/m/visible/more", 404, "no route"),
        ("/visible%00", 404, "no route"),
        ("/maps/nowhere/visible", 404, 'no map "nowhere"'),
        ("/visible?plane=yz", 400, "xy or xz"),
        ("/visible?plane=xy&plane=xz", 400, "two planes"),
        ("/visible?plain=xz", 400, 'did you mean "plane"?'),
        ("/visible?unknown=%ff", 400, "\ufffd"),
    ],
)
def test_a_mistake_in_the_url_is_pointed_out(client, path, status, words):
    reply = client.post(path, LOOK)
    assert reply.status == status
    assert words in reply.error["message"]


@pytest.mark.parametrize(
    "method, path, allowed",
    [
        ("GET", "/visible", "POST"),
        ("PUT", "/maps/m/cast", "POST"),
        ("POST", "/maps", "GET, HEAD"),
        ("PATCH", "/maps/m", "GET, HEAD, PUT, DELETE"),
    ],
)
def test_a_wrong_method_is_told_the_right_ones(client, method, path, allowed):
    reply = client.request(method, path)
    assert (reply.status, reply.error["code"], reply.headers["Allow"]) == (405, "method", allowed)


@pytest.mark.parametrize("path, body, listed", [
    ("/home", {"warhead": 5}, "expected missile, dt, target"),
    ("/cast", {"angle": 5}, "expected from, to, direction, range"),
    ("/move", {"to": [0, 0]}, "expected position, by"),
    ("/cast", {"channel": "walls"}, "expected sight, motion or shots."),
    ("/cast?scale=2", {}, "expected plane, unknown"),
    ("/raycast", {}, "expected visible"),
    ("/trace", {}, "expected visible"),
])
def test_with_no_near_name_all_are_listed(client, path, body, listed):
    assert listed in client.post(path, body).error["message"]


@pytest.mark.parametrize("typo, meant", [
    ("missle", "missile"), ("misile", "missile"), ("td", "dt"), ("traget", "target"),
    ("aquire", "acquire"), ("acuqier", "acquire"), ("oath", "path"), ("target_id", "target"),
    ("entites", "entities"), ("entity", "entities"), ("exlude_team", "exclude_teams"),
])
def test_a_typo_gets_its_suggestion(client, typo, meant):
    assert f'did you mean "{meant}"?' in client.post("/home", {typo: 1}).error["message"]
