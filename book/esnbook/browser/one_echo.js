// The ponds of ripple.js in a simpler form: one sentence, and the echo of one word of it.
import { addControls } from "./controls.js";
import { bringToLife } from "./figure.js";
import { add } from "./page.js";
import { addPondRow, minus, ripples, whatIsLeft } from "./ponds.js";
import { randomNetwork } from "./random_network.js";

bringToLife("one_echo", (root, { controls, sentence, wordVectors, reservoir }, settings) => {
  const network = randomNetwork(wordVectors.all, reservoir);
  const ids = sentence.map((word) => wordVectors.words.indexOf(word));
  const states = ripples(network, ids);
  // A word's echo is the difference that it makes, compared with a pause in its place.
  const pause = network.inputs.length;
  network.inputs.push(new Float64Array(network.inputs[0].length));

  addControls(root, settings, controls, redraw);
  const ponds = add(root, "div", { class: "esn-ponds", "aria-live": "polite" });

  function redraw() {
    const word = settings.values.word;
    const place = sentence.indexOf(word);
    const idsWithPause = ids.map((id, t) => (t === place ? pause : id));
    const withoutWord = ripples(network, idsWithPause);
    const echoes = states.map((state, t) => minus(state, withoutWord[t]));
    const labels = whatIsLeft(echoes, place).map((left, t) => (t < place ? "not yet" : left));

    ponds.replaceChildren();
    const whole = { title: "The reservoir after each word", labels: sentence, states };
    addPondRow(ponds, network, whole, -1);
    addPondRow(
      ponds,
      network,
      { title: `Only the echo of “${word}”`, labels, states: echoes },
      place,
    );
  }
  redraw();
});
