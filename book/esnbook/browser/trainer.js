// Figure 1, trained in the page. Each network has a Web Worker, so the page never stalls.
import { Figure } from "./chart.js";
import { add, bringToLife } from "./page.js";

const PAUSE = 80; // Milliseconds for which the sliders must rest before training starts.

const mean = (values) => values.reduce((a, b) => a + b, 0) / values.length;

/** Fill in the first lines of a chart, which are the networks'. The Markov model's is given. */
function fillIn(chart, types, results) {
  results.forEach(({ lines }, model) => {
    chart.panels.forEach((panel, n) => {
      panel.lines[model] = lines[n].map((score) => Number(score.toFixed(3)));
    });
    for (const [test, means] of Object.entries(chart.means)) {
      means[model] = mean(lines.filter((_, n) => types[n].test === test).flat());
    }
  });
}

bringToLife("esn-trainer", (root, { sliders, chart, task, seed, workerSource }) => {
  // A page on disk may start a worker from a blob, though not from a file.
  const address = URL.createObjectURL(new Blob([workerSource], { type: "text/javascript" }));
  const figure = new Figure(root, sliders, retrain);
  const row = add(figure.controls, "p");
  const button = add(row, "button", { type: "button" }, "New reservoir");
  const status = add(row, "span", { role: "status" });
  let reservoir = 1;
  let workers = [];
  let timer;

  function inWorker(setting) {
    return new Promise((resolve, reject) => {
      const worker = new Worker(address);
      workers.push(worker);
      worker.onmessage = (event) => resolve(event.data);
      worker.onerror = reject;
      worker.postMessage({ task, setting });
    });
  }

  function stop() {
    clearTimeout(timer);
    for (const worker of workers) worker.terminate();
    workers = [];
  }

  async function train() {
    const [units, reservoirScale, inputScale] = figure.positions.map(
      (at, n) => sliders[n].values[at],
    );
    const setting = { units, reservoirScale, inputScale, seed: seed + reservoir };
    const started = performance.now();
    try {
      const both = [true, false].map((shuffled) => inWorker({ ...setting, shuffled }));
      fillIn(chart, task.types, await Promise.all(both));
      figure.draw(chart);
      root.setAttribute("aria-busy", false);
      const seconds = (performance.now() - started) / 1000;
      status.textContent = `No. ${reservoir}, trained in ${seconds.toFixed(1)} s`;
    } catch (error) {
      status.textContent = `Training failed: ${error.message ?? "no worker could start"}`;
    }
    stop();
  }

  function retrain() {
    stop();
    root.setAttribute("aria-busy", true);
    status.textContent = "Training…";
    timer = setTimeout(train, PAUSE);
  }

  button.addEventListener("click", () => {
    reservoir++;
    retrain();
  });
  // Leaving the page may stop its workers, and Back would find it waiting for them.
  window.addEventListener("pageshow", (event) => {
    if (event.persisted && root.getAttribute("aria-busy") === "true") retrain();
  });

  figure.draw(chart);
  retrain();
});
