// Random weights by the library's recipe. The random numbers are not the library's.
import { dotProduct, multiply } from "./network.js";

const DENSITY = 0.15;
const POWER_STEPS = 2000;

/** Repeatable numbers in [0, 1): a counter, scrambled by the last step of MurmurHash3. */
export function uniformNumbers(seed) {
  const scramble = (number) => {
    let x = Math.imul(number ^ (number >>> 16), 0x85ebca6b);
    x = Math.imul(x ^ (x >>> 13), 0xc2b2ae35);
    return (x ^ (x >>> 16)) >>> 0;
  };
  let counter = scramble(seed);
  return () => {
    counter = (counter + 0x9e3779b9) >>> 0;
    return scramble(counter) / 2 ** 32;
  };
}

export function shuffle(items, random) {
  for (let i = items.length - 1; i > 0; i--) {
    const j = Math.floor(random() * (i + 1));
    [items[i], items[j]] = [items[j], items[i]];
  }
  return items;
}

function normal(random) {
  return Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
}

/** The factor by which the matrix stretches a vector in the long run, to about three digits. */
function spectralRadius(matrix, random) {
  let vector = Float64Array.from(matrix, () => normal(random));
  let logGrowth = 0;
  // The first half of the steps lets the smaller eigenvalues die away.
  for (let step = -POWER_STEPS / 2; step < POWER_STEPS / 2; step++) {
    vector = multiply(matrix, vector);
    const length = Math.sqrt(dotProduct(vector, vector));
    if (length === 0) return 0;
    for (let i = 0; i < vector.length; i++) vector[i] /= length;
    if (step >= 0) logGrowth += Math.log(length);
  }
  return Math.exp(logGrowth / (POWER_STEPS / 2));
}

export function recurrentWeights(units, scale, random) {
  const places = shuffle([...Array(units ** 2).keys()], random);
  const rows = Array.from({ length: units }, () => ({ columns: [], values: [] }));
  for (const place of places.slice(0, Math.max(1, Math.round(DENSITY * units ** 2)))) {
    const row = rows[Math.floor(place / units)];
    row.columns.push(place % units);
    row.values.push(2 * random() - 1);
  }
  const matrix = rows.map(({ columns, values }) => ({
    columns: Int32Array.from(columns),
    values: Float64Array.from(values),
  }));
  const radius = spectralRadius(matrix, random);
  // A tiny reservoir may have no loop, and so no radius to divide by.
  if (radius < 1e-6) return recurrentWeights(units, scale, random);
  for (const row of matrix) row.values = row.values.map((value) => (value * scale) / radius);
  return matrix;
}

/** ESN+ takes the word vectors as they are. The plain ESN has the same reservoir, and shuffles. */
export function randomNetwork(wordVectors, { units, reservoirScale, inputScale, shuffled, seed }) {
  const recurrent = recurrentWeights(units, reservoirScale, uniformNumbers(2 * seed));
  const random = uniformNumbers(2 * seed + 1);
  const size = wordVectors.length;
  let vectors = wordVectors;
  if (shuffled) {
    const numbers = shuffle(vectors.flat(), random);
    vectors = vectors.map((_, word) => numbers.slice(word * size, (word + 1) * size));
  }
  if (size > units) {
    const direction = () => Array.from({ length: size }, () => normal(random) / Math.sqrt(size));
    const directions = Array.from({ length: Math.max(1, Math.floor(units / 4)) }, direction);
    vectors = vectors.map((vector) => directions.map((along) => dotProduct(vector, along)));
  }
  const inputs = vectors.map((vector) => Float64Array.from(vector, (x) => x * inputScale));
  return { recurrent, inputs };
}
