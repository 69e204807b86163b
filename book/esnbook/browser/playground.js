// The first page's predictor: read what is typed, and show each model's forecast in a table.
import { bringToLife } from "./figure.js";
import { bestMarkov, sum, trainedNetwork } from "./forecasts.js";
import { cosine } from "./network.js";
import { add } from "./page.js";
import { colourOf } from "./panels.js";
import { addSentenceBox } from "./sentence_box.js";

const isPlus = ({ label }) => label === "ESN+";

/** The group of words that a forecast expects least for its due, if it lacks a tenth or more. */
function furthestShort(words, groups, truth, forecast) {
  if (!forecast) return null;
  const lack = (word) => truth[words.indexOf(word)] - forecast[words.indexOf(word)];
  const lacks = Object.entries(groups).map(([group, members]) => [group, sum(members.map(lack))]);
  const [group, most] = lacks.sort((a, b) => b[1] - a[1])[0];
  return most >= 0.1 ? group : null;
}

/** A column for each model. A model without a forecast keeps its place, so that nothing moves. */
function drawTable(table, { words, groups }, last, models, forecasts) {
  table.replaceChildren();
  const head = add(add(table, "thead"), "tr");
  add(head, "th", { scope: "col" }, last ? `After ${last}` : "First word");
  models.forEach(({ label }, m) => {
    add(head, "th", { scope: "col", "data-probabilities": JSON.stringify(forecasts[m]) }, label);
  });
  const body = add(table, "tbody");
  const marked = furthestShort(words, groups, forecasts[0], forecasts[models.findIndex(isPlus)]);
  for (const [group, members] of Object.entries(groups)) {
    const row = add(body, "tr", group === marked ? { class: "esn-marked" } : {});
    add(row, "th", { scope: "row" }, group);
    forecasts.forEach((forecast, m) => {
      const percents = forecast ? members.map((word) => 100 * forecast[words.indexOf(word)]) : [];
      const cell = add(row, "td", {}, forecast ? `${Math.round(sum(percents))}%` : "–");
      const bar = add(cell, "div", {
        class: m ? "esn-bar" : "esn-bar esn-hollow",
        style: `color: ${colourOf(models[m])}`,
      });
      percents.forEach((percent, n) => {
        const title = `${members[n]}: ${percent.toFixed(1)}%`;
        add(bar, "span", { title, style: `width: ${percent}%` });
      });
    });
  }
  const row = add(body, "tr");
  add(row, "th", { scope: "row" }, "match");
  for (const forecast of forecasts) {
    add(row, "td", {}, forecast ? cosine(forecast, forecasts[0]).toFixed(2) : "–");
  }
}

bringToLife("playground", (root, data, settings) => {
  const learners = [
    { ...data.markov, predict: bestMarkov(data.stream) },
    ...data.networks.map((packed) => ({ ...packed.look, predict: trainedNetwork(packed) })),
  ];
  const [top, table] = [add(root, "div"), add(root, "table")];
  addSentenceBox(top, settings, data, data.examples, ({ sentence, ids, truth }) => {
    const forecasts = learners.map(({ predict }) => (ids.length ? predict(ids, truth) : null));
    drawTable(table, data, sentence.at(-1), [data.truth, ...learners], [truth, ...forecasts]);
  });
});
