"""Who gets in: the token, Origin, Host and TLS."""

import shutil
import ssl
import subprocess

import pytest

from harness import Daemon
from wire import QUERY, batch, exchange, head, read_reply, request, run

TOKEN = "correct-horse"
BEARER = {"Authorization": f"Bearer {TOKEN}"}
FRIEND = "https://editor.example"


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    token_file = tmp_path_factory.mktemp("access") / "token"
    token_file.write_text(f"{TOKEN}\n")
    origins = f"http://localhost:5173/, {FRIEND}"
    running = Daemon("--token-file", token_file, "--allow-origin", origins, "--log-level", "debug")
    yield running
    running.stop()
    assert TOKEN not in running.log()


@pytest.mark.parametrize("host", ["0.0.0.0", "::"])
def test_beyond_loopback_needs_a_decision(host):
    result = run("--port", 0, "--host", host)
    assert result.returncode == 1
    assert "--token-file" in result.stderr and "--no-auth" in result.stderr


@pytest.mark.parametrize("saved", [
    TOKEN.encode(),
    f"  {TOKEN}\r\n\r\n".encode(),
    f"{TOKEN}\r\n".encode("utf-8-sig"),
    f"\ufeff{TOKEN}\r\n".encode("utf-16-le"),
    f"\ufeff{TOKEN}\n".encode("utf-16-be"),
])
def test_token_files_as_people_save_them(start_daemon, tmp_path, saved):
    (tmp_path / "token").write_bytes(saved)
    client = start_daemon("--token-file", tmp_path / "token").client()
    assert client.post("/visible", QUERY, BEARER).status == 200


@pytest.mark.parametrize("saved, message", [
    (None, "No such file"),
    (b" \n", "is empty"),
    (b"one\ntwo\n", "one line"),
    (b"abc\0def", "not text"),
])
def test_useless_token_files_stop_the_start(tmp_path, saved, message):
    if saved is not None:
        (tmp_path / "token").write_bytes(saved)
    result = run("--port", 0, "--token-file", tmp_path / "token")
    assert result.returncode == 1
    assert message in result.stderr


@pytest.mark.parametrize("header, status", [
    (f"Bearer {TOKEN}", 200),
    (f"bearer   {TOKEN} ", 200),
    (f"Bearer {TOKEN[:-1]}", 401),
    (f"Bearer {TOKEN}{TOKEN[0]}", 401),
    (f"Bearer {TOKEN.upper()}", 401),
    ("Bearer ", 401),
    (f"Basic {TOKEN}", 401),
    (TOKEN, 401),
])
def test_only_the_whole_token_will_do(guarded, header, status):
    assert guarded.client().post("/visible", QUERY, {"Authorization": header}).status == status


@pytest.mark.parametrize("method, path", [
    ("POST", "/visible"),
    ("GET", "/maps"),
    ("GET", "/metrics"),
    ("GET", "/openapi.json"),
    ("GET", "/no-such-route"),
    ("OPTIONS", "/maps"),
    ("POST", "/"),
    ("GET", "/healthz/../maps"),
    ("GET", "/playground/../maps"),
    ("GET", "/playground/%2e%2e/maps"),
])
def test_routes_that_need_the_token(guarded, method, path):
    reply = guarded.client().request(method, path)
    assert (reply.status, reply.error["code"]) == (401, "unauthorized")
    assert reply.headers["WWW-Authenticate"] == "Bearer"


def test_routes_that_need_none(guarded):
    client = guarded.client()
    assert client.get("/healthz").status == client.get("/readyz").status == 200
    for path in ["/", "/playground/app.js"]:
        assert client.get(path).status == client.get(path, BEARER).status


def test_a_refused_upload_stores_nothing_and_its_sender_is_told(guarded):
    client = guarded.client()
    assert client.put("/maps/sneaked", b'{"walls": []}' + b" " * 20_000_000).status == 401
    assert client.get("/maps/sneaked", BEARER).status == 404


