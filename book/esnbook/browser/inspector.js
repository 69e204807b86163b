// Scores by word, where a tap on a word shows the predictions behind its score.
import { Chart, drawPanels } from "./chart.js";
import { bringToLife, oneOf } from "./figure.js";
import { add, addButton } from "./page.js";

bringToLife("inspector", (root, { chart, predictions, start }, settings) => {
  settings.hold("point", start, oneOf(Object.keys(predictions)));
  const figure = new Chart(root, settings, []);
  // On a wide screen the prediction stands beside the scores, so that both are in view.
  const both = add(root, "div", { class: "esn-side-by-side" });
  both.append(figure.panels);
  const side = add(both, "div", { class: "esn-side" });
  side.append(figure.note);
  const detail = add(side, "div", { class: "esn-plots" });
  // A phone has room for one panel at a time, if each word is to be wide enough for a thumb.
  const types = add(figure.controls, "p", { class: "esn-buttons" });
  const chosen = () => settings.values.point.split("-");

  function choose(type, position) {
    settings.set({ point: `${type}-${position}` });
    for (const redraw of redraws) redraw(...chosen());
  }

  const redraws = figure.draw(chart).map(({ svg, column }, n) => {
    const { type: kind, ticks, lines } = chart.panels[n];
    const name = `Type ${n + 1}`;
    const button = addButton(types, name, () => choose(kind, chosen()[1]));
    svg.setAttribute("role", "group");
    const points = ticks.map((word, i) => {
      const named = { role: "button", "aria-label": `${name}, word ${i + 1}: ${word}` };
      const point = add(svg, "rect", { ...column(i), ...named, tabindex: 0, class: "esn-point" });
      point.addEventListener("click", () => choose(kind, i + 1));
      point.addEventListener("keydown", (event) => {
        if (event.key !== "Enter" && event.key !== " ") return;
        event.preventDefault();
        choose(kind, i + 1);
      });
      return point;
    });

    return (type, position) => {
      const here = type === kind;
      button.setAttribute("aria-pressed", here);
      svg.classList.toggle("esn-elsewhere", !here);
      for (const [i, point] of points.entries()) {
        point.setAttribute("aria-pressed", here && i === position - 1);
      }
      if (!here) return;
      const scores = chart.looks.flatMap(({ label }, m) => {
        const score = lines[m][position - 1];
        return score === null ? [] : `${label} ${score.toFixed(2)}`;
      });
      figure.note.textContent = `Score after “${ticks[position - 1]}”: ${scores.join(", ") || "none"}.`;
      drawPanels(detail, predictions[settings.values.point]);
    };
  });
  for (const redraw of redraws) redraw(...chosen());
});
