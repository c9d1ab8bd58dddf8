"""Past each limit comes a clear refusal, and the daemon goes on serving."""

import os
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

LOOK = {"observer": [0, 0], "target": [3, 4]}
PILE = {"pairs": True, "entities": [{"position": [0, 0], "radius": 1}] * 2000}
ENDLESS_BALL = {
    "position": [0, 0],
    "velocity": [1, 0],
    "dt": 1e15,
    "max_bounces": 10**15,
    "walls": [[[-1, -1], [-1, 1]], [[1, -1], [1, 1]]],
}
SHORT_BALL = {**ENDLESS_BALL, "dt": 4}
unsanitized = pytest.mark.skipif(
    "SIGHTLINE_SANITIZER" in os.environ, reason="a sanitizer changes the use of memory"
)


def assert_refused(client, reply, status, code, words):
    assert (reply.status, reply.error["code"]) == (status, code)
    assert words in reply.error["message"]
    assert client.ask("/visible", LOOK)["visible"]


def zigzag(edges):
    return [[i, i % 2] for i in range(edges + 1)]


@pytest.mark.parametrize(
    "flag, method, path, body_of",
    [
        ("--max-batch", "POST", "/visible", lambda n: [LOOK] * n),
        ("--max-entities", "POST", "/visible", lambda n: {**LOOK, "entities": [[1, 1]] * n}),
        ("--max-edges", "POST", "/visible", lambda n: {**LOOK, "walls": [zigzag(n)]}),
        ("--max-edges", "PUT", "/maps/m", lambda n: {"walls": [zigzag(1)] * n}),
        (
            "--max-nesting",
            "POST",
            "/visible?unknown=ignore",
            lambda n: '{"observer": [0, 0], "x": %s%s}' % ("[" * (n - 1), "]" * (n - 1)),
        ),
    ],
)
def test_a_count_is_taken_at_its_limit_and_refused_past_it(
    start_daemon, flag, method, path, body_of
):
    client = start_daemon(flag, 20).client()
    assert client.request(method, path, body_of(20)).status in (200, 201)
    assert_refused(client, client.request(method, path, body_of(21)), 413, "too_large", "20")


@pytest.mark.parametrize("opening", ["[", '{"a":'])
def test_endless_nesting_is_refused(client, opening):
    assert_refused(client, client.post("/visible", opening * 10**6), 413, "too_large", "nested")


def test_maps_are_limited_but_can_be_replaced(start_daemon):
    client = start_daemon("--max-maps", 1).client()
    assert client.put("/maps/a", {"walls": []}).status == 201
    assert_refused(client, client.put("/maps/b", {"walls": []}), 413, "too_large", "delete one")
    assert client.put("/maps/a", {"walls": []}).status == 200


@pytest.mark.parametrize("path, body", [("/overlap", PILE), ("/reflect", ENDLESS_BALL)])
def test_endless_work_is_refused(start_daemon, path, body):
    client = start_daemon("--max-work", 10**6).client()
    assert_refused(client, client.post(path, body), 422, "too_expensive", "work")


def test_a_runaway_item_fails_alone_but_many_fail_the_batch(start_daemon):
    client = start_daemon("--max-work", 10**6).client()
    runaway, sound = client.ask("/reflect", [ENDLESS_BALL, SHORT_BALL])
    assert (runaway["error"]["code"], runaway["error"]["path"]) == ("too_expensive", "/0")
    assert sound == client.ask("/reflect", SHORT_BALL)
    reply = client.post("/reflect", [ENDLESS_BALL] * 1000)
    assert_refused(client, reply, 422, "too_expensive", "in parts")


@pytest.mark.parametrize("threads", [1, 3])
def test_the_work_of_a_column_is_counted(start_daemon, threads):
    client = start_daemon("--max-work", 10**5, "--threads", threads).client()
    client.put("/maps/m", {"walls": [[[0, 1], [9, 1]]] * 100})
    reply = client.post("/maps/m/cast", {"rays": [1, 0, 1, 2] * 50_000})
    assert_refused(client, reply, 422, "too_expensive", "work")


