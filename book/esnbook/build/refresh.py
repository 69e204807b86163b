"""Rerun chapters and store their outputs.

python -m esnbook.build.refresh [--send-out] [CHAPTER.ipynb ...]
"""

import argparse
import sys
from pathlib import Path

import nbformat

from esnbook.build import chapters

BOOK = Path(__file__).parents[2]


def refresh(path: Path, rerun: bool = True) -> None:
    notebook = nbformat.read(path, as_version=4)
    chapters.set_install_cell(notebook, "")
    chapters.fold_plumbing(notebook)
    if rerun:
        chapters.run(notebook, path.parent)
    chapters.close_solutions(notebook)
    notebook.metadata = {
        "kernelspec": notebook.metadata["kernelspec"],
        "language_info": {"name": "python", "pygments_lexer": "ipython3"},
    }
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            # A widget dies with its kernel, and would greet the next reader with an error.
            output.get("data", {}).pop("application/vnd.jupyter.widget-view+json", None)
    nbformat.write(notebook, path)


def send_out(path: Path) -> None:
    """For the branch that Binder and Colab open."""
    home, notebook = chapters.repository(path.parent), nbformat.read(path, as_version=4)
    if home is None:
        sys.exit("error: the book has no address; set ESNLAB_REPOSITORY to OWNER/NAME")
    chapters.send_out(notebook, home)
    nbformat.write(notebook, path)


def main() -> None:
    parser = argparse.ArgumentParser(description="Rerun chapters and store their outputs.")
    parser.add_argument("chapters", nargs="*", type=Path, help="all, unless some are named")
    parser.add_argument(
        "--send-out", action="store_true", help="only write the published addresses into them"
    )
    arguments = parser.parse_args()
    for path in arguments.chapters:
        if not path.is_file():
            names = ", ".join(sorted(notebook.stem for notebook in BOOK.glob("*.ipynb")))
            sys.exit(f"error: there is no file {path}. The book's notebooks are {names}")
    for path in arguments.chapters or sorted(BOOK.glob("*.ipynb")):
        print(path.name, file=sys.stderr)
        (send_out if arguments.send_out else refresh)(path.resolve())


if __name__ == "__main__":
    main()
