// The book's central picture: one sentence, with a prediction at its noun and another after it.
import { Chart, drawPanels } from "./chart.js";
import { chosenView } from "./controls.js";
import { bringToLife } from "./figure.js";
import { add } from "./page.js";

const addNumber = (parent, number) => add(parent, "b", { class: "esn-place-number" }, number);

/** The sentence, with a numbered mark at each of the two moments when the model predicts. */
function drawSentence(line, { before, noun, rest }) {
  line.replaceChildren();
  add(line, "span", {}, `${before} `);
  addNumber(line, 1);
  add(line, "strong", {}, ` ${noun} `);
  addNumber(line, 2);
  add(line, "span", {}, ` ${rest}`);
}

function drawPlace(parent, number, { question, chart, verdict }) {
  const box = add(parent, "div");
  const heading = add(box, "p", { class: "esn-hint" });
  addNumber(heading, number);
  heading.append(question);
  drawPanels(add(box, "div", { class: "esn-plots" }), chart);
  add(box, "p", { class: "esn-verdict-line" }, verdict);
}

bringToLife("places", (root, { controls, views }, settings) => {
  const figure = new Chart(root, settings, controls, { onMove: redraw, keepsPrevious: false });
  const sentence = add(root, "p", { class: "esn-marked-sentence" });
  root.append(figure.legend);
  const both = add(root, "div", { class: "esn-two-places", "aria-live": "polite" });

  function redraw() {
    const view = chosenView(views, controls, settings);
    figure.draw({ ...view.places[0].chart, panels: [] });
    drawSentence(sentence, view);
    both.replaceChildren();
    for (const [n, place] of view.places.entries()) drawPlace(both, n + 1, place);
  }
  redraw();
});
