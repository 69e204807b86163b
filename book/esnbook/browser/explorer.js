// An Explorer on the site: the sliders pick one of its stored charts.
import { Figure } from "./chart.js";
import { bringToLife } from "./page.js";

bringToLife("esn-explorer", (root, { sliders, charts }) => {
  const figure = new Figure(root, sliders, redraw);

  function redraw() {
    // The charts are in the order of nested loops, with the last slider innermost.
    let index = 0;
    figure.positions.forEach((position, n) => {
      index = index * sliders[n].values.length + position;
    });
    figure.draw(charts[index]);
  }
  redraw();
});