@pytest.mark.parametrize("origin", [
    "https://evil.example", "null", f"{FRIEND}.evil.example", FRIEND[:-1], "http://127.0.0.1:1",
])
def test_a_foreign_origin_is_forbidden_even_with_the_token(guarded, client, origin):
    for sender in (guarded.client(BEARER), client):
        reply = sender.post("/visible", QUERY, {"Origin": origin})
        assert (reply.status, reply.error["code"]) == (403, "forbidden")
        assert "Access-Control-Allow-Origin" not in reply.headers


def test_the_daemons_own_origin_is_not_foreign(daemon, client):
    assert client.post("/visible", QUERY, {"Origin": daemon.url}).status == 200


@pytest.mark.parametrize("origin", [FRIEND, "http://localhost:5173"])
def test_an_allowed_origin_gets_cors(guarded, origin):
    client = guarded.client({"Origin": origin})
    leave = client.request("OPTIONS", "/maps/a", None, {"Access-Control-Request-Method": "PUT"})
    assert leave.status == 204
    assert "PUT" in leave.headers["Access-Control-Allow-Methods"]
    assert "Authorization" in leave.headers["Access-Control-Allow-Headers"]

    answer, refusal = client.post("/visible", QUERY, BEARER), client.post("/visible", QUERY)
    assert (answer.status, refusal.status) == (200, 401)
    for reply in (leave, answer, refusal):
        assert reply.headers["Access-Control-Allow-Origin"] == origin


def test_preflight_headers_do_not_stand_in_for_the_token(guarded):
    headers = {"Origin": FRIEND, "Access-Control-Request-Method": "GET"}
    assert guarded.client().get("/maps", headers).status == 401


@pytest.mark.parametrize("host, status", [
    ("localhost", 200),
    ("LOCALHOST:9", 200),
    ("127.0.0.2:9", 200),
    ("[::1]:9", 200),
    ("rebound.example", 403),
    ("localhost.rebound.example", 403),
    ("127.0.0.1.a.io", 403),
    ("[", 403),
])
def test_a_foreign_host_is_forbidden_without_a_token(daemon, host, status):
    assert exchange(daemon, request(host=host)).status == status


def test_a_rebound_page_cannot_pass_as_the_daemons_own(client):
    headers = {"Host": "rebound.example", "Origin": "http://rebound.example"}
    assert client.post("/visible", QUERY, headers).status == 403


def test_any_host_will_do_when_named_or_with_a_token(start_daemon, guarded):
    named = start_daemon("--allow-host", "a.internal", "--allow-host", "b.internal")
    statuses = [exchange(named, request(host=f"{name}.internal:80")).status for name in "abc"]
    assert statuses == [200, 200, 403]
    assert guarded.client(BEARER).post("/visible", QUERY, {"Host": "c.internal"}).status == 200


@pytest.fixture
def key_pair(tmp_path):
    if not shutil.which("openssl"):
        pytest.skip("needs the openssl command")
    chain, key = tmp_path / "chain.pem", tmp_path / "key.pem"
    command = ("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes "
               "-subj /CN=localhost -addext subjectAltName=DNS:localhost")
    subprocess.run([*command.split(), "-out", chain, "-keyout", key], check=True)
    return chain, key


def test_tls(start_daemon, key_pair):
    flags = ["--tls-cert", key_pair[0], "--tls-key", key_pair[1]]
    daemon = start_daemon(*flags)
    assert daemon.url.startswith("https://")
    context = ssl.create_default_context(cafile=key_pair[0])
    with context.wrap_socket(daemon.connect(), server_hostname="localhost") as sock:
        for count in (1, 30_000, 1):
            sock.sendall(request(batch(count)))
            assert len(read_reply(sock).json) == count
        sock.sendall(head("Content-Length: 1000000000"))
        assert read_reply(sock).status == 413
    assert run("health", "--port", daemon.port, *flags).returncode == 0
    assert run("health", "--port", daemon.port).returncode == 1


def test_a_key_that_is_not_one_stops_the_start(key_pair):
    result = run("--port", 0, "--tls-cert", key_pair[0], "--tls-key", key_pair[0])
    assert result.returncode == 1
    assert "PEM certificate and its key" in result.stderr
