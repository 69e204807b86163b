// The training score over the sentences read, on an axis that stretches towards 1.
import { add } from "./page.js";
import { addMarker, colourOf } from "./panels.js";

const SPANS = [20, 40, 80, 160, 260]; // Thousands of sentences.

/** A curve is a list of the worker's reports. The last of the `levels` is the criterion. */
export function drawCurve(box, look, levels, curve) {
  const last = curve.at(-1);
  const read = last.sentences / 1000;
  const span = SPANS.find((thousands) => thousands >= read) ?? read;
  const stretched = (performance) => Math.log(1 - performance);
  const seen = [...levels, ...curve.map(({ performance }) => performance)];
  const [low, high] = [Math.min(...seen), Math.max(...seen)].map(stretched);
  const x = (sentences) => 44 + (0.282 * sentences) / span;
  const y = (performance) => 112 - (96 * (stretched(performance) - low)) / (high - low);

  box.replaceChildren();
  const svg = add(box, "svg", { viewBox: "0 0 340 144", role: "img" });
  svg.setAttribute("aria-label", `The learning curve, now at ${last.performance.toFixed(3)}`);
  const write = (text, at, anchor = "middle") =>
    add(svg, "text", { ...at, "text-anchor": anchor }, text);
  for (const level of levels) {
    const kind = level === levels.at(-1) ? "esn-guide" : "";
    add(svg, "line", { x1: 44, x2: 326, y1: y(level), y2: y(level), class: kind });
    write(level, { x: 39, y: y(level) + 4 }, "end");
  }
  for (let n = 0; n <= span; n += span / 4) write(n, { x: x(1000 * n), y: 126 });
  write("thousands of sentences read", { x: 185, y: 140 });
  write("training score", { transform: "translate(13 64) rotate(-90)" });
  write("training stops here", { x: 48, y: y(levels.at(-1)) - 3 }, "start");

  const points = curve.map(({ sentences, performance }) => [x(sentences), y(performance)]);
  const style = `stroke: ${colourOf(look)}`;
  add(svg, "polyline", { points: points.join(" "), style, class: "esn-line" });
  addMarker(svg, look, x(last.sentences), y(last.performance));
}
