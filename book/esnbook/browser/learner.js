// The network of 2006 learns in a Web Worker, which reads one round each time that it is asked.
import { Chart } from "./chart.js";
import { bringToLife, upTo } from "./figure.js";
import { drawCurve } from "./learning_curve.js";
import { add, addButton } from "./page.js";
import { rounded, scoresIn, workerAddress } from "./training.js";

const MOST_NETWORKS = 1e6;
const UNTRAINED =
  "The network has not learned anything yet, so it guesses blindly. That beats the memoriser " +
  "at a few words, where the memoriser is almost completely wrong. But to pass, the network " +
  "must beat it at every word with a score.";

function describe(lines) {
  const scores = scoresIn(lines);
  const wins = scores.filter((score) => score > 0).length;
  return `The network beats the memoriser at ${wins} of the ${scores.length} words with a score.`;
}

bringToLife("learner", (root, data, settings) => {
  const { chart, task, recipe, limits, levels } = data;
  const address = workerAddress(data.workerSource);
  const figure = new Chart(root, settings, []);
  // Training is repeatable, so a link or a reload leads back to the very same network.
  settings.hold("network", 0, upTo(MOST_NETWORKS));
  settings.hold("thousands read", 0, upTo(limits.cap / 1000));
  const row = add(figure.controls, "p", { class: "esn-buttons esn-actions" });
  const play = addButton(row, "", playOrPause, { class: "esn-play" });
  addButton(row, "New network", beginAnother);
  const status = add(row, "span", { role: "status" });
  const curveBox = add(root, "div", { class: "esn-plots esn-curve" });
  figure.key.before(curveBox);

  let curve = [];
  let playing = false;
  let waiting = false; // Whether the worker is in the middle of a round.
  let goal; // The thousands of sentences that the network is to read before it waits for Play.
  let worker;

  /** Each reader gets a network of their own, since any fixed one might be untypical. */
  function beginAnother() {
    settings.set({ network: 1 + Math.floor(Math.random() * MOST_NETWORKS) });
    begin(0, true);
  }

  function playOrPause() {
    if (settings.values.network === 0 && goal === 0) return beginAnother();
    playing = !playing;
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
    const isTrained = performance > limits.criterion;
    play.disabled = isTrained || sentences >= limits.cap;
    waiting = false;
    playing &&= !play.disabled;
    curve.push(report);
    if (play.disabled || sentences > 1000 * goal) goal = sentences / 1000;
    if (goal !== settings.values["thousands read"]) settings.set({ "thousands read": goal });
    goOn();

    chart.panels.forEach((panel, n) => {
      panel.lines = [rounded(lines[n])];
    });
    const note = sentences ? describe(lines) : UNTRAINED;
    figure.draw({ ...chart, legend: false, note });
    drawCurve(curveBox, chart.looks[0], levels, curve);
    status.textContent = `${sentences.toLocaleString("en")} sentences read.`;
    if (isTrained) status.textContent += " Training is complete.";
    else if (play.disabled) status.textContent += " That is the limit, so training stops.";
  }

  function fail(error) {
    status.textContent = `Training failed: ${error.message ?? "no worker could start"}`;
    play.disabled = true;
  }

  function begin(thousands, thenPlay) {
    worker?.terminate();
    goal = thousands;
    curve = [];
    waiting = true;
    playing = thenPlay;
    play.disabled = false;
    goOn();
    status.textContent = "Making a reservoir…";
    try {
      worker = new Worker(address);
      worker.onmessage = (event) => show(event.data);
      worker.onerror = fail;
      worker.postMessage({ task, setting: { ...recipe, seed: 1 + settings.values.network } });
    } catch (error) {
      fail(error);
    }
  }

  // Leaving the page may stop its worker, and Back would find it waiting for that.
  addEventListener("pageshow", (event) => event.persisted && waiting && begin(goal, playing));

  // The empty frames keep the page from jumping when the first report comes.
  for (const panel of chart.panels) panel.lines = [panel.ticks.map(() => null)];
  figure.draw({ ...chart, legend: false });
  drawCurve(curveBox, chart.looks[0], levels, [{ sentences: 0, performance: 0 }]);
  begin(settings.values["thousands read"], false);
});
