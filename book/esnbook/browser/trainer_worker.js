// The Web Worker behind trainer.js: train one network, and score it on every test sentence.
import { LeastSquares } from "./least_squares.js";
import { cosine, readOutNear, restingState, stepFrom, workspace } from "./network.js";
import { randomNetwork } from "./random_network.js";

const END = 0;

/** A node for each distinct beginning of a sentence, with the words that followed it. */
function prefixTree(stream) {
  const newNode = () => ({ children: new Map(), followers: [] });
  const root = newNode();
  let node = root;
  stream.forEach((word, t) => {
    if (!node.children.has(word)) node.children.set(word, newNode());
    node = node.children.get(word);
    if (t + 1 < stream.length) node.followers.push(stream[t + 1]);
    if (word === END) node = root;
  });
  return root;
}

/** Least squares from states to next words. Equal prefixes have one state, and share a row. */
function fitReadout(network, tree, rows) {
  const unknowns = network.recurrent.length + 1;
  const counts = new Float64Array(network.inputs.length);
  const problem = new LeastSquares(unknowns, counts.length);
  const rooms = []; // A workspace for each depth in the tree.

  function visit(node, before, depth) {
    rooms[depth] ??= workspace(network);
    const after = stepFrom(network, before, rooms[depth]);
    for (const [word, child] of node.children) {
      const state = after(word);
      counts.fill(0);
      for (const next of child.followers) counts[next]++;
      if (child.followers.length) problem.add(state, counts, child.followers.length);
      if (child.children.size) visit(child, state, depth + 1);
    }
  }
  visit(tree, restingState(network), 0);
  return problem.solve(Math.max(rows, unknowns) * Number.EPSILON);
}

/** The mean cosine after each word of one type of sentence. */
function scoreType(network, readout, { slots, truth }) {
  const truths = truth.map((row) => Float64Array.from(row));
  const totals = slots.map(() => 0);
  const rooms = slots.map(() => workspace(network));

  // Returns how many sentences go on from here.
  function visit(position, before) {
    if (position === slots.length) return 1;
    const room = rooms[position];
    const after = stepFrom(network, before, room);
    const readOut = readOutNear(network, readout, room.state, room);
    let sentences = 0;
    for (const word of slots[position]) {
      const state = after(word);
      const count = visit(position + 1, state);
      totals[position] += count * cosine(readOut(state), truths[position]);
      sentences += count;
    }
    return sentences;
  }
  const sentences = visit(0, restingState(network));
  return totals.map((total) => total / sentences);
}

export function trainAndScore(network, { stream, types }) {
  const tree = prefixTree(stream);
  const { solutions, rank } = fitReadout(network, tree, stream.length - 1);
  return { rank, lines: types.map((type) => scoreType(network, solutions, type)) };
}

self.onmessage = ({ data: { task, setting } }) => {
  self.postMessage(
    trainAndScore(setting.network ?? randomNetwork(task.wordVectors, setting), task),
  );
};
