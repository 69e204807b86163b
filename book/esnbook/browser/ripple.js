// Two sentences ripple through a reservoir. Each word gets a pond, with a dot for each unit.
import { addControls, named } from "./controls.js";
import { bringToLife, oneOf } from "./figure.js";
import { restingState, stepFrom } from "./network.js";
import { add, addButton } from "./page.js";
import { randomNetwork } from "./random_network.js";
import { addSentenceBox } from "./sentence_box.js";

const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

const minus = (a, b) => a.map((value, i) => value - b[i]);

/** After each word, how far each unit is from where it would be without any input. */
function ripples(network, ids) {
  const silence = { ...network, inputs: [[]] };
  let state = restingState(network);
  let still = state;
  return ids.map((id) => {
    state = stepFrom(network, state)(id);
    still = stepFrom(silence, still)(0);
    return minus(state, still).slice(0, -1);
  });
}

/** Units lie on a spiral, so the first few, which the word pushes on, are in the middle. */
function drawPond(parent, values, driven) {
  const svg = add(parent, "svg", { viewBox: "-1.12 -1.12 2.24 2.24", "aria-hidden": true });
  add(svg, "circle", { r: 1.1, class: "esn-water" });
  add(svg, "circle", { r: Math.sqrt(driven / values.length), class: "esn-water" });
  const paths = { up: "", down: "" };
  values.forEach((value, unit) => {
    const out = Math.sqrt((unit + 0.5) / values.length);
    const [x, y] = [Math.cos, Math.sin].map((along) => out * along(unit * GOLDEN_ANGLE));
    // The cube root keeps faint ripples in sight.
    const r = Math.cbrt(Math.abs(value) / 0.5) / Math.sqrt(values.length + 20);
    if (r < 0.002) return;
    const dot = `M${x - r} ${y}a${r} ${r} 0 0 0 ${2 * r} 0a${r} ${r} 0 0 0 ${-2 * r} 0`;
    paths[value > 0 ? "up" : "down"] += dot;
  });
  for (const [way, d] of Object.entries(paths)) add(svg, "path", { d, class: `esn-${way}` });
}

function percent(share) {
  if (share > 0 && share < 1e-5) return "<0.001%";
  return `${Number((100 * share).toPrecision(2))}%`;
}

bringToLife("ripple", (root, data, settings) => {
  const { grammar, wordVectors, controls, seed, longest } = data;
  const { words } = grammar;
  // Sliders that stayed at the top of a phone's screen would push the words out of view.
  const bar = add(root, "div", { class: "esn-bar-on-top esn-tall" });
  addControls(bar, settings, controls, () => {
    network = reservoir();
    redraw();
  });
  // The ponds lie between the sliders and the words, so that they are in view with either.
  const ponds = add(root, "div", { class: "esn-ponds" });
  const sentenceBox = add(root, "div");
  const row = add(root, "p", { class: "esn-buttons" });
  const otherLabel = add(row, "label", {}, "First word of sentence B ");
  const other = add(otherLabel, "select", { autocomplete: "off" });
  addButton(row, "Replay", replay);
  const note = add(root, "p", { class: "esn-note" });
  let network = reservoir();
  let [sentence, shown] = [[], []];

  function reservoir() {
    const names = ["units", "reservoir scale", "input scale"];
    const [units, reservoirScale, inputScale] = named(settings, controls, ...names);
    return randomNetwork(wordVectors, { units, reservoirScale, inputScale, shuffled: true, seed });
  }

  function addCell(parent, label, values, wait) {
    const cell = add(parent, "div", wait < 0 ? {} : { class: "esn-new", style: `--wait: ${wait}` });
    add(cell, "span", {}, label);
    drawPond(cell, values, network.inputs[0].length);
  }

  function redraw() {
    const first = sentence.slice(0, longest);
    // The other first word gives way for as long as it is the sentence's own.
    other.value = [settings.values.other, data.other, "girls"].find((word) => word !== first[0]);
    for (const option of other.options) option.disabled = option.value === first[0];
    const second = first.map((word, t) => (t ? word : other.value));
    const idsOf = (some) => some.map((word) => words.indexOf(word));
    const [ours, theirs] = [first, second].map((some) => ripples(network, idsOf(some)));
    const gaps = ours.map((ripple, t) => minus(ripple, theirs[t]));
    const sizes = gaps.map((gap) => Math.hypot(...gap));
    const firstNew = first.findIndex((word, t) => word !== shown[t]);
    ponds.replaceChildren();
    const shares = sizes.map((size) => percent(size / (sizes[0] || 1)));
    const labels = [first, second, shares];
    [ours, theirs, gaps].forEach((states, n) => {
      add(ponds, "strong", {}, data.rows[n]);
      const line = add(ponds, "div", { class: "esn-pond-row" });
      states.forEach((state, t) => {
        addCell(line, labels[n][t], state, firstNew < 0 ? -1 : t - firstNew);
      });
    });
    shown = first;
    note.textContent = sentence.length > longest ? `These are the first ${longest} words.` : "";
    if (sizes[0] === 0) note.textContent = data.noDifference;
  }

  function replay() {
    shown = [];
    redraw();
  }

  for (const word of words) add(other, "option", {}, word);
  settings.hold("other", data.other, oneOf(words));
  other.addEventListener("change", () => {
    settings.set({ other: other.value });
    replay();
  });
  addSentenceBox(sentenceBox, settings, grammar, [data.sentence], (reading) => {
    sentence = reading.sentence;
    redraw();
  });
});
