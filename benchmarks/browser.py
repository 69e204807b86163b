"""How long a reader waits for the figures that train in the page, in Chromium."""

import os
import shutil
import tempfile
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser, Page, sync_playwright

from esnbook.chapters import size_and_scaling, what_matters
from esnbook.widgets.learner import Learner

# Seconds from a click on a button until the figure's status matches a pattern.
WAIT = """([name, pattern]) => new Promise(resolve => {
    const status = document.querySelector("[role=status]");
    const started = performance.now();
    [...document.querySelectorAll("button")].find(button => button.textContent === name).click();
    const observer = new MutationObserver(() => {
        if (!status.textContent.match(pattern)) return;
        observer.disconnect();
        resolve((performance.now() - started) / 1000);
    });
    observer.observe(status, { childList: true });
})"""


def show(page: Page, html: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "figure.html")
        path.write_text(f'<!doctype html><meta charset="utf-8">{html}', encoding="utf-8")
        page.goto(path.as_uri())
    page.wait_for_selector(".esn-chart:not([aria-busy=true])")


def cpu_seconds(browser: Browser) -> float:
    """Of all pages and their workers. A busy machine disturbs this less than it does the clock."""
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    return float(sum(p["cpuTime"] for p in processes if p["type"] == "renderer"))


def wait(browser: Browser, page: Page, button: str, pattern: str, times: int = 1) -> str:
    rounds = []
    for _ in range(times):
        before = cpu_seconds(browser)
        rounds.append((page.evaluate(WAIT, [button, pattern]), cpu_seconds(browser) - before))
    clock, cpu = np.median(rounds, axis=0)
    return f"{clock:.2f} s by the clock, {cpu:.2f} s of CPU time"


def main() -> None:
    path = os.environ.get("ESNLAB_CHROMIUM") or shutil.which("chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        page = browser.new_page()
        for units in (100, 300):
            show(page, size_and_scaling.sliders(units=units).for_site())
            print(f"2008, {units} units: {wait(browser, page, 'New reservoir', 'done', 7)}")
        for units in (100, 1000):
            show(page, Learner(units=units).for_site())
            first = wait(browser, page, "New network", "^1,000 ", 3)
            print(f"2006, {units} units, the first 1,000 sentences: {first}")
        for _ in range(3):
            whole = wait(browser, page, "New network", "complete|limit")
            print(f"2006, {page.get_by_role('status').inner_text()}: {whole}")
        for units in (100, 1000):
            show(page, what_matters.sliders(units=units).for_site())
            whole = wait(browser, page, "New reservoir", "done", 3)
            print(f"2006 with sliders, {units} units: {whole}")
