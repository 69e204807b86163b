// The network of 2006, trained in the page on a fixed number of sentences at any setting.
import { bringToLife } from "./figure.js";
import { scoresIn, workerAddress } from "./training.js";
import { addTries } from "./tries.js";

function describe([lines]) {
  const lowest = Math.min(...scoresIn(lines));
  const verdict = lowest > 0 ? "above 0, so it passes" : "not above 0, so it fails";
  return `At its worst word this network scores ${lowest.toFixed(2)}. That is ${verdict}.`;
}

bringToLife("variations", (root, data, settings) => {
  const address = workerAddress(data.workerSource);
  let worker;

  function train(values, showProgress) {
    const setting = {
      units: values.units,
      spectralRadius: values["reservoir scale"],
      hidden: values["hidden units"],
      seed: data.seed + 1 + values.network,
    };
    return new Promise((resolve, reject) => {
      worker = new Worker(address);
      worker.onerror = reject;
      worker.onmessage = ({ data: { sentences, lines } }) => {
        if (sentences >= data.sentences) return resolve([lines]);
        worker.postMessage("another round");
        showProgress(`Training: ${sentences.toLocaleString("en")} sentences read…`, [lines]);
      };
      worker.postMessage({ task: data.task, setting });
    });
  }

  addTries(root, settings, data, { train, describe, abandon: () => worker?.terminate() });
});
