// The network of 2006 learns in a Web Worker, which reads one round each time that it is asked.
import { Chart } from "./chart.js";
import { named } from "./controls.js";
import { bringToLife, upTo } from "./figure.js";
import { drawCurve } from "./learning_curve.js";
import { add, addButton } from "./page.js";

function describe({ lines }, hard) {
  const scores = lines.flat().filter((score) => score !== null);
  const count = (test) => scores.filter(test).length;
  const mean = scores.reduce((a, b) => a + b) / scores.length;
  const above = `Of ${scores.length} points, ${count((score) => score > 0)} are above 0`;
  const dips = `${count((score) => score < hard)} are still hard, under ${hard}`;
  return `Mean score ${mean.toFixed(2)}. ${above}, and ${dips}.`;
}

bringToLife("learner", (root, data, settings) => {
  const { controls, chart, task, seed, limits, levels } = data;
  // A page on disk may start a worker from a blob, though not from a file.
  const address = URL.createObjectURL(new Blob([data.workerSource], { type: "text/javascript" }));
  // A slider that is let go where it was taken up has changed nothing.
  function onRest() {
    const key = JSON.stringify(wanted());
    if (key !== JSON.stringify(setting)) begin(reached.get(key) ?? 0, !paused);
  }
  const figure = new Chart(root, settings, controls, { onRest });
  settings.hold("network", 0, upTo(1e6));
  // Training is repeatable, so a link or a reload leads back to the very same network.
  settings.hold("thousands read", 0, upTo(limits.cap / 1000));
  const row = add(figure.controls, "p", { class: "esn-buttons esn-actions" });
  const play = addButton(row, "", playOrPause, { class: "esn-play" });
  addButton(row, "Restart", () => {
    settings.set({ network: settings.values.network + 1 });
    begin(0, true);
  });
  const status = add(row, "span", { role: "status" });
  const curveBox = add(root, "div", { class: "esn-plots esn-curve" });
  figure.panels.before(curveBox);

  let [curve, previous] = [[], []];
  let [playing, paused, waiting] = [false, false, false];
  let setting; // Of the network that is shown.
  let goal; // The thousands of sentences that it is to have read, before it waits for Play.
  const reached = new Map(); // The same for each earlier setting, so that sliding back undoes a slip.
  let worker;

  function wanted() {
    const { "thousands read": _, ...values } = settings.values;
    return values;
  }

  function playOrPause() {
    [playing, paused] = [!playing, playing];
    goOn();
  }

  function goOn() {
    play.textContent = playing ? "Pause" : "Play";
    // A screen reader should not read out every round.
    for (const text of [status, figure.note]) text.ariaLive = playing ? "off" : "polite";
    const behind = curve.length <= goal && !play.disabled;
    root.setAttribute("aria-busy", behind || (waiting && !playing));
    if ((playing || behind) && !waiting) {
      waiting = true;
      worker.postMessage("another round");
    }
  }

  function show(report) {
    const { sentences, performance, lines } = report;
    const passed = performance > limits.criterion;
    play.disabled = passed || sentences >= limits.cap;
    [waiting, playing] = [false, playing && !play.disabled];
    curve.push(report);
    if (play.disabled || sentences > 1000 * goal) goal = sentences / 1000;
    reached.set(JSON.stringify(setting), goal);
    if (goal !== settings.values["thousands read"]) settings.set({ "thousands read": goal });
    goOn();

    chart.panels.forEach((panel, n) => {
      panel.lines = [lines[n].map((score) => score && Number(score.toFixed(3)))];
    });
    figure.draw({ ...chart, legend: false, note: describe(report, limits.hard) }, setting);
    drawCurve(curveBox, chart.looks[0], levels, curve, figure.key.textContent ? previous : []);
    const read = `${sentences.toLocaleString("en")} sentences`;
    status.textContent = `${read}, performance ${performance.toFixed(3)}`;
    if (play.disabled) status.textContent += passed ? ": passed" : ": given up";
  }

  function fail(error) {
    status.textContent = `Training failed: ${error.message ?? "no worker could start"}`;
    play.disabled = true;
  }

  /** A new network. The last one that learned anything stays as faint lines. */
  function begin(thousands, thenPlay) {
    worker?.terminate();
    if (curve.length > 1) [previous, figure.previous] = [curve, figure.shown];
    [setting, goal, curve] = [wanted(), thousands, []];
    [waiting, playing, paused, play.disabled] = [true, thenPlay, paused && !thenPlay, false];
    goOn();
    status.textContent = "Making a reservoir…";
    const names = ["units", "spectral radius", "hidden units"];
    const [units, spectralRadius, hidden] = named(settings, controls, ...names);
    try {
      worker = new Worker(address);
      worker.onmessage = (event) => show(event.data);
      worker.onerror = fail;
      const recipe = { units, spectralRadius, hidden, seed: seed + 1 + setting.network };
      worker.postMessage({ task, setting: recipe });
    } catch (error) {
      fail(error);
    }
  }

  // Leaving the page may stop its worker, and Back would find it waiting for that.
  addEventListener("pageshow", (event) => event.persisted && waiting && begin(goal, playing));

  // The empty frames keep the page from jumping when the first report comes.
  for (const panel of chart.panels) panel.lines = [panel.ticks.map(() => null)];
  figure.draw({ ...chart, legend: false });
  drawCurve(curveBox, chart.looks[0], levels, [{ sentences: 0, performance: 0 }], []);
  begin(settings.values["thousands read"], false);
});
