"""The playground in a browser, used as a person would: by pointer and keyboard, and by its text."""

import json
import os
import re
import subprocess

from browser import eventually

KEYS = {"left": "\ue012", "up": "\ue013", "right": "\ue014", "down": "\ue015", "shift": "\ue008",
        "enter": "\ue007", "escape": "\ue00c", "\n": "\ue007"}

# Not every browser lets a driver set the system's preferences, or logs what its policy refuses.
PRELUDE = """() => {
  const match = matchMedia;
  window.matchMedia = (query) => match(%s.includes(query) ? "all" : "not all");
  addEventListener("securitypolicyviolation", (event) => console.error(event.violatedDirective));
}"""

REUSE = """const [origin, scene, playing] = arguments;
           if (!window.isFresh || location.origin !== origin) {
             return false;
           }
           window.fetch = window.plainFetch ?? fetch;
           document.activeElement.blur();
           scrollTo(0, 0);
           const pause = document.querySelector("#pause");
           if (pause.textContent === (playing ? "Play" : "Pause")) {
             pause.click();
           }
           history.replaceState(null, "", `#${scene}`);
           document.querySelector("#reset").click();
           return true;"""

MARKUP = "<img src=x onerror=alert(1)>'\"$(id)"
PLAYER, RIVAL = (378, 172), (205, 185)


def run_curl(command, **environment):
    done = subprocess.run(["sh"], input=command, capture_output=True, text=True, check=True,
                          env={"PATH": os.environ["PATH"], **environment})
    return json.loads(done.stdout)


def moved_to(pixel):
    return {"type": "pointerMove", "x": round(pixel[0]), "y": round(pixel[1])}


DOWN, UP = {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}


