// An Explorer on the site: the controls pick one of its stored charts.
import { Chart } from "./chart.js";
import { bringToLife } from "./figure.js";

bringToLife("explorer", (root, { controls, charts }, settings) => {
  const figure = new Chart(root, settings, controls, { onMove: redraw });

  function redraw() {
    // The charts are in the order of nested loops, with the last control innermost.
    let index = 0;
    for (const { name, values } of controls) {
      index = index * values.length + values.indexOf(settings.values[name]);
    }
    figure.draw(charts[index]);
  }
  redraw();
});
