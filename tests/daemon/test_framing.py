"""HTTP itself: where a request begins and ends, and what is refused before it is read."""

import socket

import pytest

from wire import QUERY, batch, exchange, head, metrics, read_reply, read_to_end, request, wait_until

CHUNKED = "Transfer-Encoding: chunked"


def in_chunks(body, size):
    pieces = [body[at:at + size] for at in range(0, len(body), size)] + [b""]
    return b"".join(b"%x\r\n%s\r\n" % (len(piece), piece) for piece in pieces)


def test_one_connection_serves_light_heavy_and_bad_requests(daemon):
    with daemon.connect() as sock:
        for body, status in [(QUERY, 200), (batch(20_000), 200), (b"{", 400), (QUERY, 200)]:
            sock.sendall(request(body))
            assert read_reply(sock).status == status


@pytest.mark.parametrize("count", [1, 20_000])
def test_pipelined_requests_are_answered_though_the_client_has_shut_its_side(daemon, count):
    with daemon.connect() as sock:
        sock.sendall(request() + request(batch(count)))
        sock.shutdown(socket.SHUT_WR)
        received = read_to_end(sock)
    assert received.count(b"HTTP/1.1 200 ") == 2
    assert received.count(b'"distance"') == 1 + count


@pytest.mark.parametrize("count, size", [(3, 1), (20_000, 5_000), (20_000, 10**7)])
def test_a_chunked_body_is_the_same_as_a_counted_one(daemon, count, size):
    reply = exchange(daemon, head(CHUNKED) + in_chunks(batch(count), size))
    assert len(reply.json) == count
    assert reply.body == exchange(daemon, request(batch(count))).body


def test_expect_continue(daemon):
    with daemon.connect() as sock:
        sock.sendall(head(f"Content-Length: {len(QUERY)}", "Expect: 100-continue"))
        assert sock.recv(100) == b"HTTP/1.1 100 Continue\r\n\r\n"
        sock.sendall(QUERY)
        assert read_reply(sock).json["visible"]


def test_head_and_http_1_0(daemon):
    with daemon.connect() as sock:
        sock.sendall(b"HEAD /healthz HTTP/1.0\r\n\r\n")
        received = read_to_end(sock)
    assert received.startswith(b"HTTP/1.1 200 ") and received.endswith(b"\r\n\r\n")


@pytest.mark.parametrize("last", ["Note:", "Note: ", "Note:a", "Note: \t a \t "])
def test_space_around_a_header_value_is_fine(daemon, last):
    assert exchange(daemon, head(last, target="GET /healthz")).status == 200


def test_space_after_a_value_does_not_change_its_meaning(daemon):
    headers = ["Origin: http://localhost \t", "Content-Encoding: identity ",
               f"Content-Length: {len(QUERY)}"]
    assert exchange(daemon, head(*headers, host="localhost  ") + QUERY).json["visible"]


def test_space_after_a_framing_header_never_loses_the_body(daemon):
    """libmicrohttpd 1.0 takes these, and 0.9 does not."""
    for data in (head(f"Content-Length: {len(QUERY)} ") + QUERY,
                 head(CHUNKED + " ") + in_chunks(QUERY, 9)):
        reply = exchange(daemon, data)
        named = b"Content-Length" in reply.body or b"Transfer-Encoding" in reply.body
        assert (reply.status == 400 and named) or reply.json["visible"]


@pytest.mark.parametrize("target", ["/healthz?a=b c", "/maps/my map", "/healthz? "])
def test_a_raw_space_in_the_url_is_refused(daemon, target):
    assert exchange(daemon, head(target=f"GET {target}")).status == 400


def test_http_1_1_needs_a_host(daemon):
    assert exchange(daemon, b"GET /healthz HTTP/1.1\r\n\r\n").status == 400


