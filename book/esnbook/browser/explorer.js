// An Explorer on the site: the controls pick one of its stored charts.
import { Chart } from "./chart.js";
import { chosenView } from "./controls.js";
import { bringToLife } from "./figure.js";

bringToLife("explorer", (root, { controls, charts }, settings) => {
  const figure = new Chart(root, settings, controls, { onMove: redraw });

  function redraw() {
    figure.draw(chosenView(charts, controls, settings));
  }
  redraw();
});
