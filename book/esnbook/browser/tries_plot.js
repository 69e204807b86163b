// The average score against one setting: curves of stored networks, and a reader's tries on top.
import { add } from "./page.js";
import { addMarker, colourOf, roundValues } from "./panels.js";

const MARGIN = { left: 58, right: 62, top: 26, bottom: 42 };
const LABEL_ROOM = 24; // Pixels under the lowest mark, for its label.

/** Functions from a setting's value and from a score to their places in the picture. */
function scalesOf({ curve, limits, marks }, width, height) {
  const spaced = curve.log ? Math.log : (value) => value;
  const values = [...curve.ticks, ...marks.map(({ value }) => value)].map(spaced);
  const [first, last] = [Math.min(...values), Math.max(...values)];
  const across = width - MARGIN.left - MARGIN.right;
  const x = (value) => MARGIN.left + (across * (spaced(value) - first)) / (last - first);

  const lowest = Math.min(limits[0], ...curve.lows.flat(), ...marks.flatMap((m) => m.scores));
  const up = height - MARGIN.top - MARGIN.bottom - LABEL_ROOM;
  const y = (score) => MARGIN.top + (up * (limits[1] - score)) / (limits[1] - lowest);
  return { x, y, lowest };
}

function drawAxes(svg, { name, curve, limits, baseline }, { x, y, lowest }, width, height) {
  const across = { x1: MARGIN.left, x2: width - MARGIN.right };
  for (const score of roundValues(lowest, limits[1])) {
    add(svg, "line", { ...across, y1: y(score), y2: y(score) });
    add(svg, "text", { x: MARGIN.left - 12, y: y(score) + 4, "text-anchor": "end" }, score);
  }
  const centred = { "text-anchor": "middle" };
  for (const tick of curve.ticks)
    add(svg, "text", { x: x(tick), y: height - 26, ...centred }, tick);
  add(svg, "text", { x: (across.x1 + across.x2) / 2, y: height - 6, class: "esn-title" }, name);
  const upright = `translate(12 ${(height - MARGIN.bottom) / 2}) rotate(-90)`;
  add(svg, "text", { transform: upright, ...centred }, "average score");

  const [label, score] = baseline;
  add(svg, "line", { ...across, y1: y(score), y2: y(score), class: "esn-guide" });
  label.split(" ").forEach((word, line) => {
    add(svg, "text", { x: across.x2 + 3, y: y(score) + 13 * line, class: "esn-small" }, word);
  });
}

function drawCurves(svg, { curve, looks }, { x, y }) {
  const points = (scores) => scores.map((score, i) => `${x(curve.values[i])},${y(score)}`);
  looks.forEach((look, n) => {
    const outline = [...points(curve.lows[n]), ...points(curve.highs[n]).reverse()];
    const pale = `fill: ${colourOf(look)}; opacity: 0.3`;
    add(svg, "polygon", { points: outline.join(" "), style: pale, class: "esn-band" });
    const style = `stroke: ${colourOf(look)}`;
    add(svg, "polyline", { points: points(curve.means[n]).join(" "), style, class: "esn-line" });
  });
}

function drawMarks(svg, { looks, marks }, { x, y }, width) {
  const now = marks.at(-1);
  for (const mark of marks) {
    looks.forEach((look, n) => {
      const marker = addMarker(svg, look, x(mark.value), y(mark.scores[n]), mark === now ? 3 : 1.5);
      marker.classList.add(mark === now ? "esn-now" : "esn-tried");
    });
  }
  // The better network has its label above its mark and the other below, so they never collide.
  const best = now.scores.indexOf(Math.max(...now.scores));
  const middle = Math.min(Math.max(x(now.value), MARGIN.left + 56), width - MARGIN.right - 56);
  looks.forEach(({ label }, n) => {
    const place = { x: middle, y: y(now.scores[n]) + (n === best ? -14 : 23) };
    add(svg, "text", { ...place, class: "esn-title" }, `${label} ${now.scores[n].toFixed(2)}`);
  });
}

/**
 * Draw the picture into `box`. Each of `plot.marks` has a `value` of the setting and a score for
 * each of `plot.looks`. The last mark is the present one.
 */
export function drawTries(box, plot) {
  const width = Math.min(Math.max(box.clientWidth, 320), 680);
  const height = width < 480 ? 280 : 330;
  const { value, scores } = plot.marks.at(-1);
  const spoken = plot.looks.map(({ label }, n) => `${label} scores ${scores[n].toFixed(3)}`);
  box.replaceChildren();
  const svg = add(box, "svg", {
    viewBox: `0 0 ${width} ${height}`,
    role: "img",
    "aria-label": `The average score against ${plot.name}. At ${value}, ${spoken.join(" and ")}.`,
  });
  const scales = scalesOf(plot, width, height);
  drawAxes(svg, plot, scales, width, height);
  drawCurves(svg, plot, scales);
  drawMarks(svg, plot, scales, width);
}
