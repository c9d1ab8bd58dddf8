"""The playground in headless Chromium, used as a person would: by the pointer, and by its text."""

import json
import os
import re
import shutil
import time

import pytest
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By

PATIENCE = 30
FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update", "--disable-dev-shm-usage"]


def start_browser():
    driver = shutil.which("chromedriver")
    if not driver:
        pytest.skip("needs chromedriver on PATH")
    options = webdriver.ChromeOptions()
    for flag in FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    return webdriver.Chrome(service=Service(driver), options=options)


def eventually(read, accept=bool):
    """Returns the first reading that is accepted."""
    deadline = time.monotonic() + PATIENCE
    while True:
        try:
            reading = read()
        except StaleElementReferenceException:
            continue
        if accept(reading):
            return reading
        assert time.monotonic() < deadline, f"gave up at {reading!r}"
        time.sleep(0.03)


class Page:
    def __init__(self, browser, url):
        self.browser = browser
        self.url = url

    def open(self, scene, playing=False, theme="light", size=(1200, 760), density=1):
        """It opens paused for someone who asks for less motion."""
        self._tell("Emulation.setDeviceMetricsOverride", width=size[0], height=size[1],
                   deviceScaleFactor=density, mobile=False)
        self._tell("Emulation.setEmulatedMedia", features=[
            {"name": "prefers-color-scheme", "value": theme},
            {"name": "prefers-reduced-motion", "value": "no-preference" if playing else "reduce"}])
        eventually(lambda: self._load(f"{self.url}/#{scene}"))

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def run(self, script, *arguments):
        return self.browser.execute_script(script, *arguments)

    def text(self, selector):
        return self.run("return document.querySelector(arguments[0]).textContent", selector)

    def texts(self, selector):
        return self.run(
            "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)",
            selector)

    def shows(self, pattern, selector="#verdict"):
        text = eventually(lambda: self.text(selector), lambda text: re.search(pattern, text))
        return re.search(pattern, text)

    def press(self, label):
        self.browser.find_element(By.XPATH, f"//button[text()='{label}']").click()

    def set(self, name, value):
        self.run("""const control = document.getElementsByName(arguments[0])[0];
                    control.value = arguments[1];
                    for (const kind of ["input", "change"]) {
                      control.dispatchEvent(new Event(kind, {bubbles: true}));
                    }""", name, value)

    def panel(self, selector):
        """The JSON in #request or #reply, if none of its lists is cut short."""
        text = eventually(lambda: self.text(selector))
        return json.loads(re.sub(r"^POST .*\n", "", text))

    def copied(self):
        self._tell("Browser.grantPermissions",
                   permissions=["clipboardReadWrite", "clipboardSanitizedWrite"])
        eventually(lambda: self.text("#request"))
        self.find("#copy").click()
        self.shows("Copied", "#copy")
        return self.run("return navigator.clipboard.readText()")

    def drop(self, name, text):
        self.run("""const dataTransfer = new DataTransfer();
                    dataTransfer.items.add(new File([arguments[1]], arguments[0]));
                    document.body.dispatchEvent(
                      new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));""",
                 name, text)

    def point_under(self, pixel):
        """The place in the scene, as the corner of the stage reads it out."""
        self._mouse("mouseMoved", pixel)
        return json.loads(self.shows(r"^\[.*?\]", "#readout")[0])

    def corners(self):
        """Two pixels near opposite corners of the canvas."""
        box = self.run("return document.querySelector('canvas').getBoundingClientRect().toJSON()")
        return (box["left"] + 5, box["top"] + 5), (box["right"] - 5, box["bottom"] - 60)

    def pixels_of(self, *points):
        eventually(lambda: self.text("#verdict"))
        self.settle()
        first, last = self.corners()
        start, end = self.point_under(first), self.point_under(last)
        return [[first[i] + (point[i] - start[i]) * (last[i] - first[i]) / (end[i] - start[i])
                 for i in (0, 1)] for point in points]

    def hover(self, point):
        self._mouse("mouseMoved", self.pixels_of(point)[0])

    def drag(self, start, end):
        start, end = self.pixels_of(start, end)
        self._mouse("mouseMoved", start)
        self._mouse("mousePressed", start, button="left", clickCount=1)
        self._mouse("mouseMoved", end, button="left")
        self._mouse("mouseReleased", end, button="left", clickCount=1)

    def click(self, point):
        self.drag(point, point)

    def scroll(self, point, amount):
        self._mouse("mouseWheel", self.pixels_of(point)[0], deltaX=0, deltaY=amount)

    def colour_at(self, point):
        """Red, green, blue and opacity, as drawn on the canvas."""
        return self.run("""const canvas = document.querySelector("canvas");
                           const {left, top} = canvas.getBoundingClientRect();
                           const [x, y] = arguments[0];
                           const context = canvas.getContext("2d");
                           return [...context.getImageData(x - left, y - top, 1, 1).data];""",
                        self.pixels_of(point)[0])

    def settle(self):
        self.run("return new Promise((done) => "
                 "requestAnimationFrame(() => requestAnimationFrame(done)))")

    def errors(self):
        """Exceptions and refusals of the security policy; the page shows failed requests."""
        return [line for line in self.browser.get_log("browser") if line["source"] != "network"]

    def _load(self, url):
        """Whether the scripts ran. Without them the page has all its elements, but ignores events.

        Chromium aborts its requests, even on loopback, whenever one of the machine's addresses
        changes, as when a container starts. Only that failure is worth another try."""
        self.browser.get("about:blank")
        self.browser.get(url)
        if self.run("return document.querySelector('#title')?.textContent"):
            return True
        log = str(self.browser.get_log("browser"))
        assert "ERR_NETWORK_CHANGED" in log, f"the page's scripts did not start: {log}"
        return False

    def _mouse(self, kind, pixel, **details):
        self._tell("Input.dispatchMouseEvent", type=kind, x=pixel[0], y=pixel[1], **details)

    def _tell(self, command, **arguments):
        self.browser.execute_cdp_cmd(command, arguments)
