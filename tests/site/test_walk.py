"""One walk over every figure of the site, and every control. A new figure needs no new test."""

import json
import re
import time
from pathlib import Path

import browsers
import pytest

from esnbook.build.chapters import chapters_and_projects

ROOT = Path(__file__).parents[2]
SCRIPT = Path(__file__).with_name("walk.js").read_text(encoding="utf-8")
PAGES = ["index", *(path.stem for path in chapters_and_projects(ROOT / "book"))]
IMPOSSIBLE = "-" + "5" * 2000  # No count, no choice, and too long for a sentence.


class Walk:
    def __init__(self, browser, phone):
        self.browser, self.phone, self.n = browser, phone, 0

    def ask(self, question, *arguments):
        call = f"window.walk?.{question}(...{json.dumps([self.n, *arguments])})"
        loaded, answer = self.browser.run(f"['walk' in window, {call} ?? null]")
        if loaded:
            return answer
        self.browser.run(f"window.eval({json.dumps(SCRIPT)})")
        return self.ask(question, *arguments)

    def wait(self, condition, complaint, seconds=60):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, complaint
            time.sleep(0.03)

    def audit(self, when):
        faults = self.ask("faults", self.phone)
        assert not faults, f"{when}: {sorted(set(faults))}"

    def state(self):
        self.wait(lambda: not self.ask("busy"), "it stays busy")
        return self.ask("drawing"), self.ask("values")

    def points(self, index, start, end=None, down=0):
        """A press at a share of a control's width, or a way from there."""
        box = self.ask("reach", index)
        assert not box["covered"], "a control is covered"
        x, y = box["x"] + start * box["width"], box["y"] + box["height"] / 2
        if end is None:
            return [(x, y)]
        return [(x + (end - start) * box["width"] * n / 5, y + down * n / 5) for n in range(6)]

    def press(self, index):
        self.browser.gesture(self.points(index, 0.5))

    def find(self, label):
        labels = [control["label"] for control in self.ask("controls")]
        return labels.index(label) if label in labels else None

    def use(self, index, control):
        kind = control["kind"]
        if kind == "slider":
            self.browser.gesture(self.points(index, 0.4, 0.8 if control["low"] else 0.12))
        elif kind == "select":
            self.ask("chooseLast", index)
        else:
            self.press(index)
        if kind == "textarea":
            self.browser.type(" “Cats ")
        if (pause := self.find("Pause")) is not None:
            link = self.ask("link")
            self.wait(lambda: self.ask("link") != link, "playing changes no address")
            self.press(pause)

    def slip(self, index):
        """Scroll, with a finger that lands on a control."""
        before = self.state(), self.ask("link")
        self.browser.gesture(self.points(index, 0.9, 0.88, down=-70))
        if self.ask("controls")[index]["kind"] == "slider":  # A short slip, and a slanted one.
            self.browser.gesture(self.points(index, 0.9, 0.9, down=-9))
            self.browser.gesture(self.points(index, 0.9, 0.7, down=-35))
        assert (self.state(), self.ask("link")) == before, "a scroll changed the figure"

    def try_control(self, index):
        control = self.ask("controls")[index]
        before, link = self.state(), self.ask("link")
        self.use(index, control)
        changed = self.state() != before
        if control["kind"] in ("slider", "select") or control["chosen"] == "false":
            assert self.state()[0] != before[0], f"{control['label']} changes nothing"
        assert changed == (self.ask("link") != link), f"the link lacks {control['label']}"
        self.audit(f"after {control['label']}")

    def try_controls(self):
        """From last to first, since later ones come and go. A big group has three tried."""
        controls = self.ask("controls")
        assert controls, "there is nothing to play with"
        groups = {control["group"]: [] for control in controls}
        for index, control in enumerate(controls):
            groups[control["group"]].append(index)
        sliders = [index for index, control in enumerate(controls) if control["kind"] == "slider"]
        for index in sliders:  # These first, since they make a network small.
            self.try_control(index)
        for group in reversed(groups.values()):
            tried = group if len(group) < 9 else group[:: len(group) // 2]
            for index in reversed(tried):
                if index < len(self.ask("controls")) and index not in sliders:
                    self.try_control(index)
        if self.browser.touch:
            kinds = {control["kind"]: n for n, control in enumerate(self.ask("controls"))}
            for index in {*sliders, *kinds.values()}:
                self.slip(index)

    def address_follows(self):
        def follows():
            return self.browser.run("location.href") == self.ask("link")

        self.wait(follows, "the address is not the figure's", seconds=1.5)

    def is_back(self, state, how):
        assert self.state() == state, f"another figure after {how}"
        self.wait(self.rests_in_view, f"out of view after {how}", seconds=3)

    def rests_in_view(self):
        top = self.browser.run("scrollY")
        time.sleep(0.2)
        return top == self.browser.run("scrollY") and self.ask("inView")

    def play(self):
        self.audit("at first sight")
        first = self.state()
        self.ask("addLinkToASection")
        self.browser.gesture([(200, 300)])
        self.wait(lambda: self.browser.run("location.hash") == "#exercises", "no jump", seconds=5)
        self.try_controls()
        if self.state() == first:  # The walk has led back to its start.
            self.try_control(1)
        self.address_follows()
        return first

    def travel(self, first, elsewhere):
        state, link = self.state(), self.ask("link")
        self.browser.back()  # To where we were before the section.
        self.address_follows()
        assert self.state() == state, "another figure after Back"
        self.ask("reach", 0)
        self.browser.open(elsewhere)
        self.browser.back()
        self.is_back(state, "Back")
        self.browser.reload()
        self.is_back(state, "a reload")
        self.browser.open(elsewhere)
        self.browser.open(link)
        self.is_back(state, "following its link")
        self.audit("after following its link")

        self.browser.open(elsewhere)
        self.browser.open(re.sub(r"=[^&#]*", f"={IMPOSSIBLE}", link))
        assert self.state() == first, "it took an impossible value"
        clean = r"/^(\?language=\d{1,6})?$/.test(location.search)"
        self.wait(lambda: self.browser.run(clean), "the value stays", seconds=2)

    def page(self, path, elsewhere):
        """Where the address leads does not depend on the pointer, so one walk of two tries that."""
        self.browser.open(elsewhere.as_uri())
        self.browser.open(path.as_uri())
        assert self.ask("count"), "there is nothing to play with"
        for n in range(self.ask("count")):
            self.n = n
            if self.ask("isTheTest"):
                continue
            if n:
                self.browser.open(path.as_uri())
            first = self.play()
            if self.phone:
                self.travel(first, elsewhere.as_uri())


@pytest.fixture(scope="module")
def elsewhere(tmp_path_factory):
    path = tmp_path_factory.mktemp("elsewhere") / "page.html"
    path.write_text("<!doctype html><title>Another page</title>")
    return path


@pytest.fixture
def in_chromium(visit, elsewhere):
    def walk(path, touch):
        phone = {"has_touch": True, "is_mobile": True, "color_scheme": "dark"}
        page = visit(elsewhere, 390 if touch else 1280, **(phone if touch else {}))
        Walk(browsers.Chromium(page, touch), touch).page(path, elsewhere)

    return walk


each_page = pytest.mark.parametrize("name", PAGES)
by_touch_and_mouse = pytest.mark.parametrize("touch", [True, False], ids=["touch", "mouse"])


@pytest.mark.sharded
class TestChromium:
    @by_touch_and_mouse
    @each_page
    def test_the_walk(self, site, in_chromium, name, touch):
        in_chromium(site / f"book/{name}.html", touch)


@pytest.mark.sharded
class TestFirefox:
    @pytest.fixture(scope="class")
    def send(self, tmp_path_factory):
        with browsers.firefox(tmp_path_factory.mktemp("firefox")) as send:
            yield send

    @by_touch_and_mouse
    @each_page
    def test_the_walk(self, site, send, elsewhere, name, touch):
        browser = browsers.WebDriver(send, touch, 390 if touch else 1280)
        Walk(browser, touch).page(site / f"book/{name}.html", elsewhere)


@pytest.mark.sharded
class TestWebKit:
    """Its driver has no touch, and its window is 447 px wide at the least."""

    @pytest.fixture(scope="class")
    def send(self):
        with browsers.webkit() as send:
            yield send

    @each_page
    def test_the_walk(self, site, send, elsewhere, name):
        browser = browsers.WebDriver(send, False, 390)
        Walk(browser, True).page(site / f"book/{name}.html", elsewhere)


# A page, a change to its text that breaks a promise, and what the walk must then say.
SABOTAGE = [
    ("04", "track.setPointerCapture(event.pointerId);", "moveTo(event);", "a scroll changed"),
    ("04", "--esn-target: 44px", "--esn-target: 30px", "small"),
    ("project-the", "gap: 6px", "gap: 0", "too close"),
    ("04", 'history.replaceState(history.state, "", this.address());', "", "not the figure's"),
    ("07", "settings.set({ sentence: box.value });", "", "the link lacks"),
    ("04", 'addEventListener("popstate"', 'addEventListener("never"', "not the figure's"),
    ("04", "new URL(`#${this.root.id}`", "new URL(`#exercises`", "out of view"),
    ("04", "String(value) === text)", "String(value) === text) ?? values[1]", "impossible value"),
    ("project-the", "return [least < low ? least - room : low,", "return [0.9,", "off its place"),
    ("project-the", "if (lane >= 0) add", "if (false) add", "unwritten"),
    ("project-the", "key.textContent = faint", "key.textContent = false", "no key: previous"),
    ("09", ".esn-shade { fill: #8884", ".esn-shade { fill: #8881", "faint: shade"),
    ("02", "const hollow = ", "const hollow = false && ", "two greys"),
    ("project-the", "16 + 7.2 *", "1 *", "out of its box"),
    ("project-the", "const LANE = 11.5", "const LANE = -2", "overlap"),
    ("09", "y: 160,", 'y: 160, transform: "rotate(-1)",', "slanted"),
    ("06", "figure.draw({", "((chart) => figure.draw({ ...chart, panels: [] }))({", "not drawn"),
]


@pytest.mark.parametrize(("chapter", "sound", "broken", "complaint"), SABOTAGE)
def test_the_walk_notices_a_broken_promise(site, in_chromium, chapter, sound, broken, complaint):
    (path,) = site.glob(f"book/{chapter}-*.html")
    text, copy = path.read_text("utf-8"), path.with_name("broken.html")
    assert sound in text
    copy.write_text(text.replace(sound, broken), "utf-8")
    try:
        with pytest.raises(AssertionError, match=complaint):
            in_chromium(copy, touch=True)
    finally:
        copy.unlink()
