// The networks of 2008, trained in the page. Web Workers do the work, so the page never stalls.
import { bringToLife } from "./figure.js";
import { workerAddress } from "./training.js";
import { addTries } from "./tries.js";

const SHUFFLED = [true, false]; // For the plain ESN and ESN+, in the order of the chart's lines.

/** A worker that is kept between jobs, since the browser compiles its code as it runs. */
class Trainer {
  constructor(address, task) {
    Object.assign(this, { address, task });
  }

  train(setting) {
    return new Promise((resolve, reject) => {
      this.worker ??= new Worker(this.address);
      this.busy = true;
      this.worker.onmessage = ({ data }) => {
        this.busy = false;
        resolve(data.lines);
      };
      this.worker.onerror = reject;
      this.worker.postMessage({ task: this.task, setting });
    });
  }

  /** The promise of an abandoned job never settles. */
  abandon() {
    if (!this.busy) return;
    this.worker.terminate();
    [this.worker, this.busy] = [null, false];
  }
}

bringToLife("trainer", (root, data, settings) => {
  const address = workerAddress(data.workerSource);
  const trainers = SHUFFLED.map(() => new Trainer(address, data.task));

  /** What the worker needs to make network number `n` of the two. */
  function recipeOf(values, n) {
    const { units, "reservoir scale": reservoirScale, "input scale": inputScale } = values;
    if (values.network || units !== settings.starts.units) {
      const seed = data.seed + values.network;
      return { units, reservoirScale, inputScale, shuffled: SHUFFLED[n], seed };
    }
    // The first reservoir stays while the scales move, so that a change is theirs alone.
    const { recurrent, inputs } = data.weights[n];
    const scaled = (weights, scale) => Float64Array.from(weights, (weight) => scale * weight);
    const rows = recurrent.map(([columns, weights]) => ({
      columns: Int32Array.from(columns),
      values: scaled(weights, reservoirScale),
    }));
    return { network: { recurrent: rows, inputs: inputs.map((row) => scaled(row, inputScale)) } };
  }

  addTries(root, settings, data, {
    train: (values) => Promise.all(trainers.map((own, n) => own.train(recipeOf(values, n)))),
    abandon() {
      for (const trainer of trainers) trainer.abandon();
    },
  });
});