@pytest.mark.parametrize("path, body", [("/overlap", PILE), ("/visible", [LOOK] * 5000)])
def test_a_reply_is_limited(start_daemon, path, body):
    client = start_daemon("--max-reply", "64K").client()
    assert_refused(client, client.post(path, body), 422, "too_expensive", "65536 bytes")


def test_working_memory_is_limited_but_a_batch_needs_little(start_daemon):
    client = start_daemon("--max-request-memory", "1M").client()
    reply = client.post("/visible", {**LOOK, "entities": [[1, 1]] * 50_000})
    assert_refused(client, reply, 422, "too_expensive", "memory")
    assert len(client.ask("/visible", [LOOK] * 50_000)) == 50_000


def test_a_small_grid_cannot_stand_for_a_vast_one(client):
    reply = client.put("/maps/vast", {"grid": {"rows": ["#" * 200_000] + [""] * 200_000}})
    assert_refused(client, reply, 422, "too_expensive", "limit")


def test_a_full_daemon_is_busy_until_a_map_is_deleted(start_daemon):
    client = start_daemon("--max-memory", "16M").client()
    body = {"walls": [zigzag(5000)]}
    for count in range(200):
        reply = client.put(f"/maps/m{count}", body)
        if reply.status != 201:
            break
    assert count > 1
    assert_refused(client, reply, 503, "busy", "memory")
    assert "Retry-After" in reply.headers
    for index in range(count):
        assert client.delete(f"/maps/m{index}").status == 200
    assert client.put("/maps/again", body).status == 201


def test_a_request_too_heavy_to_be_quick_gets_its_whole_answer(client):
    count = len(PILE["entities"]) // 2
    pairs = client.ask("/overlap", {**PILE, "entities": PILE["entities"][:count]})["pairs"]
    assert len(pairs) == count * (count - 1) // 2


def test_the_default_limits_are_above_what_games_bring(client):
    assert len(client.ask("/visible", [LOOK] * 100_000)) == 100_000
    walls = [[[i % 500, i // 500], [i % 500 + 0.5, i // 500]] for i in range(200_000)]
    assert client.put("/maps/large", {"walls": walls}).json["walls"] == 200_000
    assert client.delete("/maps/large").status == 200


@unsanitized
@pytest.mark.slow
def test_no_mix_of_requests_kills_a_daemon_capped_at_two_gibibytes(start_daemon):
    daemon = start_daemon("--threads", 4, prefix=["prlimit", f"--as={2 << 30}"])
    size = 40 << 20
    pile = {"pairs": True, "entities": [{"position": [0, 0], "radius": 1}] * 20_000}
    unknown_id = b'{"observer": "\\n' + b"x" * size + b'"}'
    requests = [
        ("POST", "/visible", b'{"lines": [' + b"0," * (size // 2) + b"0]}"),
        ("POST", "/visible", b'{"walls": [' + b"{}," * (size // 3) + b"0]}"),
        ("POST", "/visible", b"{" + b"".join(b'"%d":0,' % i for i in range(10**6)) + b'"":0}'),
        ("POST", "/visible", unknown_id),
        ("POST", "/visible", b"[" + b"0," * 999_999 + b"0]"),
        ("POST", "/overlap", pile),
        ("POST", "/reflect", ENDLESS_BALL),
        ("PUT", "/maps/{}", b'{"walls": [' + b"[[0,0],[1,1]]," * 900_000 + b"[0,0]]}"),
        ("PUT", "/maps/{}", {"grid": {"rows": ["#." * 400, ".#" * 400] * 400}}),
    ]

    def send(turn):
        method, path, body = requests[turn % len(requests)]
        try:
            status = daemon.client().request(method, path.format(turn), body).status
        except ConnectionError:  # refused before the whole body had been sent
            status = 503
        answers = {404} if body is unknown_id else {200, 201, 400}
        assert status in answers | {413, 422, 503}

    with ThreadPoolExecutor(12) as pool:
        list(pool.map(send, range(6 * len(requests))))
    assert daemon.client().ask("/visible", LOOK)["visible"]
    with open(f"/proc/{daemon.process.pid}/status") as status:
        peak_kibibytes = int(re.search(r"VmHWM:\s*(\d+)", status.read())[1])
    assert peak_kibibytes < 1.5 * (1 << 20)
