"""Try a figure of the site without the built book."""

import json

import numpy as np

from esnbook.widgets.scripts import FOLDER, bundle

HEAD = '<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width">'


def page_of(widget, folder):
    path = folder / "figure.html"
    path.write_text(HEAD + widget.for_site(), encoding="utf-8")
    return path


def among_functions(page, script):
    """Evaluate an expression among a script's functions. It can read its keywords in `given`."""
    source = bundle(FOLDER / script)

    def evaluate(expression, **given):
        function = f"""text => {{
            {source}
            const plain = (_, value) => (ArrayBuffer.isView(value) ? [...value] : value);
            const given = JSON.parse(text);
            return JSON.stringify({expression}, plain);
        }}"""
        return json.loads(page.evaluate(function, json.dumps(given)))

    return evaluate


def dense(rows):
    matrix = np.zeros((len(rows), len(rows)))
    for row, entries in zip(matrix, rows):
        row[entries["columns"]] = entries["values"]
    return matrix


def sparse(matrix):
    return [
        {"columns": np.flatnonzero(row).tolist(), "values": row[row != 0].tolist()}
        for row in matrix
    ]


def lines_shown(figure, label):
    """A model's values in each panel, as a screen reader gets them. Gaps are NaN."""
    spoken = figure.locator(".esn-plots svg").evaluate_all("all => all.map(s => s.ariaLabel)")
    return lines_in(spoken, label)


def lines_in(spoken, label):
    lines = [text.split(f". {label}: ")[1].split(". ")[0] for text in spoken if ": " in text]
    return np.array([line.replace("none", "nan").split(",") for line in lines], dtype=float)
