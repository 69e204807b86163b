// One panel of a chart, as SVG. display/charts.py says what a chart holds.
import { add } from "./page.js";

const MARKERS = {
  s: "M-2.6-2.6h5.2v5.2h-5.2z",
  "^": "M0-3.6l3.4 6h-6.8z",
  v: "M0 3.6l3.4-6h-6.8z",
  o: "M-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0",
  p: "M0-3.5l3.3 2.4-1.3 3.9h-4l-1.3-3.9z",
  h: "M0-3.5l3 1.75v3.5l-3 1.75-3-1.75v-3.5z",
  P: "M-1.2-3.5h2.4v2.3h2.3v2.4h-2.3v2.3h-2.4v-2.3h-2.3v-2.4h2.3z",
  "<": "M-3.6 0l6-3.4v6.8z",
  X: "M-2-3.4l2 2 2-2 1.4 1.4-2 2 2 2-1.4 1.4-2-2-2 2-1.4-1.4 2-2-2-2z",
  "|": "M-.7-6h1.4v12h-1.4z",
};
const DIAMOND = "M0-3.6l3.6 3.6-3.6 3.6-3.6-3.6z";
const INK = "#333333";
const LANE = 11.5; // The height of one mark and its value.

/** A look's colour, for CSS. The dark theme lightens it, and keeps its hue. */
export function colourOf({ color }) {
  if (color === INK) return "currentColor";
  return `color-mix(in srgb, ${color}, white var(--esn-lighten, 0%))`;
}

/** What is no learner is drawn hollow, so that more than a shade of grey sets it apart. */
function painted(look, opacity = 1) {
  const hollow = look.color === INK && look.marker === "o" && opacity === 1;
  return hollow
    ? "fill: none; stroke: currentColor"
    : `fill: ${colourOf(look)}; opacity: ${opacity}`;
}

/** The ends of an axis: those asked for, or wider, with some room, if a mark lies beyond them. */
function limitsOf(chart, panel, previous) {
  const [low, high] = panel.range ?? chart.range;
  const alike = [...(panel.range ? [panel] : chart.panels), { lines: previous?.lines }];
  const marks = alike.map(({ lines, bands, guides = {} }) => [lines, bands, Object.values(guides)]);
  const values = marks.flat(4).filter(Number.isFinite);
  const [least, most, room] = [Math.min(...values), Math.max(...values), 0.04 * (high - low)];
  return [least < low ? least - room : low, most > high ? most + room : high];
}

export function addMarker(svg, look, x, y, scale = 1) {
  const transform = `translate(${x} ${y}) scale(${scale})`;
  return add(svg, "path", { d: MARKERS[look.marker] ?? DIAMOND, style: painted(look), transform });
}

/** A piece of a bar, for the key of a bar chart. */
export function addSwatch(svg, look) {
  return add(svg, "path", { d: "M-3.5-2.5h7v5h-7z", style: painted(look) });
}

function addFrame(parent, chart, { title, subtitle, ticks, lines }, width, height) {
  const spoken = chart.looks.map(({ label }, n) => `${label}: ${lines[n].map((v) => v ?? "none")}`);
  const svg = add(parent, "svg", {
    viewBox: `0 0 ${width} ${height}`,
    role: "img",
    "aria-label": `${title}. ${chart.y} at ${ticks.join(", ")}. ${spoken.join(". ")}`,
  });
  add(svg, "text", { x: width / 2, y: 13, class: "esn-title" }, title);
  if (subtitle) add(svg, "text", { x: width / 2, y: 26, class: "esn-subtitle" }, subtitle);
  return svg;
}

/** The path through some values. It breaks where one is null. */
function through(values, x, y) {
  const step = (value, i) => `${i && values[i - 1] !== null ? "L" : "M"}${x(i)} ${y(value)}`;
  return values.map((value, i) => (value === null ? "" : step(value, i))).join("");
}

