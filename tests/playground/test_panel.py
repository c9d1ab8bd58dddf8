"""The panel of requests and replies, and what the page says when the daemon fails it."""

import functools
import http.server
import json
import signal
import threading

import pytest

from browser import eventually
from harness import ROOT
from page import PLAYER, run_curl

BEHIND_THE_TREE = (357, 239)


def is_grey(page):
    return page.run("return getComputedStyle(document.querySelector('canvas')).filter") != "none"


def test_curl_gets_the_reply_that_is_shown(page):
    page.open("sight")
    page.drag(PLAYER, BEHIND_THE_TREE)
    page.shows("tree", "#reply")
    assert run_curl(page.copied()) == pytest.approx(page.panel("#reply"), abs=0.01)


@pytest.mark.slow
def test_curl_takes_a_body_too_long_for_an_argument(page):
    page.open("nearest")
    walls = [{"id": f"{x:01000}", "type": "point", "at": [x, 0]} for x in range(150)]
    page.drop("long.json", json.dumps({"walls": walls}))
    page.shows("138 more", "#request")
    command = page.copied()
    assert len(command) > 128 * 1024
    assert run_curl(command)["nearest"][0]["id"] == page.panel("#reply")["nearest"][0]["id"]


def test_a_scene_that_is_left_in_mid_step_leaves_no_call_in_the_panel(page):
    page.open("sight", playing=True)
    page.watch_calls("""if (url.endsWith("/visible")) {
                          location.hash = "bounce";
                          await new Promise((done) => addEventListener("hashchange", done));
                        }""")
    eventually(lambda: len(page.calls("/reflect")) > 3)
    assert page.texts("#calls button") == ["/reflect"]
    assert "/reflect" in page.copied()


def test_the_panel_says_when_it_is_not_of_the_present(page):
    page.open("sight", playing=True)
    page.latest("/move")
    page.run("getSelection().selectAllChildren(document.querySelector('#request'))")
    page.shows("^Held while text is selected", "#wire-note")
    page.press("/visible")
    page.shows("^POST /visible", "#request")
    page.shows("^Numbers are rounded", "#wire-note")
    page.press("Pause")
    page.press("/move")
    page.shows("^From an earlier step", "#wire-note")


def test_a_paused_page_greys_out_without_the_daemon_and_recovers_with_it(page, start_daemon):
    first = start_daemon()
    page.url = first.url
    page.open("sight")
    page.shows("^Spotted")
    first.stop()
    page.drag(PLAYER, BEHIND_THE_TREE)
    page.shows("^The daemon does not answer")
    assert is_grey(page)
    start_daemon("--port", first.port)
    page.shows("^Hidden behind wall “tree”")
    assert not is_grey(page)


def test_a_hung_daemon_is_reported(page, start_daemon):
    hung = start_daemon()
    page.url = hung.url
    page.open("bounce", playing=True)
    page.shows("^POST", "#request")
    hung.process.send_signal(signal.SIGSTOP)
    try:
        page.shows(r"^The daemon has not answered for \d+ s")
        assert is_grey(page)
    finally:
        hung.process.send_signal(signal.SIGCONT)
    page.shows("(?i)bounce")
    assert not is_grey(page)


def test_it_asks_for_the_token(page, start_daemon, tmp_path):
    (tmp_path / "token").write_text("open-sesame-0123456789\n")
    page.url = start_daemon("--token-file", tmp_path / "token").url
    page.open("sight")
    eventually(lambda: page.is_visible("#token"))
    page.type("#token", "a guess\n")
    page.shows("refused", "#token-error")
    page.type("#token", " open-sesame-0123456789 \n")
    page.shows("^Spotted")
    command = page.copied()
    assert "sesame" not in command
    assert run_curl(command, SIGHTLINE_TOKEN="open-sesame-0123456789")["visible"]


class WithoutOneScript(http.server.SimpleHTTPRequestHandler):
    def translate_path(self, path):
        return super().translate_path(path.replace("pen.js", "absent.js"))

    def log_message(self, *_):
        pass


def test_a_script_that_fails_to_load_is_reported(page):
    page.open("sight")
    assert page.texts("#unloaded") == []
    handler = functools.partial(WithoutOneScript, directory=ROOT / "server/daemon/web")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            page.browser.open(f"http://127.0.0.1:{server.server_port}/")
            eventually(lambda: page.is_visible("#unloaded"))
        finally:
            server.shutdown()
    assert "scripts have not loaded" in page.text("#unloaded")
    page.browser.errors()  # Firefox logs the failure.
