// Figure 1, trained in the page. Web Workers do the work, so the page never stalls.
import { Chart } from "./chart.js";
import { named } from "./controls.js";
import { bringToLife, upTo } from "./figure.js";
import { add, addButton } from "./page.js";

// Milliseconds for which a dragged slider must rest before training starts again, and before other
// reservoirs are trained for comparison.
const PAUSE = 60;
const LONG_PAUSE = 400;
const SHUFFLED = [true, false]; // For ESN and ESN+, which have the chart's first two lines.

const mean = (values) => values.reduce((a, b) => a + b, 0) / values.length;
const extent = (values) => [Math.min(...values), Math.max(...values)];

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

/** `runs` has each network's scores with each reservoir. The first reservoir gives the lines. */
function fillIn(chart, types, runs) {
  const meanOf = (lines, test) => mean(lines.filter((_, n) => types[n].test === test).flat());
  chart.panels.forEach((panel, n) => {
    panel.bands = runs.map((own) => panel.ticks.map((_, i) => extent(own.map((r) => r[n][i]))));
    runs.forEach(([first], model) => {
      panel.lines[model] = first[n].map((score) => Number(score.toFixed(3)));
    });
  });
  const ranges = runs.map((own, model) => {
    for (const test in chart.means) chart.means[test][model] = meanOf(own[0], test);
    const [low, high] = extent(own.map((lines) => meanOf(lines, "systematicity")));
    return `${chart.looks[model].label} ${low.toFixed(3)} to ${high.toFixed(3)}`;
  });
  const count = runs[0].length;
  chart.note = `Bands span ${count} reservoirs. Their systematicity: ${ranges.join(", ")}.`;
  if (count === 1) chart.note = "Training other reservoirs, for bands that show how they differ…";
}

bringToLife("trainer", (root, data, settings) => {
  const { controls, chart, task, seed, stored } = data;
  // A page on disk may start a worker from a blob, though not from a file.
  const address = URL.createObjectURL(new Blob([data.workerSource], { type: "text/javascript" }));
  const [spare, ...trainers] = [0, 1, 2].map(() => new Trainer(address, task));
  const figure = new Chart(root, settings, controls, { onMove: retrain });
  settings.hold("reservoir", 0, upTo(1e6));
  const row = add(figure.controls, "p", { class: "esn-buttons esn-actions" });
  addButton(row, "New reservoir", () => {
    settings.set({ reservoir: settings.values.reservoir + 1 });
    figure.previous = figure.shown;
    retrain();
  });
  const status = add(row, "span", { role: "status" });
  figure.panels.before(figure.note); // On a phone it would be two screens from the sliders.
  let timer;

  function settingOf(further, shuffled) {
    const names = ["units", "reservoir scale", "input scale"];
    const [units, reservoirScale, inputScale] = named(settings, controls, ...names);
    const number = settings.values.reservoir + further;
    if (number || units !== settings.starts.units) {
      return { units, reservoirScale, inputScale, shuffled, seed: seed + number };
    }
    // The stored reservoir stays while the scales move, so that a change is theirs alone.
    const { recurrent, inputs } = data.weights[SHUFFLED.indexOf(shuffled)];
    const scaled = (values, scale) => Float64Array.from(values, (value) => scale * value);
    const rows = recurrent.map(([columns, values]) => ({
      columns: Int32Array.from(columns),
      values: scaled(values, reservoirScale),
    }));
    return { network: { recurrent: rows, inputs: inputs.map((row) => scaled(row, inputScale)) } };
  }

  function show(runs) {
    fillIn(chart, task.types, runs);
    figure.draw(chart);
  }

  function later(pause, work) {
    const fail = (error) => {
      status.textContent = `Training failed: ${error.message ?? "no worker could start"}`;
    };
    timer = setTimeout(() => work().catch(fail), pause);
  }

  async function trainBoth() {
    const started = performance.now();
    const both = trainers.map((trainer, n) => trainer.train(settingOf(0, SHUFFLED[n])));
    const runs = (await Promise.all(both)).map((lines) => [lines]);
    show(runs);
    root.setAttribute("aria-busy", false);
    const seconds = (performance.now() - started) / 1000;
    status.textContent = `No. ${settings.values.reservoir}, trained in ${seconds.toFixed(1)} s`;
    later(LONG_PAUSE, () => trainOthers(runs));
  }

  async function trainOthers(runs) {
    for (let further = 1; further < stored[0].length; further++) {
      for (const [n, own] of runs.entries()) {
        own.push(await spare.train(settingOf(further, SHUFFLED[n])));
      }
      show(runs);
    }
  }

  function retrain() {
    clearTimeout(timer);
    for (const trainer of [spare, ...trainers]) trainer.abandon();
    const { starts, values } = settings;
    const moved = Object.keys(starts).some((name) => values[name] !== starts[name]);
    if (moved) later(root.getAttribute("aria-busy") === "true" ? PAUSE : 0, trainBoth);
    if (!moved || !figure.shown) show(stored);
    root.setAttribute("aria-busy", moved);
    status.textContent = moved ? "Training…" : "Stored. Move a slider to train.";
  }

  // Leaving the page may stop its workers, and Back would find it waiting for them.
  window.addEventListener("pageshow", (event) => {
    if (event.persisted && [spare, ...trainers].some(({ busy }) => busy)) retrain();
  });

  retrain();
});