class Page:
    def __init__(self, browser, url):
        self.browser = browser
        self.url = url
        self.run = browser.run

    def open(self, scene, playing=False, theme="light", size=(1200, 760), density=1):
        """Loading takes longer than most tests, so a page that is as good as new is used again."""
        self.browser.resize(*size, density)
        if theme == "light" and self.run(REUSE, self.url, scene, playing):
            return
        # It opens paused for someone who asks for less motion.
        preferences = [f"(prefers-color-scheme: {theme})"]
        preferences += [] if playing else ["(prefers-reduced-motion: reduce)"]
        prelude = self.browser.tell(
            "script.addPreloadScript", functionDeclaration=PRELUDE % json.dumps(preferences))
        try:
            self._load(f"{self.url}/#{scene}")
        finally:
            self.browser.tell("script.removePreloadScript", **prelude)
        self.run("window.isFresh = arguments[0]", theme == "light")

    def _load(self, url):
        """Chromium aborts its requests, even on loopback, whenever one of the machine's addresses
        changes, as when a container starts. So a load that fails is tried again."""
        for _ in range(3):
            self.close()
            self.browser.open(url)
            if self.text("#title"):
                return
        raise AssertionError(f"the page's scripts did not start: {self.browser.errors()}")

    def go(self, address):
        self.run("location.hash = arguments[0]", address)

    def leave(self):
        """Stops it asking the daemon anything."""
        if not self.run(REUSE, self.url, "inspect/nothing", False):
            self.close()

    def close(self):
        self.browser.open("about:blank")

    def text(self, selector):
        return self.run("return document.querySelector(arguments[0]).textContent", selector)

    def texts(self, selector):
        return self.run(
            "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)",
            selector)

    def is_visible(self, selector):
        return self.run("return document.querySelector(arguments[0])"
                        ".checkVisibility({visibilityProperty: true})", selector)

    def box(self, selector):
        return self.run(
            "return document.querySelector(arguments[0]).getBoundingClientRect()", selector)

    def shows(self, pattern, selector="#verdict"):
        text = eventually(lambda: self.text(selector), lambda text: re.search(pattern, text))
        return re.search(pattern, text)

    def press(self, label):
        """Clicks the button or link that has this text, or else matches it as a selector."""
        self.point(self._onto(label), DOWN, UP)

    def hold(self, label, device):
        self.point(self._onto(label), DOWN, device=device)

    def _onto(self, label):
        middle = self.run("""
            const named = [...document.querySelectorAll("button, a")].find(
              (each) => each.textContent === arguments[0] && each.checkVisibility());
            const target = named ?? document.querySelector(arguments[0]);
            target.scrollIntoView({block: "nearest", inline: "center", behavior: "instant"});
            const {x, y, width, height} = target.getBoundingClientRect();
            return [x + width / 2, y + height / 2];""", label)
        return moved_to(middle)

    def type(self, selector, keys):
        """`keys` is a text, or a list of characters and of names from KEYS."""
        self.run("document.querySelector(arguments[0]).focus()", selector)
        self.keyboard(*((kind, key) for key in keys for kind in ("keyDown", "keyUp")))

    def keyboard(self, *events):
        actions = [{"type": kind, "value": KEYS.get(key, key)} for kind, key in events]
        self.browser.perform({"type": "key", "id": "keyboard", "actions": actions})

    def point(self, *actions, device="mouse"):
        self.browser.perform({"type": "pointer", "id": device, "actions": actions,
                              "parameters": {"pointerType": device}})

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

    def latest(self, tab, selector="#request"):
        """The same, for one of the scene's calls."""
        eventually(lambda: tab in self.texts("#calls button"))
        self.press(tab)
        return self.panel(selector)

    def findings(self):
        """The inspector's list, as pairs of a name and a verdict."""
        texts = self.texts("#findings-list b, #findings-list span")
        return list(zip(texts[::2], texts[1::2]))

    def watch_calls(self, before=""):
        """Records the page's calls from now on. `before` runs ahead of each, with `url` set."""
        self.run("""const fetchNow = (window.plainFetch = window.fetch);
                    window.isFresh &&= !arguments[0];
                    window.calls = [];
                    window.fetch = async (url, options) => {
                      %s
                      const response = await fetchNow(url, options);
                      const reply = await response.clone().json();
                      const request = typeof options.body === "string" && JSON.parse(options.body);
                      calls.push({url, request, reply, at: performance.now()});
                      return response;
                    };""" % before, before)

    def calls(self, ending):
        return self.run("return calls.filter(({url}) => url.endsWith(arguments[0]))", ending)

    def copied(self):
        if self.browser.name == "chromium":
            for name in ("clipboard-read", "clipboard-write"):
                self.browser.tell("permissions.setPermission", descriptor={"name": name},
                                  state="granted", origin=self.url)
        eventually(lambda: self.text("#request"))
        self.press("#copy")
        self.shows("Copied", "#copy")
        return self.run("return navigator.clipboard.readText()")

    def drop(self, name, text):
        self.run("""window.isFresh = false;
                    const dataTransfer = new DataTransfer();
                    dataTransfer.items.add(new File([arguments[1]], arguments[0]));
                    document.body.dispatchEvent(
                      new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));""",
                 name, text)

    def pick(self, path):
        """Chooses a file as "Open a level…" would."""
        self.run("window.isFresh = false")
        picker, = self.browser.tell("browsingContext.locateNodes", context=self.browser.tab,
                                    locator={"type": "css", "value": "#file"})["nodes"]
        self.browser.tell("input.setFiles", context=self.browser.tab, files=[str(path)],
                          element={"sharedId": picker["sharedId"]})

    def view(self):
        """The places in the scene at the canvas's top left and bottom right corners."""
        self.shows("^(?!The daemon has not answered).")
        return self.run("""
            await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
            return JSON.parse(document.querySelector("canvas").dataset.view);""")

    def pixels_of(self, *points):
        (start, end), box = self.view(), self.box("canvas")
        corner, size = (box["x"], box["y"]), (box["width"], box["height"])
        return [[corner[i] + (point[i] - start[i]) * size[i] / (end[i] - start[i]) for i in (0, 1)]
                for point in points]

    def hover(self, point):
        self.point(moved_to(self.pixels_of(point)[0]))

    def drag(self, *points, device="mouse"):
        start, *rest = map(moved_to, self.pixels_of(*points))
        self.point(start, DOWN, *rest, UP, device=device)

    def click(self, point):
        self.drag(point)

    def scroll(self, point, amount):
        turn = {**moved_to(self.pixels_of(point)[0]), "type": "scroll", "deltaX": 0,
                "deltaY": amount}
        self.browser.perform({"type": "wheel", "id": "wheel", "actions": [turn]})

    def colour_at(self, point):
        """Red, green, blue and opacity, as drawn on the canvas."""
        return self.run("""const canvas = document.querySelector("canvas");
                           const {left, top} = canvas.getBoundingClientRect();
                           const [x, y] = arguments[0];
                           const context = canvas.getContext("2d");
                           return [...context.getImageData(x - left, y - top, 1, 1).data];""",
                        self.pixels_of(point)[0])
