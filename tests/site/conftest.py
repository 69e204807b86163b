"""These tests need the built book (``make book``) and a Chromium."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

PATIENCE = 60_000  # Milliseconds.
expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="session")
def site(root):
    folder = root / "_build/html"
    assert (folder / "index.html").exists(), "build the book first: make book"
    return folder


@pytest.fixture(scope="module")
def browser():
    found = map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])
    path = os.environ.get("ESNLAB_CHROMIUM") or next(filter(None, found), None)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser):
    """Open an address. The test fails on a script error, a missing file or an outside request."""
    faults, contexts = [], []

    def route(request):
        if request.request.url.startswith(("file:", "http://127.0.0.1:")):
            return request.continue_()
        faults.append(f"outside request: {request.request.url}")
        return request.abort()

    def note_if_missing(request):
        if "NOT_FOUND" in request.failure:
            faults.append(f"missing: {request.url}")

    def open_page(address, width=1280, strict=True, **options):
        contexts.append(browser.new_context(viewport={"width": width, "height": 850}, **options))
        page = contexts[-1].new_page()
        page.route("**/*", route)
        if strict:
            page.on("pageerror", lambda error: faults.append(str(error)))
            page.on("requestfailed", note_if_missing)
        page.goto(address if isinstance(address, str) else address.as_uri())
        return page

    yield open_page
    seen = list(faults)
    for context in contexts:
        context.close()
    assert not seen


@pytest.fixture(scope="session")
def lab_folder(root, tmp_path_factory):
    """A copy of book/, which JupyterLab serves. Tests may add notebooks to it."""
    return shutil.copytree(root / "book", tmp_path_factory.mktemp("lab") / "book")


@contextmanager
def jupyterlab(home, environment):
    """A real JupyterLab, as in Binder. Gives a notebook's address, with {} for its name."""
    token, runtime = secrets.token_hex(16), Path(tempfile.mkdtemp(dir=home))
    command = [
        *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1"),
        "--LabApp.expose_app_in_browser=True",
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    private = {f"JUPYTER_{kind}_DIR": str(runtime) for kind in ("CONFIG", "DATA", "RUNTIME")}
    environment = os.environ | environment | private | {"JUPYTER_TOKEN": token}
    trust = [Path(sys.executable).with_name("jupyter-trust"), home / "book/report.ipynb"]
    subprocess.run(trust, env=environment, check=True)
    with subprocess.Popen(command, cwd=home, env=environment) as server:
        try:
            deadline = time.monotonic() + 60
            while not list(runtime.glob("jpserver-*.html")) and time.monotonic() < deadline:
                time.sleep(0.2)
            port = json.loads(next(runtime.glob("jpserver-*.json")).read_text())["port"]
            yield f"http://127.0.0.1:{port}/lab/tree/book/{{}}.ipynb?token={token}&reset"
        finally:
            server.terminate()


@pytest.fixture(scope="session")
def lab(root, lab_folder):
    """Gives the JupyterLab with ipywidgets 8, or with Colab's 7. Each starts when it is needed."""
    colab = root / ".venv/colab"
    settings = {"JUPYTER_CONFIG_PATH": str(root / ".jupyter")}
    older = {"PYTHONPATH": str(colab), "JUPYTER_PATH": str(colab / "share/jupyter")}

    with ExitStack() as servers:

        @cache
        def with_widgets(version):
            if version == 7 and not colab.exists():
                pytest.skip("make test installs Colab's widgets")
            environment = settings | older if version == 7 else settings
            return servers.enter_context(jupyterlab(lab_folder.parent, environment))

        yield with_widgets


@pytest.fixture
def run_chapter(lab, visit):
    """Open a notebook in JupyterLab, run all cells, and scroll to the last that holds a marker."""
    panel = "window.jupyterapp?.shell.currentWidget"
    cells = f"{panel}.content.widgets"
    pages = []

    def run(name, marker, widgets=8):
        page = visit(lab(widgets).format(name), strict=False)
        pages.append(page)
        page.set_default_timeout(PATIENCE)
        page.wait_for_function(f"{panel}?.sessionContext?.session?.kernel?.status == 'idle'")
        page.evaluate("window.jupyterapp.commands.execute('notebook:run-all-cells')")
        errors = f"{cells}.flatMap(c => c.model.toJSON().outputs ?? []).filter(o => o.ename)"
        assert page.evaluate(errors) == []
        found = f"{cells}.findLastIndex(c => c.model.sharedModel.getSource().includes(marker))"
        page.evaluate(f"marker => {panel}.content.scrollToItem({found}, 'start')", marker)
        return page

    yield run
    for page in pages:
        page.evaluate("window.jupyterapp.serviceManager.sessions.shutdownAll()")
