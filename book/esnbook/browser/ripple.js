// Two sentences ripple through a reservoir. Each word gets a pond, with a dot for each unit.
import { addControls, named } from "./controls.js";
import { bringToLife, oneOf } from "./figure.js";
import { add, addButton } from "./page.js";
import { addPondRow, minus, ripples, whatIsLeft } from "./ponds.js";
import { randomNetwork } from "./random_network.js";
import { addSentenceBox } from "./sentence_box.js";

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

  function redraw() {
    const first = sentence.slice(0, longest);
    // The other first word gives way for as long as it is the sentence's own.
    other.value = [settings.values.other, data.other, "girls"].find((word) => word !== first[0]);
    for (const option of other.options) option.disabled = option.value === first[0];
    const second = first.map((word, t) => (t ? word : other.value));
    const idsOf = (some) => some.map((word) => words.indexOf(word));
    const [ours, theirs] = [first, second].map((some) => ripples(network, idsOf(some)));
    const gaps = ours.map((ripple, t) => minus(ripple, theirs[t]));
    const firstNew = first.findIndex((word, t) => word !== shown[t]);
    ponds.replaceChildren();
    const labels = [first, second, whatIsLeft(gaps)];
    [ours, theirs, gaps].forEach((states, n) => {
      addPondRow(ponds, network, { title: data.rows[n], labels: labels[n], states }, firstNew);
    });
    shown = first;
    note.textContent = sentence.length > longest ? `These are the first ${longest} words.` : "";
    if (gaps[0]?.every((gap) => gap === 0)) note.textContent = data.noDifference;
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
