// A Blend on the site: the slider picks one of its maps of the words' states.
import { Chart } from "./chart.js";
import { bringToLife } from "./figure.js";
import { add } from "./page.js";
import { addMarker } from "./panels.js";

bringToLife("blend", (root, { slider, size, looks, words, kinds, maps }, settings) => {
  const figure = new Chart(root, settings, [slider], { onMove: redraw });

  function redraw() {
    const { marks, labels, note } = maps[slider.values.indexOf(settings.values[slider.name])];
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
