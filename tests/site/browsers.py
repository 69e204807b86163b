"""Three engines behind the few verbs that the walk needs.

Playwright can drive neither Debian's Firefox nor its WebKit, so those get WebDriver's commands.
"""

import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress

import pytest
import requests
from marionette_driver.marionette import Marionette

HEIGHT = 850


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


class Chromium:
    def __init__(self, page, touch):
        self.page, self.touch = page, touch
        self.open, self.back, self.reload = page.goto, page.go_back, page.reload
        self.type, self.session = page.keyboard.type, page.context.new_cdp_session(page)

    def run(self, expression):
        return self.page.evaluate(f"() => ({expression})")

    def gesture(self, points):
        """Press at the first point, and let go at the last."""
        if not self.touch:
            for n, point in enumerate(points):
                self.page.mouse.move(*point)
                if n == 0:
                    self.page.mouse.down()
            self.page.mouse.up()
            return
        for n, (x, y) in enumerate(points):
            kind = "touchMove" if n else "touchStart"
            event = {"type": kind, "touchPoints": [{"x": x, "y": y}]}
            self.session.send("Input.dispatchTouchEvent", event)
        if len(points) > 1:  # A finger that rests first does not fling the page.
            time.sleep(0.1)
        self.session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


class WebDriver:
    """``send(command, arguments)`` takes the last part of a command's path in the standard."""

    def __init__(self, send, touch, width):
        self.send, self.touch = send, touch
        send("window/rect", {"width": width, "height": HEIGHT + 100})

    def open(self, address):
        self.send("url", {"url": address})

    def back(self):
        self.send("back", {})

    def reload(self):
        self.send("refresh", {})

    def run(self, expression):
        return self.send("execute/sync", {"script": f"return ({expression})", "args": []})

    def gesture(self, points):
        first, *others = ({"type": "pointerMove", "x": int(x), "y": int(y)} for x, y in points)
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        kind = "touch" if self.touch else "mouse"
        pointer = {"type": "pointer", "id": kind, "parameters": {"pointerType": kind}}
        self.send("actions", {"actions": [pointer | {"actions": [first, down, *others, up]}]})

    def type(self, text):
        keys = [{"type": way, "value": key} for key in text for way in ("keyDown", "keyUp")]
        self.send("actions", {"actions": [{"type": "key", "id": "keys", "actions": keys}]})


@contextmanager
def firefox(folder):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program:
        pytest.skip("Firefox is not installed")
    names = {"url": "Navigate", "back": "Back", "refresh": "Refresh", "actions": "PerformActions"}
    names |= {"execute/sync": "ExecuteScript", "window/rect": "SetWindowRect"}
    client = Marionette(
        bin=program,
        port=free_port(),
        headless=True,
        workspace=str(folder),
        gecko_log=str(folder / "log"),
    )

    def send(command, arguments):
        answer = client._send_message(f"WebDriver:{names[command]}", arguments)
        return (answer or {}).get("value")

    try:
        client.start_session()
        yield send
    finally:
        client.cleanup()


@contextmanager
def webkit():
    if not (shutil.which("WebKitWebDriver") and shutil.which("xvfb-run")):
        pytest.skip("WebKit's driver is not installed")
    port, http = free_port(), requests.Session()
    http.trust_env = False
    screen = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1400x1000x24"]
    driver = ["WebKitWebDriver", "--host=127.0.0.1", f"--port={port}"]

    def post(path, arguments):
        answer = http.post(f"http://127.0.0.1:{port}/{path}", json=arguments, timeout=90)
        assert answer.ok, answer.text
        return answer.json()["value"]

    with subprocess.Popen([*screen, *driver], start_new_session=True) as process:
        try:
            for _ in range(150):
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.2)
            session = post("session", {"capabilities": {}})["sessionId"]
            yield lambda command, arguments: post(f"session/{session}/{command}", arguments)
        finally:
            os.killpg(process.pid, signal.SIGTERM)
