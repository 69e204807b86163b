"""The Sphinx extension: all that ties the book to Jupyter Book 1."""

import os
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import nbformat
from nbclient.exceptions import CellExecutionError
from sphinx.util import logging

from esnbook.build import chapters, code_archive, pages, search, text_checks
from esnbook.display.style import FONTS

AT_A_TIME = 2
running: dict[str, Future[str]] = {}


def configure(app: Any, config: Any) -> None:
    os.environ["ESNLAB_STATIC"] = "1"  # The chapters' kernels inherit this.
    home = chapters.repository(Path(app.srcdir))
    # Colab needs notebooks that say where to install from. Publishing puts those on a branch.
    sent_out = os.environ.get("ESNLAB_NOTEBOOKS")
    buttons = {
        "binderhub_url": "https://mybinder.org",
        "colab_url": "https://colab.research.google.com" if sent_out else "",
        "notebook_interface": "jupyterlab",
    }
    config.html_static_path.append(str(FONTS))
    config.html_theme_options.update(
        logo={"text": config.html_title, "alt_text": ""},
        use_fullscreen_button=False,
        repository_url=home.url if home else "",
        repository_branch=sent_out or (home.branch if home else "main"),
        use_repository_button=bool(home),
        launch_buttons=buttons if home else {},
    )


def _notebooks(env: Any, names: Iterable[str]) -> list[str]:
    return sorted(name for name in names if str(env.doc2path(name)).endswith(".ipynb"))


def outdated_chapters(app: Any, env: Any, *changes: Any) -> list[str]:
    """A build runs every chapter, because a cache would hide a broken library.

    The exception is ``make chapter``, which names the one that somebody is editing.
    """
    if chapter := os.environ.get("ESNLAB_CHAPTER"):
        return [f"book/{chapter}"]
    return _notebooks(env, env.found_docs)


def _executed(path: Path) -> str:
    notebook = nbformat.read(path, as_version=4)
    chapters.run(notebook, path.parent)
    chapters.for_the_site(notebook)
    return nbformat.writes(notebook)


def start_chapters(app: Any, env: Any, names: list[str]) -> None:
    """Jupyter Book would run them one by one."""
    pool = ThreadPoolExecutor(AT_A_TIME)
    for name in _notebooks(env, names):
        running[name] = pool.submit(_executed, Path(env.doc2path(name)))
    pool.shutdown(wait=False)


def _check_text(path: Path, name: str) -> None:
    """A number that the data do not give is an error. A reworded sentence is only mentioned."""
    findings = text_checks.check(path, nbformat.read(path, as_version=4))
    logger = logging.getLogger(__name__)
    for error in findings.errors:
        logger.error(error, location=name)
    for phrase in findings.reworded:
        logger.info(f"{name} no longer says “{phrase}”. Please check that your wording is true.")


def read_chapter(app: Any, name: str, source: list[str]) -> None:
    if name not in running:
        return
    try:
        _check_text(Path(app.env.doc2path(name)), name)
        source[0] = running.pop(name).result()
    except CellExecutionError as error:
        logging.getLogger(__name__).error(f"The chapter failed. {error}", location=name)
        app.statuscode = 1
    except BaseException:
        for waiting in running.values():
            waiting.cancel()
        raise


def address_downloads(app: Any, error: Exception | None) -> None:
    home = chapters.repository(Path(app.srcdir))
    if error or not home:
        return
    for path in Path(app.outdir).glob("_sources/**/*.ipynb"):
        notebook = nbformat.read(path, as_version=4)
        chapters.send_out(notebook, home)
        nbformat.write(notebook, path)


def finish_pages(app: Any, error: Exception | None) -> None:
    if error:
        return
    project = Path(app.srcdir)
    home = chapters.repository(project)
    site = pages.Site(
        folder=Path(app.outdir),
        first_page=app.config.root_doc,
        address=home.site if home else chapters.stated_site(),
        repository=home.url if home else "",
    )
    names = sorted(app.env.found_docs)
    pages.finish_all(site, names)
    if not home:
        sources = [Path(app.env.doc2path(name)) for name in names]
        code_archive.write_archive(project, sources, site.folder)


def index_pages(app: Any, error: Exception | None) -> None:
    if not error:
        search.write_index(Path(app.outdir), sorted(app.env.found_docs))


def drop_thebe(app: Any, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    """Thebe is not used, and its doubled settings throw an error on every page."""
    scripts = context.get("script_files", [])
    scripts[:] = [s for s in scripts if "thebe" not in f"{s.filename}{s.attributes}".lower()]


def setup(app: Any) -> dict[str, bool]:
    app.connect("config-inited", configure)
    app.connect("env-get-outdated", outdated_chapters)
    app.connect("env-before-read-docs", start_chapters)
    app.connect("source-read", read_chapter)
    app.connect("html-page-context", drop_thebe, priority=900)
    app.connect("build-finished", address_downloads)
    # This comes after the extension that writes the redirection to the first page.
    app.connect("build-finished", finish_pages, priority=900)
    app.connect("build-finished", index_pages)
    return {"parallel_read_safe": False}
