// Two sentences ripple through a reservoir. Each word gets a pond, with a dot for each unit.
import { Controls, recall, remember } from "./controls.js";
import { restingState, stepFrom } from "./network.js";
import { add, bringToLife } from "./page.js";
import { randomNetwork } from "./random_network.js";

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
  if (share > 0 && share < 1e-6) return "<0.0001%";
  return `${Number((100 * share).toPrecision(2))}%`;
}

/** The words that can be read, and a hint if there are others. */
function understand(text, { words, longest }, typing) {
  const typed = text.toLowerCase().match(/[^\s.,;:!?]+/g) ?? [];
  const unknown = typed.findIndex((word) => !words.includes(word));
  const known = unknown < 0 ? typed : typed.slice(0, unknown);
  const halfTyped =
    typing &&
    unknown === typed.length - 1 &&
    /\S$/.test(text) &&
    words.some((word) => word.startsWith(typed[unknown]));
  let hint = "";
  if (known.length > longest) hint = `Only the first ${longest} words are shown.`;
  else if (unknown >= 0 && !halfTyped) hint = `“${typed[unknown]}” is not in the language.`;
  else if (!typed.length) hint = "Type a sentence.";
  return { known: known.slice(0, longest), hint };
}

bringToLife("esn-ripple", (root, data) => {
  const { words, wordVectors, sliders, seed } = data;
  const form = add(root, "div", { class: "esn-sentences" });
  const exact = { autocomplete: "off", autocapitalize: "none", spellcheck: false };
  const box = add(add(form, "label", {}, "Your sentence"), "input", { type: "text", ...exact });
  const other = add(add(form, "label", {}, "Other first word"), "select", { autocomplete: "off" });
  const replay = add(form, "button", { type: "button" }, "Replay");
  const hint = add(root, "p", { class: "esn-hint", role: "status" });
  const bar = add(root, "div", { class: "esn-bar-on-top" });
  const controls = new Controls(bar, sliders, rebuild);
  const ponds = add(root, "div", { class: "esn-ponds" });
  const note = add(root, "p", { class: "esn-note" });
  root.append(root.querySelector(".esn-caption"));
  let network;
  let shown = [];

  function rebuild() {
    const [units, reservoirScale, inputScale] = controls.named(
      "units",
      "reservoir scale",
      "input scale",
    );
    const setting = { units, reservoirScale, inputScale, shuffled: true, seed };
    network = randomNetwork(wordVectors, setting);
    redraw();
  }

  function addCell(label, values, wait) {
    const cell = add(ponds, "div", wait < 0 ? {} : { class: "esn-new", style: `--wait: ${wait}` });
    add(cell, "span", {}, label);
    drawPond(cell, values, network.inputs[0].length);
  }

  function redraw(typing = false) {
    const { known, hint: problem } = understand(box.value, data, typing);
    hint.replaceChildren();
    add(hint, "strong", {}, problem);
    hint.append(` Words: ${words.join(", ")}`);

    const idsOf = (sentence) => sentence.map((word) => words.indexOf(word));
    const second = known.map((word, t) => (t ? word : other.value));
    const [ours, theirs] = [known, second].map((sentence) => ripples(network, idsOf(sentence)));
    const gaps = ours.map((ripple, t) => minus(ripple, theirs[t]));
    const sizes = gaps.map((gap) => Math.hypot(...gap));
    const firstNew = known.findIndex((word, t) => word !== shown[t]);
    ponds.replaceChildren();
    for (const title of ["Your sentence", "Other first word", "The difference"]) {
      add(ponds, "strong", {}, title);
    }
    known.forEach((word, t) => {
      const wait = firstNew < 0 ? -1 : t - firstNew;
      addCell(word, ours[t], wait);
      addCell(second[t], theirs[t], wait);
      addCell(percent(sizes[t] / (sizes[0] || 1)), gaps[t], wait);
    });
    shown = known;
    note.textContent = sizes[0] === 0 ? data.noDifference : "";
  }

  for (const word of words) add(other, "option", {}, word);
  const recalled = recall(root, "other");
  other.value = words.includes(recalled) ? recalled : data.other;
  box.value = recall(root, "sentence") ?? data.sentence;
  box.addEventListener("input", () => {
    // The second sentence gives way, so that the two still differ.
    if (understand(box.value, data).known[0] === other.value) {
      other.value = other.value === data.other ? data.sentence.split(" ")[0] : data.other;
    }
    redraw(true);
  });
  box.addEventListener("change", () => {
    remember(root, "sentence", box.value);
    remember(root, "other", other.value);
    redraw();
  });
  const fromTheStart = () => {
    shown = [];
    redraw();
  };
  other.addEventListener("change", () => {
    remember(root, "other", other.value);
    fromTheStart();
  });
  replay.addEventListener("click", fromTheStart);
  rebuild();
});
