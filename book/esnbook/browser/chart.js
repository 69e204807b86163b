// Sliders, a legend with mean scores, and panels of lines: a chart of plots.py, drawn as SVG.
import { add } from "./page.js";

const MARKERS = {
  s: "M-2.6-2.6h5.2v5.2h-5.2z",
  "^": "M0-3.6l3.4 6h-6.8z",
  v: "M0 3.6l3.4-6h-6.8z",
  o: "M-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0",
};
const DIAMOND = "M0-3.6l3.6 3.6-3.6 3.6-3.6-3.6z";

function addMarker(svg, look, x, y) {
  const d = MARKERS[look.marker] ?? DIAMOND;
  return add(svg, "path", { d, fill: look.color, transform: `translate(${x} ${y})` });
}

function addSlider(parent, { name, values, start }, onMove) {
  const label = add(parent, "label");
  add(label, "span", {}, name);
  // With autocomplete on, Back would put the thumb where it was, and tell no script.
  const range = { type: "range", max: values.length - 1, value: start, autocomplete: "off" };
  const input = add(label, "input", range);
  const readout = add(label, "span", { "aria-hidden": true });
  const showValue = () => {
    readout.textContent = values[input.value];
    input.setAttribute("aria-valuetext", values[input.value]);
  };
  input.addEventListener("input", () => {
    showValue();
    onMove();
  });
  showValue();
  return input;
}

function drawLegend(table, { looks, means, y }) {
  const head = add(add(table, "thead"), "tr");
  add(head, "th", { scope: "col" }, Object.keys(means).length ? `mean ${y}` : y);
  for (const look of looks) {
    const cell = add(head, "th", { scope: "col" });
    addMarker(add(cell, "svg", { viewBox: "-4 -4 8 8", "aria-hidden": true }), look, 0, 0);
    cell.append(look.label);
  }
  const body = add(table, "tbody");
  for (const [test, scores] of Object.entries(means)) {
    const row = add(body, "tr");
    add(row, "th", { scope: "row" }, test);
    for (const score of scores) add(row, "td", {}, score?.toFixed(3) ?? "–");
  }
}

function drawPanel(parent, chart, { title, ticks, shaded, lines }) {
  const [low, high] = chart.range;
  const width = chart.panels.length > 1 ? 180 : 340;
  const step = (width - 34) / ticks.length;
  const x = (i) => 30 + step * (i + 0.5);
  const y = (value) => 128 - (104 * (value - low)) / (high - low);

  const spoken = chart.looks.map(({ label }, n) => `${label}: ${lines[n].map((v) => v ?? "none")}`);
  const svg = add(parent, "svg", {
    viewBox: `0 0 ${width} 192`,
    role: "img",
    "aria-label": `${title}. ${chart.y} at ${ticks.join(" ")}. ${spoken.join(". ")}`,
  });
  add(svg, "text", { x: width / 2 + 10, y: 13, "text-anchor": "middle" }, title);
  ticks.forEach((word, i) => {
    if (shaded[i]) add(svg, "rect", { x: x(i) - step / 2, y: 20, width: step, height: 112 });
    const transform = `translate(${x(i) + 4} 140) rotate(-55)`;
    add(svg, "text", { transform, "text-anchor": "end" }, word);
  });
  for (const value of [low, (low + high) / 2, high]) {
    add(svg, "line", { x1: 30, x2: width - 4, y1: y(value), y2: y(value) });
    add(svg, "text", { x: 26, y: y(value) + 4, "text-anchor": "end" }, value);
  }
  chart.looks.forEach((look, n) => {
    let d = "";
    lines[n].forEach((value, i) => {
      if (value === null) return;
      const afterGap = i === 0 || lines[n][i - 1] === null;
      d += `${afterGap ? "M" : "L"}${x(i)} ${y(value)}`;
      add(addMarker(svg, look, x(i), y(value)), "title", {}, value);
    });
    add(svg, "path", { d, fill: "none", stroke: look.color, "stroke-width": 1.7 });
  });
}

/** A figure inside `root`, above its caption. `onMove` is called when a slider moves. */
export class Figure {
  constructor(root, sliders, onMove) {
    const bar = add(root, "div", { class: "esn-bar-on-top" });
    this.controls = add(bar, "div", { class: "esn-controls" });
    this.inputs = sliders.map((slider) => addSlider(this.controls, slider, onMove));
    this.legend = add(bar, "table", { class: "esn-means" });
    this.panels = add(root, "div", { class: "esn-plots" });
    root.append(root.querySelector(".esn-caption"));
  }

  /** For each slider, the index of its value. */
  get positions() {
    return this.inputs.map((input) => input.valueAsNumber);
  }

  draw(chart) {
    this.legend.replaceChildren();
    this.panels.replaceChildren();
    drawLegend(this.legend, chart);
    for (const panel of chart.panels) drawPanel(this.panels, chart, panel);
  }
}
