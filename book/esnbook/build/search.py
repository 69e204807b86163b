"""What the site's search looks through: each passage that a reader can see, with an anchor.

Sphinx's own search knows only pages, skips numbers, and quotes text that is folded away.
"""

import json
from collections.abc import Iterable
from pathlib import Path

from bs4 import BeautifulSoup

PASSAGES = "h1, h2, h3, h4, p, dt, dd, li, tr, figcaption, div.highlight"
UNSEEN = "details, script, style, .headerlink, .esn-waiting, .toctree-wrapper, .esn-claims thead"


def passages_of(page: Path) -> list[tuple[str, str]]:
    """Each passage's anchor and text. The page is written anew, with the anchors that it lacked."""
    soup, found = BeautifulSoup(page.read_text(encoding="utf-8"), "html.parser"), []
    for n, passage in enumerate(soup.select(f"article.bd-article :is({PASSAGES})")):
        passage.attrs.setdefault("id", f"passage-{n}")
    page.write_text(str(soup), encoding="utf-8")

    for unseen in soup.select(UNSEEN):
        unseen.extract()
    for parting in soup.select("br, td, th"):
        parting.insert_before(" ")
    for passage in soup.select(f"article.bd-article :is({PASSAGES}):not(:has({PASSAGES}))"):
        found.append((str(passage["id"]), " ".join(passage.get_text().split())))
    return found


def write_index(site: Path, names: Iterable[str]) -> None:
    """As a script for ``searchtools.js`` to load, since a page on disk can't fetch a file."""
    pages = {name: passages_of(site / f"{name}.html") for name in names}
    (site / "passages.js").write_text(f"search({json.dumps(pages)});", encoding="utf-8")
