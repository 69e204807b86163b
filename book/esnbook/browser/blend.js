// A Blend on the site: its control picks one of the maps of the words' states.
import { Chart } from "./chart.js";
import { chosenView } from "./controls.js";
import { bringToLife } from "./figure.js";
import { add } from "./page.js";
import { addMarker } from "./panels.js";

const BETWEEN_MAPS = 25; // Milliseconds.

bringToLife("blend", (root, { control, views, size, looks, words, kinds, maps }, settings) => {
  const figure = new Chart(root, settings, [control], { onMove: move });
  const chosen = () => chosenView(views, [control], settings);
  let shown = chosen().map;
  let timer;

  /** After a button, the words glide through the maps on the way, unless the reader wants calm. */
  function move() {
    const glides = control.buttons && !matchMedia("(prefers-reduced-motion: reduce)").matches;
    const { map } = chosen();
    shown = glides ? shown + Math.sign(map - shown) : map;
    redraw();
    root.ariaBusy = shown !== map;
    clearTimeout(timer);
    if (shown !== map) timer = setTimeout(move, BETWEEN_MAPS);
  }

  function redraw() {
    const { marks, labels } = maps[shown];
    const { note } = chosen();
    figure.draw({ looks: Object.values(looks), panels: [], note });
    const frame = { viewBox: `0 0 ${size.join(" ")}`, role: "img", "aria-label": note };
    const svg = add(figure.panels, "svg", frame);
    marks.forEach(([x1, y1], n) => {
      add(svg, "line", { x1, y1, x2: labels[n][0], y2: labels[n][1] });
    });
    words.forEach((word, n) => {
      const [x, y] = labels[n];
      addMarker(svg, looks[kinds[n]], ...marks[n], 1.3);
      add(svg, "text", { x, y, class: kinds[n].startsWith("N") ? "esn-noun" : "" }, word);
    });
  }
  redraw();
});
