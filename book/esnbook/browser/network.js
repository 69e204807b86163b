// An echo state network's steps, as in the library. A state ends in a constant 1, for the bias.

export function dotProduct(a, b, from = 0, to = a.length) {
  let total = 0;
  for (let i = from; i < to; i++) total += a[i] * b[i];
  return total;
}

/** All zeros score 0. */
export function cosine(p, q) {
  return dotProduct(p, q) / (Math.sqrt(dotProduct(p, p) * dotProduct(q, q)) || 1);
}

/** A sparse matrix is a list of rows, each with the `columns` and `values` that are not 0. */
export function multiply(sparse, vector, product = new Float64Array(sparse.length)) {
  for (let i = 0; i < sparse.length; i++) {
    const { columns, values } = sparse[i];
    let total = 0;
    for (let n = 0; n < columns.length; n++) total += values[n] * vector[columns[n]];
    product[i] = total;
  }
  return product;
}

const logistic = (x) => 1 / (1 + Math.exp(-x));

export function restingState({ recurrent }) {
  return new Float64Array(recurrent.length + 1).fill(0.5).fill(1, -1);
}

/**
 * Equation 2. Gives a function from a word to the state after it, valid until the next call.
 * A word reaches only the first few units, so the others are computed once for all words.
 */
export function stepFrom({ recurrent, inputs }, before) {
  const echo = multiply(recurrent, before);
  const state = before.slice();
  const driven = inputs[0].length;
  for (let i = driven; i < echo.length; i++) state[i] = logistic(echo[i]);
  return (word) => {
    for (let i = 0; i < driven; i++) state[i] = logistic(echo[i] + inputs[word][i]);
    return state;
  };
}

/**
 * Gives a function from a state to the output for each word, with negative values set to 0.
 * It serves all states of one `stepFrom`, which are like `sibling` beyond the driven units.
 */
export function readOutNear({ inputs }, readout, sibling) {
  const driven = inputs[0].length;
  const shared = readout.map((weights) => dotProduct(weights, sibling, driven));
  const output = new Float64Array(readout.length);
  return (state) => {
    for (let word = 0; word < output.length; word++) {
      output[word] = Math.max(0, shared[word] + dotProduct(readout[word], state, 0, driven));
    }
    return output;
  };
}
