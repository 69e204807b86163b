// A grammar's exact prediction of the next word.
import { dotProduct } from "./network.js";

const zeros = (length) => new Float64Array(length);
const times = (matrix, vector) => matrix.map((row) => dotProduct(row, vector));
export const sum = (values) => values.reduce((a, b) => a + b, 0);

function normalised(values) {
  const total = sum(values) || 1;
  return Array.from(values, (value) => value / total);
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
