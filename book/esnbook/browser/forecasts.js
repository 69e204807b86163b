// The predictor's forecasts of the next word: the grammar's, the Markov model's and a network's.
import { cosine, dotProduct, readOutNear, restingState, stepFrom } from "./network.js";

const zeros = (length) => new Float64Array(length);
const times = (matrix, vector) => matrix.map((row) => dotProduct(row, vector));
export const sum = (values) => values.reduce((a, b) => a + b, 0);

function normalised(values) {
  const total = sum(values) || 1;
  return Array.from(values, (value) => value / total);
}

function unpack(text, Type) {
  return new Type(Uint8Array.from(atob(text), (c) => c.charCodeAt(0)).buffer);
}

/**
 * Stolcke's Earley parser, as in the library. It stops at the first ungrammatical word.
 * Gives how many words it has `read`, and the `truth` about the next one.
 */
export function parse({ words, rules, climb, descend }, ids) {
  const size = climb.length;
  const start = zeros(size);
  start[words.length] = 1;
  const chart = [{ expected: times(descend, start), items: [] }];
  for (const id of ids) {
    const last = chart.length - 1;
    if (chart[last].expected[id] <= 0) break;
    const inside = chart.map(() => null);
    const awaited = zeros(size);
    const items = [];
    inside[last] = zeros(size);
    inside[last][id] = 1 / chart[last].expected[id];
    for (let origin = last; origin >= 0; origin--) {
      if (!inside[origin]) continue;
      const finished = times(climb, inside[origin]);
      for (const [from, head, right, inner] of chart[origin].items) {
        if (!finished[right]) continue;
        inside[from] ??= zeros(size);
        inside[from][head] += inner * finished[right];
      }
      for (const [head, left, right, p] of rules) {
        const inner = p * finished[left];
        const wanted = chart[origin].expected[head];
        if (!inner || !wanted) continue;
        items.push([origin, head, right, inner]);
        awaited[right] += inner * wanted;
      }
    }
    chart.push({ expected: times(descend, awaited), items });
  }
  const truth = normalised(chart.at(-1).expected.slice(0, words.length));
  return { read: chart.length - 1, truth };
}

/** As in the paper, the truth picks the order that does best. */
export function bestMarkov(packedStream) {
  const stream = unpack(packedStream, Uint8Array);
  return (ids, truth) => {
    let best = null;
    let places = [...stream.keys()];
    for (let order = 0; order <= ids.length && places.length; order++) {
      const counts = zeros(truth.length);
      for (const t of places) counts[stream[t]]++;
      if (!best || cosine(counts, truth) > cosine(best, truth) + 1e-12) best = counts;
      places = places.filter((t) => stream[t - order - 1] === ids[ids.length - order - 1]);
    }
    return normalised(best);
  };
}

export function trainedNetwork(packed) {
  const doubles = (text) => unpack(text, Float64Array);
  const recurrent = packed.recurrent.map(([columns, values]) => ({
    columns: unpack(columns, Uint16Array),
    values: doubles(values),
  }));
  const network = { recurrent, inputs: packed.inputs.map(doubles) };
  const readout = packed.readout.map(doubles);
  return (ids) => {
    let state = restingState(network);
    for (const id of ids) state = stepFrom(network, state)(id);
    return normalised(readOutNear(network, readout, state)(state));
  };
}
