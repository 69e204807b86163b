"""The network of 2006, trained at any setting: by the library, or in the browser."""

from typing import Any

from esnbook.display.by_word import EXAMPLES_2006
from esnbook.studies import variants
from esnbook.widgets.explorer import Range
from esnbook.widgets.learner import browser_task, scored_as_in_2006
from esnbook.widgets.scripts import FOLDER, bundle, scripted
from esnbook.widgets.tries import Backdrop, Scores, Tries
from esnlab import ESNMLP, frank2006

PUBLISHED = {"units": 1000, "reservoir_scale": 0.7, "hidden_units": 10}
UNITS = [*range(30, 100, 10), *range(100, 300, 20), *range(300, 1001, 50)]
RESERVOIR_SCALES = [n / 20 for n in range(20)]
HIDDEN_UNITS = [0, 5, 10, 20, 40]
CAPTION = (
    "A small reservoir or a short echo lowers the score. The small pictures show where in a "
    "sentence your network does well or badly. The first network that you see is a typical one, "
    "chosen from sixty that we trained."
)


def typical_network() -> Scores:
    """Of the stored networks at the paper's setting, the one with the median score."""
    networks = variants.scores_by_position().loc[variants.PUBLISHED]
    in_order = networks.mean(axis=1).sort_values().index
    return {"esn-mlp": networks.loc[in_order[len(in_order) // 2]]}


def scores_at(seed: int, **setting: Any) -> Scores:
    # Nearly every reader meets this network first, so it should not be a matter of luck.
    if seed == 0 and setting == PUBLISHED:
        return typical_network()
    network = ESNMLP(
        setting["units"],
        spectral_radius=setting["reservoir_scale"],
        hidden=setting["hidden_units"],
        sentences=variants.SENTENCES,
    )
    corpus = frank2006.training_grammar().sample(variants.SENTENCES, seed)
    return {"esn-mlp": scored_as_in_2006(network.fit(corpus, seed))}


class Variations(Tries):
    """The network of 2006, which reads a fixed number of sentences whenever a slider moves."""

    def __init__(self, backdrop: Backdrop, seed: int = 0, **setting: Any) -> None:
        start = {**PUBLISHED, **setting, "seed": seed}
        choices: dict[str, Any] = {
            "units": Range(30, 1000, UNITS, log=True),
            "reservoir_scale": Range(0.0, 0.95, RESERVOIR_SCALES),
            "hidden_units": sorted({*HIDDEN_UNITS, start["hidden_units"]}),
        }
        super().__init__(scores_at, choices, start, backdrop, EXAMPLES_2006, CAPTION)

    def for_site(self) -> str:
        seed = self.setting["seed"]
        data = {
            "task": browser_task(seed),
            "seed": seed,
            "sentences": variants.SENTENCES,
            "workerSource": bundle(FOLDER / "learner_worker.js"),
        }
        return scripted("variations", self.site_data() | data, self.caption)
