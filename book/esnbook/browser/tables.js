// A table that changes with its controls. widgets/tables.py says what a view holds.
import { addControls, chosenView } from "./controls.js";
import { bringToLife } from "./figure.js";
import { add } from "./page.js";

function drawCell(row, tag, { text, look, span, filled, empty }) {
  const cell = add(row, tag, { colspan: span, class: `esn-${look}` }, text);
  if (tag === "th") cell.scope = "col";
  for (let n = 0; n < filled + empty; n++) {
    add(cell, "i", { class: n < filled ? "esn-dot" : "esn-dot esn-empty" });
  }
}

function drawTableRows(section, tag, rows) {
  for (const cells of rows) {
    const row = add(section, "tr");
    for (const cell of cells) drawCell(row, cell.text ? tag : "td", cell);
  }
}

bringToLife("tables", (root, { controls, views, before }, settings) => {
  const bar = add(root, "div", { class: "esn-bar-on-top esn-tall" });
  addControls(bar, settings, controls, redraw);
  const note = add(root, "p", { class: "esn-note", "aria-live": "polite" });
  const table = add(root, "table");
  // A question comes after the table that it is about.
  root.classList.toggle("esn-question", Boolean(before));
  if (before) bar.before(table);

  function redraw() {
    const view = chosenView(views, controls, settings) ?? before;
    note.textContent = view.note;
    table.replaceChildren();
    drawTableRows(add(table, "thead"), "th", view.head);
    drawTableRows(add(table, "tbody"), "td", view.body);
  }
  redraw();
});
