"""Headless Chromium and Firefox, both driven by WebDriver BiDi, which is JSON over a WebSocket."""

import base64
import itertools
import json
import os
import re
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import pytest
import websocket

PATIENCE = 60

CHROMIUM_FLAGS = [
    "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
    "--disable-background-networking", "--disable-component-update", "--disable-dev-shm-usage",
    *(["--no-sandbox"] if os.geteuid() == 0 else [])]

FIREFOX_PREFERENCES = {"dom.events.testing.asyncClipboard": True}


class BrowserError(Exception):
    """A command failed, or a script threw."""


def eventually(read, accept=bool):
    """Returns the first reading that is accepted."""
    deadline = time.monotonic() + PATIENCE
    while not accept(reading := read()):
        assert time.monotonic() < deadline, f"gave up at {reading!r}"
        time.sleep(0.03)
    return reading


def _launcher(name, profile):
    """The command that serves BiDi on a free port, and the capabilities to ask it for."""
    if name == "chromium":
        flags = [*CHROMIUM_FLAGS, f"--user-data-dir={profile}"]
        return ["chromedriver", "--port=0"], {"goog:chromeOptions": {"args": flags}}
    (profile / "user.js").write_text("".join(
        f'user_pref("{key}", {json.dumps(value)});\n'
        for key, value in FIREFOX_PREFERENCES.items()))
    program = "firefox-esr" if shutil.which("firefox-esr") else "firefox"
    return [program, "--headless", "--profile", profile, "--remote-debugging-port=0"], {}


class Browser:
    """One tab of "chromium" or "firefox". The test is skipped if that is not installed."""

    def __init__(self, name):
        self.name = name
        self._folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self._ids = itertools.count(1)
        self._errors = []
        command, capabilities = _launcher(name, Path(self._folder.name))
        if not shutil.which(command[0]):
            pytest.skip(f"needs {command[0]} on PATH")
        log = Path(self._folder.name) / "launcher.log"
        with log.open("w") as output:
            self._process = subprocess.Popen(
                command, stdout=output, stderr=output, start_new_session=True)
        try:
            self._connect(log, capabilities)
        except BaseException:
            self.quit()
            raise

    def _connect(self, log, capabilities):
        banner = re.compile(r"(?:successfully on port |listening on ws://\S+:)(\d+)\D")
        port = banner.search(eventually(log.read_text, banner.search))[1]
        self._socket = websocket.create_connection(
            f"ws://127.0.0.1:{port}/session", PATIENCE, suppress_origin=True,
            skip_utf8_validation=True)
        self.tell("session.new", capabilities={"alwaysMatch": capabilities})
        self.tell("session.subscribe", events=["log.entryAdded"])
        self.tab = self.tell("browsingContext.create", type="tab")["context"]

    def tell(self, method, **params):
        """Sends any BiDi command, and returns its result."""
        number = next(self._ids)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (message := json.loads(self._socket.recv())).get("id") != number:
            if message.get("method") == "log.entryAdded" and message["params"]["level"] == "error":
                self._errors.append(message["params"]["text"])
        if message["type"] == "error":
            raise BrowserError(f"{method}: {message['message']}")
        return message["result"]

    def open(self, url):
        self.tell("browsingContext.navigate", context=self.tab, url=url, wait="complete")

    def run(self, script, *arguments):
        """Runs the body of an async function in the page. Arguments and the result are JSON."""
        function = f"""async (text) => JSON.stringify(
            await (async function () {{ {script} }})(...JSON.parse(text)) ?? null)"""
        outcome = self.tell(
            "script.callFunction", functionDeclaration=function, target={"context": self.tab},
            arguments=[{"type": "string", "value": json.dumps(arguments)}], awaitPromise=True)
        if outcome["type"] == "exception":
            raise BrowserError(outcome["exceptionDetails"]["text"])
        return json.loads(outcome["result"]["value"])

    def perform(self, *sources):
        """Gives input as a person would. Each source is a device with its WebDriver actions."""
        self.tell("input.performActions", context=self.tab, actions=sources)

    def release(self):
        """Lets go of every key, button and finger."""
        self.tell("input.releaseActions", context=self.tab)

    def resize(self, width, height, density=1):
        self.tell("browsingContext.setViewport", context=self.tab, devicePixelRatio=density,
                  viewport={"width": width, "height": height})

    def screenshot(self):
        """The window, as a PNG."""
        shot = self.tell("browsingContext.captureScreenshot", context=self.tab)
        return base64.b64decode(shot["data"])

    def errors(self):
        """Uncaught exceptions and console errors since the last call."""
        self.run("")
        errors, self._errors = self._errors, []
        return errors

    def quit(self):
        os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        self._folder.cleanup()