/** Values over ticks, joined by lines. Gives the SVG, and each tick's column with its word. */
export function drawLines(parent, chart, panel, previous) {
  const { ticks, shaded = [], lines, bands = [] } = panel;
  const [low, high] = limitsOf(chart, panel, previous);
  const [width, height] = [340, 170];
  const step = (width - 34) / ticks.length;
  const x = (i) => 30 + step * (i + 0.5);
  const y = (value) => 140 - (104 * (value - low)) / (high - low);
  const column = (i) => ({ x: x(i) - step / 2, y: 32, width: step, height: height - 33 });

  const svg = addFrame(parent, chart, panel, width, height);
  ticks.forEach((word, i) => {
    if (shaded[i]) add(svg, "rect", { ...column(i), height: 112, class: "esn-shade" });
    add(svg, "text", { x: x(i), y: 160, class: "esn-subtitle" }, word);
  });
  for (const value of [chart.range[0], (chart.range[0] + chart.range[1]) / 2, chart.range[1]]) {
    add(svg, "line", { x1: 30, x2: width - 4, y1: y(value), y2: y(value) });
    add(svg, "text", { x: 26, y: y(value) + 4, "text-anchor": "end" }, value);
  }
  chart.looks.forEach((look, n) => {
    bands[n]?.forEach((band, i) => {
      if (!band) return;
      const box = { x: x(i) - 0.35 * step, width: 0.7 * step, y: y(band[1]) };
      add(svg, "rect", {
        ...box,
        height: y(band[0]) - y(band[1]),
        class: "esn-band",
        style: painted(look, 0.3),
      });
    });
    const style = `stroke: ${colourOf(look)}`;
    if (previous) {
      const d = through(previous.lines[n], x, y);
      add(svg, "path", { d, style, class: "esn-line esn-previous" });
      previous.lines[n].forEach((value, i) => {
        if (value !== null) addMarker(svg, look, x(i), y(value)).classList.add("esn-previous");
      });
    }
    add(svg, "path", { d: through(lines[n], x, y), style, class: "esn-line" });
    lines[n].forEach((value, i) => {
      if (value !== null) add(addMarker(svg, look, x(i), y(value), 1.4), "title", {}, value);
    });
  });
  return { svg, column };
}

/** About four round values in a range. */
export function roundValues(low, high) {
  const size = 10 ** Math.floor(Math.log10((high - low) / 5));
  const step = size * [1, 2, 2.5, 5, 10].find((times) => (high - low) / (size * times) <= 5);
  const first = Math.ceil(low / step - 1e-9);
  const count = Math.floor(high / step + 1e-9) - first + 1;
  return Array.from({ length: count }, (_, n) => Number(((first + n) * step).toPrecision(6)));
}

/** A row for each tick, with a mark or a bar for each look that has a value there, and that value. */
export function drawRows(parent, chart, panel, previous) {
  const { ticks, lines, bands = [], guides = {} } = panel;
  const [low, high] = limitsOf(chart, panel, previous);
  const [left, right] = [16 + 7.2 * Math.max(...ticks.map((tick) => tick.length)), 296];
  // Models that share a row each get a lane, so that one does not hide another.
  const sharing = (i) =>
    lines.filter((line, n) => line[i] !== null && chart.looks[n].marker !== "|");
  const step = 7 + LANE * Math.max(1, ...ticks.map((_, i) => sharing(i).length));
  const top = Object.keys(guides).some(Boolean) ? 36 : 22;
  const bottom = top + step * ticks.length;
  const x = (value) => left + ((right - left) * (value - low)) / (high - low);
  const y = (i) => top + step * (i + 0.5);

  const svg = addFrame(parent, chart, panel, 340, bottom + 34);
  const centred = { class: "esn-subtitle" };
  add(svg, "text", { x: 170, y: bottom + 30, ...centred }, panel.y ?? chart.y);
  for (const value of roundValues(low, high)) {
    add(svg, "line", { x1: x(value), x2: x(value), y1: top, y2: bottom });
    add(svg, "text", { x: x(value), y: bottom + 15, ...centred }, value);
  }
  for (const [label, value] of Object.entries(guides)) {
    add(svg, "line", { x1: x(value), x2: x(value), y1: top - 3, y2: bottom, class: "esn-guide" });
    add(svg, "text", { x: x(value), y: top - 6, ...centred }, label);
  }
  ticks.forEach((tick, i) => {
    add(svg, "text", { x: left - 8, y: y(i) + 4, "text-anchor": "end" }, tick);
    const stripe = { x: left, width: right - left, y: y(i - 0.5), height: step };
    if (i % 2 === 0) add(svg, "rect", { ...stripe, class: "esn-stripe" });
  });
  chart.looks.forEach((look, n) => {
    lines[n].forEach((value, i) => {
      if (value === null) return;
      const lane = sharing(i).indexOf(lines[n]);
      const at = y(i) + (lane < 0 ? 0 : LANE * (lane - (sharing(i).length - 1) / 2));
      const box = (from, to) => ({ x: x(from), width: x(to) - x(from), y: at - 4.5, height: 9 });
      const digits = value.toFixed(chart.digits ?? 2).replace(/^-(?=[0.]+$)/, "");
      if (lane >= 0) add(svg, "text", { x: 339, y: at + 4, class: "esn-value" }, digits);
      if (chart.kind === "bars") {
        add(add(svg, "rect", { ...box(0, value), style: painted(look) }), "title", {}, value);
        return;
      }
      const band = bands[n]?.[i];
      if (band)
        add(svg, "rect", { ...box(...band), class: "esn-band", style: painted(look, 0.35) });
      const before = previous?.lines[n][i] ?? null;
      if (before !== null) addMarker(svg, look, x(before), at, 1.2).classList.add("esn-previous");
      add(addMarker(svg, look, x(value), at, 1.3), "title", {}, value);
    });
  });
  return { svg };
}
