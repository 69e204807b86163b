"""The changes to each built page for which the theme has no setting."""

import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup

from esnbook.build.code_archive import ARCHIVE

FOLDED_PART = "Reference"
PREVIEW = "_static/preview.png"
PREVIEW_ALT = "The scores of three learners after each word of “boys see girls that men love”."
SHORTEST_DESCRIPTION = 40  # Letters. A shorter paragraph is something like a line of authors.
LONGEST_DESCRIPTION = 240


@dataclass(frozen=True)
class Site:
    """A built site. Its ``address`` and that of its ``repository`` are empty if unknown."""

    folder: Path
    first_page: str
    address: str
    repository: str


def _read(path: Path) -> BeautifulSoup:
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def _describe(page: Any, picture: str) -> None:
    """Tell search engines and chat programs what to show beside a link to this page."""
    paragraphs = (paragraph.get_text() for paragraph in page.select("article section > p"))
    long_enough = (text for text in paragraphs if len(text) >= SHORTEST_DESCRIPTION)
    opening = next(long_enough, page.title.get_text())
    description = textwrap.shorten(opening, LONGEST_DESCRIPTION, placeholder=" …")
    named = {"description": description, "twitter:card": "summary_large_image"}
    open_graph = {
        "og:type": "article",
        "og:title": page.title.get_text(),
        "og:description": description,
        "og:image": picture,
        "og:image:alt": PREVIEW_ALT,
    }
    for attribute, tags in [("name", named), ("property", open_graph)]:
        for name, content in tags.items():
            page.head.append(page.new_tag("meta", attrs={attribute: name, "content": content}))


def _shorten_links_to_the_first_page(page: Any) -> None:
    """Its title is a long question, for which the sidebar and the page's foot have no room."""
    for link in page.select(".bd-sidenav__home-link a"):
        link.string = "Start here"
    for title in page.select(".left-prev[href='index.html'] .prev-next-title"):
        title.string = "The first page"


def _fold_the_reference(page: Any) -> None:
    """It stays open if the reader is on one of its pages."""
    for caption in page.select("nav.bd-links p.caption"):
        if caption.get_text() != FOLDED_PART:
            continue
        links = caption.find_next_sibling("ul")
        fold = caption.wrap(page.new_tag("details", attrs={"class": "esn-folded"}))
        caption.wrap(page.new_tag("summary"))
        fold.append(links)
        if "current" in links["class"]:
            fold["open"] = ""


def _save_downloads(page: Any) -> None:
    """Without this attribute, a browser shows a notebook as raw text in a new tab."""
    for link in page.select(".dropdown-download-buttons a"):
        link["download"] = link["href"].rpartition("/")[2]
        del link["target"]


def _say_where_the_code_is(page: Any, repository: str, to_top: str) -> None:
    if repository:
        link = page.new_tag("a", href=repository, string="get the code from GitHub")
    else:
        link = page.new_tag("a", href=to_top + ARCHIVE, string="download the code as a zip file")
    command = page.new_tag("code", string="make lab")
    note = page.new_tag("p", attrs={"class": "esn-get-code"})
    note.extend(["To run the notebooks and do the exercises, ", link, ". In its folder, "])
    note.extend([command, " opens them in JupyterLab. The README has the steps for Windows."])
    page.select_one(".bd-footer-content__inner").insert(0, note)


def _finish(site: Site, name: str) -> None:
    path = site.folder / f"{name}.html"
    page: Any = _read(path)
    if page.select_one(".esn-get-code"):  # An earlier build has finished this page.
        return
    to_top = "../" * name.count("/")
    # Most programs that show previews need the picture's whole address.
    _describe(page, f"{site.address}/{PREVIEW}" if site.address else to_top + PREVIEW)
    _shorten_links_to_the_first_page(page)
    _fold_the_reference(page)
    _save_downloads(page)
    _say_where_the_code_is(page, site.repository, to_top)
    if name == site.first_page:
        page.body["class"] = "esn-first-page"
    path.write_text(str(page), encoding="utf-8")


def _write_entrance(site: Site) -> None:
    """People share the site's bare address, and previews do not follow its redirection."""
    first: Any = _read(site.folder / f"{site.first_page}.html")
    tags = first.select("head > title, meta[name=description], meta[name^=twitter], meta[property]")
    if not site.address:
        first.select_one("meta[property='og:image']")["content"] = PREVIEW
    lines = [
        '<!doctype html><html lang="en"><meta charset="utf-8">',
        f'<meta http-equiv="refresh" content="0; url={site.first_page}.html">',
        *map(str, tags),
    ]
    (site.folder / "index.html").write_text("\n".join(lines), encoding="utf-8")


def finish_all(site: Site, names: list[str]) -> None:
    for name in [*names, "search", "genindex"]:
        _finish(site, name)
    _write_entrance(site)