@pytest.mark.parametrize("header, piece", [
    ("Cookie: a=", "b"), ("Cookie: ", "a=bcdefg; "), ("Note: ", "b"),
])
def test_a_head_of_any_size_gets_a_reply(daemon, header, piece):
    heads = (head(header + piece * (size // len(piece)), target="GET /healthz")
             for size in range(1000, 34_000, 40))
    statuses = [exchange(daemon, data).status for data in heads]
    assert statuses == sorted(statuses) and set(statuses) == {200, 431}


def test_status_routes_take_only_get(client):
    reply = client.post("/healthz", b"{}")
    assert (reply.error["code"], reply.headers["Allow"]) == ("method", "GET, HEAD")


@pytest.mark.parametrize("headers", [
    ["Content-Length: 5", "Content-Length: 0"],
    ["Content-Length: 5", "content-length: 5"],
    ["Content-Length: 5", CHUNKED],
    [CHUNKED, CHUNKED],
    ["Transfer-Encoding:", " chunked"],
    ["Content-Lengt: 5", " h"],
    ["Content-Length : 5"],
    ["Content-Length: +5"],
    ["Content-Length: 5, 5"],
    ["Note: a\rContent-Length: 5"],
    [": a", "Content-Length: 5"],
    [":", "Content-Length: 5"],
    ["\0", "Content-Length: 5"],
    ["Host: localhost"],
], ids=repr)
def test_ambiguous_framing_is_refused_and_nothing_after_it_is_read(daemon, headers):
    with daemon.connect() as sock:
        sock.sendall(head(*headers, target="GET /healthz") + b"0\r\n\r\n" + request())
        received = read_to_end(sock)
    assert received.startswith(b"HTTP/1.1 400 ")
    assert b"HTTP/1.1 200 " not in received


@pytest.mark.parametrize("coding", ["gzip, chunked", "identity"])
def test_other_transfer_codings_are_refused(daemon, coding):
    with daemon.connect() as sock:
        sock.sendall(head(f"Transfer-Encoding: {coding}") + in_chunks(QUERY, 9) + request())
        received = read_to_end(sock)
    # libmicrohttpd 1.0 answers these itself, with the 501 that RFC 9112 suggests.
    assert received.startswith((b"HTTP/1.1 400 ", b"HTTP/1.1 501 "))
    assert received.count(b"HTTP/1.1 ") == 1


def test_a_compressed_body_is_refused_by_name(client):
    reply = client.post("/visible", b"\x1f\x8b", {"Content-Encoding": "gzip"})
    assert "uncompressed" in reply.error["message"]


def test_headers_are_bounded(daemon):
    assert exchange(daemon, head("Note: " + "a" * 25_000, target="GET /healthz")).status == 200
    assert exchange(daemon, head("Note: " + "a" * 200_000, target="GET /healthz")).status == 431


@pytest.mark.parametrize("path", [
    "/maps/plain%00x", "/maps/plain%0A", "/maps%2Fplain", "/maps/x/../plain", "/healthz%00",
])
def test_escapes_in_a_path_do_not_make_it_another(client, path):
    assert client.put("/maps/plain", {"walls": []}).status in (200, 201)
    assert client.get(path).status in (400, 404)


def test_the_query_string_is_unescaped_once(client):
    query = {"observer": [0, 9, 0], "target": [3, 9, 4]}
    assert client.ask("/visible?&pl%61ne=%78z&", query)["distance"] == 5
    assert client.post("/visible?plane=%2578z", query).status == 400
    assert client.post("/visible?plane=xz%00", query).status == 400


def test_the_body_limit_is_exact(start_daemon):
    daemon = start_daemon("--max-body", "1K")
    for size, status in [(1024, 200), (1025, 413)]:
        body = QUERY.ljust(size)
        assert exchange(daemon, request(body)).status == status
        assert exchange(daemon, head(CHUNKED) + in_chunks(body, 100)).status == status


@pytest.mark.parametrize("expect", [[], ["Expect: 100-continue"]])
def test_an_announced_excess_is_refused_without_waiting_for_it(daemon, expect):
    with daemon.connect() as sock:
        sock.sendall(head("Content-Length: 1000000000000", *expect))
        received = read_to_end(sock)
    assert received.startswith(b"HTTP/1.1 413 ") and b"--max-body" in received


def test_a_client_that_sends_the_excess_anyway_still_gets_the_reason(start_daemon):
    reply = start_daemon("--max-body", "1M").client().post("/visible", b" " * 30_000_000)
    assert reply.error["code"] == "too_large"


def test_clients_that_leave_half_way_are_noticed_and_leave_nothing_behind(start_daemon):
    daemon = start_daemon("--request-timeout", 600)
    client = daemon.client()
    before = metrics(client)
    whole = request(batch(5_000))
    for length in [0, 5, 30, 100, 100_000] * 10:
        with daemon.connect() as sock:
            # Corked, the last bytes and the end of the connection arrive as one event.
            sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_CORK, 1)
            sock.sendall(whole[:length])
    wait_until(lambda: metrics(client)["connections"] == 1)
    wait_until(lambda: metrics(client)["memory_bytes"] == before["memory_bytes"])


def test_cookies_count_like_any_other_header(daemon):
    cookies = "Cookie: " + "a=bcdefg; " * 2800
    assert exchange(daemon, head(cookies, target="GET /healthz")).status == 200
