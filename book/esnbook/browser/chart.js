// Controls, a legend with mean scores, and panels: a chart of display/charts.py, in the page.
import { addControls } from "./controls.js";
import { add } from "./page.js";
import { addMarker, addSwatch, drawLines, drawRows } from "./panels.js";

function drawLegend(table, { kind, looks, means = {}, y, legend = true }) {
  table.replaceChildren();
  table.hidden = !legend;
  const head = add(add(table, "thead"), "tr");
  if (Object.keys(means).length) add(head, "th", { scope: "col" }, `mean ${y}`);
  for (const look of looks) {
    const cell = add(head, "th", { scope: "col" });
    const symbol = add(cell, "svg", { viewBox: "-4 -4 8 8", "aria-hidden": true });
    if (kind === "bars" || look.onlyBars) addSwatch(symbol, look);
    else addMarker(symbol, look, 0, 0);
    cell.append(look.label);
  }
  const body = add(table, "tbody");
  for (const [test, scores] of Object.entries(means)) {
    const row = add(body, "tr");
    add(row, "th", { scope: "row" }, test);
    for (const score of scores) add(row, "td", {}, score?.toFixed(3) ?? "–");
  }
}

/** Whether two charts measure the same thing in the same places. */
function comparable(a, b) {
  const frame = ({ y, looks, panels }) => [y, looks.length, panels.map(({ ticks }) => ticks)];
  return JSON.stringify(frame(a)) === JSON.stringify(frame(b));
}

/** Put a chart's panels in a box. Those of a `previous` chart show faintly behind them. */
export function drawPanels(box, chart, previous) {
  const drawPanel = chart.kind ? drawRows : drawLines;
  box.replaceChildren();
  box.classList.toggle("esn-rows", Boolean(chart.kind));
  return chart.panels.map((panel, n) => drawPanel(box, chart, panel, previous?.panels[n]));
}

/**
 * A chart inside `root`, under its controls. `onMove` is called at each step of a move. The marks
 * from before a move stay faintly visible, unless `keepsPrevious` is false.
 */
export class Chart {
  constructor(root, settings, controls, { onMove, keepsPrevious = Boolean(onMove) } = {}) {
    this.settings = settings;
    // Rows of buttons would cover a phone's screen if they stayed in view.
    const tall = controls.filter(({ buttons }) => buttons).length > 1;
    const bar = add(root, "div", { class: `esn-bar-on-top ${tall ? "esn-tall" : ""}` });
    let moving = false;
    const move = () => {
      // The faint marks are the chart from before this whole move, and not from its last step.
      if (keepsPrevious && !moving) this.previous = this.shown;
      moving = true;
      onMove?.();
    };
    this.controls = addControls(bar, settings, controls, move, () => {
      moving = false;
    });
    this.legend = add(bar, "table", { class: "esn-means" });
    this.key = add(root, "p", { class: "esn-key" });
    this.panels = add(root, "div", { class: "esn-plots" });
    this.note = add(root, "p", { class: "esn-note", "aria-live": "polite" });
  }

  draw(chart) {
    const { values } = this.settings;
    this.shown = structuredClone({ ...chart, values });
    const changed = Object.entries(this.previous?.values ?? {}).filter(([k, v]) => values[k] !== v);
    const marks = chart.panels.length && chart.kind !== "bars";
    const faint = marks && changed.length && comparable(chart, this.previous);
    const before = changed.map(([name, value]) => `${name} was ${value}`).join(" and ");
    this.key.textContent = faint
      ? `Faint marks are from before, when ${before}.`
      : (chart.key ?? "");
    drawLegend(this.legend, chart);
    this.note.textContent = chart.note ?? "";
    return drawPanels(this.panels, chart, faint ? this.previous : undefined);
  }
}
