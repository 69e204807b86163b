// Figure 1, where a tap on a point shows the forecasts behind it.
import { Chart, drawPanels } from "./chart.js";
import { bringToLife, oneOf } from "./figure.js";
import { add, addButton } from "./page.js";

bringToLife("inspector", (root, { chart, forecasts, start }, settings) => {
  settings.hold("point", start, oneOf(Object.keys(forecasts)));
  const figure = new Chart(root, settings, []);
  const detail = add(root, "div", { class: "esn-plots" });
  // A phone has room for one panel at a time, if each word is to be wide enough for a thumb.
  const types = add(figure.controls, "p", { class: "esn-buttons" });
  const chosen = () => settings.values.point.split("-");

  function choose(type, position) {
    settings.set({ point: `${type}-${position}` });
    for (const redraw of redraws) redraw(...chosen());
  }

  const redraws = figure.draw({ ...chart, wide: true }).map(({ svg, column }, n) => {
    const { title, ticks, lines } = chart.panels[n];
    const button = addButton(types, title, () => choose(title, chosen()[1]));
    svg.setAttribute("role", "group");
    const points = ticks.map((word, i) => {
      const named = { role: "button", "aria-label": `${title}, word ${i + 1}: ${word}` };
      const point = add(svg, "rect", { ...column(i), ...named, tabindex: 0, class: "esn-point" });
      point.addEventListener("click", () => choose(title, i + 1));
      point.addEventListener("keydown", (event) => {
        if (event.key !== "Enter" && event.key !== " ") return;
        event.preventDefault();
        choose(title, i + 1);
      });
      return point;
    });

    return (type, position) => {
      const here = type === title;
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
      figure.note.textContent = `Score at word ${position}: ${scores.join(", ") || "none"}.`;
      drawPanels(detail, forecasts[settings.values.point]);
    };
  });
  for (const redraw of redraws) redraw(...chosen());
});
