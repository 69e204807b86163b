"""Models of real text: how they grow with the text, and how they compare on the treebank.

python -m benchmarks.run text[=FOLDER]

Without a folder: CPU time and peak memory on generated text, at one and ten times the size.
With a folder that holds the CHILDES treebank: perplexity and CPU time, side by side.
"""

import tempfile
import warnings
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.measuring import in_own_process
from esnbook.studies.childes import in_folder
from esnlab import ESNLM, LSTM, KneserNey, compare, read_treebank, save_model, train

warnings.filterwarnings("ignore", ".*also occur in training")

VOCABULARY = 50_000
SIZES = (500_000, 5_000_000)
TEST_SENTENCES = 1_500
SIDE_BY_SIDE: dict[str, Any] = {
    "kn": KneserNey(),
    "kn, tuned": KneserNey(order=4, discount=0.85),
    "esn-lm": ESNLM(),
    "esn-lm, rectified": ESNLM(rank=192, decay=60.0, rectify=True),
    "lstm": LSTM(128, tied=True, dropout=0.2, held_out=0.05),
}


def write_text(path: Path, words: int, seed: int) -> None:
    """Sentences of ten words with Zipf's frequencies; half the words follow from the last one."""
    rng = np.random.default_rng(seed)
    shares = 1 / np.arange(1, VOCABULARY + 1)
    ids = rng.choice(VOCABULARY, (words // 10, 10), p=shares / shares.sum())
    for position in range(1, 10):
        follows = rng.random(len(ids)) < 0.5
        ids[follows, position] = ids[follows, position - 1] ^ 1
    if words >= 10 * VOCABULARY:
        ids[:VOCABULARY, -1] = np.arange(VOCABULARY)  # So that every word occurs.
    np.savetxt(path, ids, fmt="w%d")


def growth() -> None:
    with tempfile.TemporaryDirectory() as folder:
        training, test = Path(folder, "training.txt"), Path(folder, "test.txt")
        for words in SIZES:
            write_text(training, words, seed=0)
            write_text(test, words // 20, seed=1)
            for model in ("KneserNey()", "ESNLM(passes=1)"):
                files = f"train={str(training)!r}, test={str(test)!r}"
                seconds, peak = in_own_process(
                    f"compare({files}, models={{'model': {model}}}, repetitions=1)",
                    setup="from esnlab import ESNLM, KneserNey, compare",
                )
                print(f"{model}, {words:,} words: {seconds:.0f} s, {peak:.0f} MB", flush=True)


def scoring() -> None:
    """``esnlab score`` as a whole, with a saved model of the smaller text."""
    with tempfile.TemporaryDirectory() as folder:
        text, model = Path(folder, "text.txt"), Path(folder, "model.npz")
        for settings in (KneserNey(), ESNLM(passes=1)):
            write_text(text, SIZES[0], seed=0)
            save_model(train(settings, text), model)
            for tokens in (100_000, 1_000_000):
                write_text(text, tokens, seed=1)
                command = ["score", str(model), str(text), "--out", f"{folder}/out"]
                setup = "from esnlab.presentation.cli import main"
                seconds, peak = in_own_process(f"assert not main({command})", setup)
                name = type(settings).__name__
                print(f"{name}, {tokens:,} tokens: {seconds:.1f} s, {peak:.0f} MB", flush=True)


def side_by_side(folder: Path) -> None:
    """Words seen under five times are one word. No setting was chosen on these test sentences."""
    corpus = read_treebank(in_folder(folder)).corpus
    order = np.random.default_rng(0).permutation(len(corpus))
    test, training = corpus[order[:TEST_SENTENCES]], corpus[order[TEST_SENTENCES:]]
    result = compare(train=training, test=test, models=SIDE_BY_SIDE, min_count=5, repetitions=1)
    print(result.summary().to_string())
    print(result.details["seconds"].to_string())


def main(folder: str = "") -> None:
    if folder:
        side_by_side(Path(folder))
    else:
        growth()
