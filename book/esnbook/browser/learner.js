// The network of 2006 learns in a Web Worker, which reads one round each time that it is asked.
import { Figure } from "./chart.js";
import { recall, remember } from "./controls.js";
import { drawCurve } from "./learning_curve.js";
import { add, bringToLife } from "./page.js";

const PAUSE = 150; // Milliseconds for which the sliders must rest before a new network is made.

function describe({ lines }, hard) {
  const scores = lines.flat().filter((score) => score !== null);
  const count = (test) => scores.filter(test).length;
  const mean = scores.reduce((a, b) => a + b) / scores.length;
  const above = `Of ${scores.length} points, ${count((score) => score > 0)} are above 0`;
  const dips = `${count((score) => score < hard)} are still hard, under ${hard}`;
  return `Mean score ${mean.toFixed(2)}. ${above}, and ${dips}.`;
}

bringToLife("esn-learner", (root, { sliders, chart, task, seed, limits, levels, workerSource }) => {
  // A page on disk may start a worker from a blob, though not from a file.
  const address = URL.createObjectURL(new Blob([workerSource], { type: "text/javascript" }));
  const figure = new Figure(root, sliders, () => begin(true));
  const row = add(figure.controls, "p");
  const play = add(row, "button", { type: "button", class: "esn-play" });
  const restart = add(row, "button", { type: "button" }, "Restart");
  const status = add(row, "span", { role: "status" });
  const curveBox = add(root, "div", { class: "esn-plots esn-curve" });
  figure.panels.before(curveBox);

  let number = Number.parseInt(recall(root, "network"), 10) || 1;
  let [curve, previous] = [[], []];
  let [playing, waiting] = [false, false];
  let learned; // The last chart of the previous network.
  let worker;
  let timer;

  function setPlaying(wanted) {
    playing = wanted;
    play.textContent = playing ? "Pause" : "Play";
    // A screen reader should not read out every round.
    for (const text of [status, figure.note]) text.ariaLive = playing ? "off" : "polite";
    if (playing && !waiting) {
      waiting = true;
      worker.postMessage("another round");
    }
  }

  function show(report) {
    const { sentences, performance, lines } = report;
    const passed = performance > limits.criterion;
    play.disabled = passed || sentences >= limits.cap;
    waiting = false;
    setPlaying(playing && !play.disabled);

    curve.push(report);
    drawCurve(curveBox, chart.looks[0], levels, curve, previous);
    chart.panels.forEach((panel, n) => {
      panel.lines = [lines[n].map((score) => score && Number(score.toFixed(3)))];
    });
    figure.draw({ ...chart, legend: false, note: describe(report, limits.hard) });
    const read = `${sentences.toLocaleString("en")} sentences`;
    status.textContent = `${read}, performance ${performance.toFixed(3)}`;
    if (play.disabled) status.textContent += passed ? ": passed" : ": given up";
    root.setAttribute("aria-busy", false);
  }

  function fail(error) {
    status.textContent = `Training failed: ${error.message ?? "no worker could start"}`;
    setPlaying(false);
    play.disabled = true;
  }

  function startWorker() {
    const [units, spectralRadius, hidden] = figure.settings.named(
      "units",
      "spectral radius",
      "hidden units",
    );
    const setting = { units, spectralRadius, hidden, seed: seed + number };
    try {
      worker = new Worker(address);
      worker.onmessage = (event) => show(event.data);
      worker.onerror = fail;
      worker.postMessage({ task, setting });
    } catch (error) {
      fail(error);
    }
  }

  /** A new network. The last one that learned anything stays as faint lines. */
  function begin(wanted) {
    clearTimeout(timer);
    worker?.terminate();
    if (curve.length > 1) {
      previous = curve;
      learned = figure.shown;
    }
    figure.previous = learned;
    curve = [];
    waiting = true;
    play.disabled = false;
    setPlaying(wanted);
    root.setAttribute("aria-busy", true);
    status.textContent = "Making a reservoir…";
    timer = setTimeout(startWorker, PAUSE);
  }

  play.addEventListener("click", () => setPlaying(!playing));
  restart.addEventListener("click", () => {
    remember(root, "network", ++number);
    begin(true);
  });
  // Leaving the page may stop its worker, and Back would find it waiting for that.
  window.addEventListener("pageshow", (event) => {
    if (event.persisted && waiting) begin(playing);
  });

  // The empty frames keep the page from jumping when the first report comes.
  for (const panel of chart.panels) panel.lines = [panel.ticks.map(() => null)];
  figure.draw({ ...chart, legend: false });
  drawCurve(curveBox, chart.looks[0], levels, [{ sentences: 0, performance: 0 }], []);
  begin(false);
});
