// Least squares as the library does it: a QR factorisation, then a pseudoinverse with a cut-off.
// Normal equations would square a condition number that can pass 1e10.
import { dotProduct } from "./network.js";

const BLOCK = 256; // Rows that are folded in at once. A block fits in the processor's cache.
const MOST_SWEEPS = 60;

/** Turn two vectors by the angle whose tangent is given. */
function rotate(a, b, tangent) {
  const cos = 1 / Math.hypot(1, tangent);
  const sin = cos * tangent;
  for (let i = 0; i < a.length; i++) {
    const old = a[i];
    a[i] = cos * old - sin * b[i];
    b[i] = sin * old + cos * b[i];
  }
}

/** Jacobi's SVD: rotate pairs of rows until their first `length` entries are orthogonal. */
function orthogonalise(rows, length) {
  const squares = rows.map((row) => dotProduct(row, row, 0, length));
  // Rows this short are rounding noise, which would never settle.
  const noise = Math.max(...squares) * Number.EPSILON ** 2;
  for (let sweep = 0; sweep < MOST_SWEEPS; sweep++) {
    let settled = true;
    for (let p = 0; p < rows.length; p++) {
      for (let q = p + 1; q < rows.length; q++) {
        if (Math.min(squares[p], squares[q]) <= noise) continue;
        const overlap = dotProduct(rows[p], rows[q], 0, length);
        if (Math.abs(overlap) <= 1e-14 * Math.sqrt(squares[p] * squares[q])) continue;
        const zeta = (squares[q] - squares[p]) / (2 * overlap);
        rotate(rows[p], rows[q], (zeta < 0 ? -1 : 1) / (Math.abs(zeta) + Math.hypot(1, zeta)));
        squares[p] = dotProduct(rows[p], rows[p], 0, length);
        squares[q] = dotProduct(rows[q], rows[q], 0, length);
        settled = false;
      }
    }
    if (settled) return squares;
  }
  throw new Error("the singular values did not converge");
}

/** Minimises |A x − b| for several b. It takes a row at a time, and keeps only [R | Qᵀb]. */
export class LeastSquares {
  constructor(unknowns, targets) {
    const width = unknowns + targets;
    this.unknowns = unknowns;
    this.targets = targets;
    this.triangle = Array.from({ length: unknowns }, () => new Float64Array(width));
    // Three spare columns of zeros let `reflect` always take four at a time.
    this.columns = Array.from({ length: width + 3 }, () => new Float64Array(BLOCK));
    this.filled = 0;
  }

  /** Add a row that occurs `count` times, with the sum of its targets. */
  add(row, targetSum, count) {
    const { columns, unknowns, filled } = this;
    const root = Math.sqrt(count);
    for (let j = 0; j < unknowns; j++) columns[j][filled] = row[j] * root;
    for (let j = 0; j < this.targets; j++) columns[unknowns + j][filled] = targetSum[j] / root;
    this.filled++;
    if (this.filled === BLOCK) this.fold();
  }

  fold() {
    for (let k = 0; k < this.unknowns; k++) this.reflect(k);
    for (const column of this.columns) column.fill(0);
    this.filled = 0;
  }

  /** The Householder reflection that moves the block's column k into the triangle's diagonal. */
  reflect(k) {
    const { columns } = this;
    const top = this.triangle[k];
    const v = columns[k];
    const below = dotProduct(v, v);
    if (below === 0) return;
    const diagonal = (top[k] > 0 ? -1 : 1) * Math.sqrt(top[k] ** 2 + below);
    const head = top[k] - diagonal;
    const tau = -head / diagonal;
    for (let i = 0; i < BLOCK; i++) v[i] /= head;
    top[k] = diagonal;

    const reflectTop = (j, overlap) => {
      if (j >= top.length) return 0;
      const step = tau * (top[j] + overlap);
      top[j] -= step;
      return step;
    };
    // Nearly all the time is spent here, and four columns at once go twice as fast as one.
    for (let j = k + 1; j < top.length; j += 4) {
      const a = columns[j];
      const b = columns[j + 1];
      const c = columns[j + 2];
      const d = columns[j + 3];
      let [va, vb, vc, vd] = [0, 0, 0, 0];
      for (let i = 0; i < BLOCK; i++) {
        const x = v[i];
        va += x * a[i];
        vb += x * b[i];
        vc += x * c[i];
        vd += x * d[i];
      }
      va = reflectTop(j, va);
      vb = reflectTop(j + 1, vb);
      vc = reflectTop(j + 2, vc);
      vd = reflectTop(j + 3, vd);
      for (let i = 0; i < BLOCK; i++) {
        const x = v[i];
        a[i] -= va * x;
        b[i] -= vb * x;
        c[i] -= vc * x;
        d[i] -= vd * x;
      }
    }
  }

  /** An x for each b, and A's rank. Singular values under `cutoff` × the largest count as 0. */
  solve(cutoff) {
    const { triangle, unknowns } = this;
    this.fold();
    // After this, row i is [σᵢ vᵢᵀ | uᵢᵀ b], and x is the sum of vᵢ uᵢᵀ b / σᵢ.
    const squares = orthogonalise(triangle, unknowns);
    const smallest = cutoff ** 2 * Math.max(...squares);
    const solutions = Array.from({ length: this.targets }, () => new Float64Array(unknowns));
    let rank = 0;
    triangle.forEach((row, i) => {
      if (squares[i] <= smallest) return;
      rank++;
      solutions.forEach((x, target) => {
        const share = row[unknowns + target] / squares[i];
        for (let j = 0; j < unknowns; j++) x[j] += share * row[j];
      });
    });
    return { solutions, rank };
  }
}
