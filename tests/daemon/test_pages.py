"""The files that the daemon serves, and POST /import, on which the playground's levels rest."""

import re

import pytest

from harness import ROOT

WEB = ROOT / "server" / "daemon" / "web"
TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript",
         ".svg": "image/svg+xml"}
FILES = {"/": WEB / "index.html",
         **{f"/playground/{file.name}": file for file in (WEB / "playground").iterdir()}}


def test_every_file_is_served_as_it_was_written_under_a_strict_policy(client):
    for path, file in FILES.items():
        reply = client.get(path)
        assert reply.body == file.read_bytes()
        assert reply.headers.get_content_type() == TYPES[file.suffix]
        assert reply.headers["X-Content-Type-Options"] == "nosniff"
        rules = dict(rule.split(" ", 1)
                     for rule in reply.headers["Content-Security-Policy"].split("; "))
        assert rules["default-src"] == rules["frame-ancestors"] == "'none'"
        assert set(rules.values()) <= {"'none'", "'self'", "'script'"}


def test_no_file_names_another_host():
    for file in FILES.values():
        assert set(re.findall(r"https?://[^/]+", file.read_text())) <= {"http://www.w3.org"}, file


@pytest.mark.parametrize("path", [
    "/playground/nothing.js", "/playground/../openapi.json", "/playground/..%2Fopenapi.json",
    "/playground/main.js%00", "/playground/" + "x" * 500, "/playground/",
])
def test_nothing_else_is_served(client, path):
    assert client.get(path).error["code"] in ("not_found", "invalid")


def test_import_gives_what_a_put_would_store_and_stores_nothing(start_daemon):
    client = start_daemon().client()
    level = "type octile\nheight 2\nwidth 3\nmap\n@..\n..T\n"
    imported = client.ask("/import", level)
    assert client.get("/maps").json == {"maps": []}
    receipt = client.put("/maps/kept", level).json
    assert imported == {"map": client.get("/maps/kept").json, "bounds": receipt["bounds"],
                        "warnings": receipt["warnings"]}
    assert len(imported["map"]["walls"]) == 2


@pytest.mark.parametrize("body", [
    "", "{", {"walls": [{"id": 1, "type": "point", "at": [0, 0]}] * 2},
])
def test_import_refuses_what_a_put_would(client, body):
    assert client.post("/import", body).error == client.put("/maps/never-stored", body).error
