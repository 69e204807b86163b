"""The real distilgpt2, which the first run downloads."""

import math

import numpy as np
import pytest
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from esnlab import InputError, Pretrained, compare, score
from esnlab.beyond.text import pretrained

NAME = "distilbert/distilgpt2"
SENTENCES = ["The aardvark's keeper didn't “really” sleep — 寝る 🦉.", "Hello", "Dogs bark."]


def test_a_word_gets_the_sum_over_its_sub_words():
    tokenizer = AutoTokenizer.from_pretrained(NAME)
    model = AutoModelForCausalLM.from_pretrained(NAME)

    def total(words):
        """The bits of all these words, from the library's own loss."""
        ids = torch.tensor([[tokenizer.bos_token_id, *tokenizer.encode(" ".join(words))]])
        return model(ids, labels=ids).loss.item() * (ids.shape[1] - 1) / math.log(2)

    expected = []
    for words in map(str.split, SENTENCES):
        expected += [*np.diff([0, *(total(words[: n + 1]) for n in range(len(words)))])]
    table = score(f"hf:{NAME}", SENTENCES)["tokens"]
    np.testing.assert_allclose(table["surprisal"], expected, atol=2e-3)
    assert not table["unknown"].any()


def test_word_ends_agree_with_minicons_own_words():
    (theirs,) = pretrained._load(NAME).word_score_tokenized(
        "The zookeeper slept.",
        str.split,
        bos_token=True,
        bow_correction=True,
        surprisal=True,
        base_two=True,
    )
    (ours,) = Pretrained(NAME, word_ends=True).surprisal([["The", "zookeeper", "slept."]])
    np.testing.assert_allclose(ours, [bits for _, bits in theirs], atol=1e-3)


@pytest.mark.filterwarnings("ignore:beside")
def test_it_is_a_rival_in_a_comparison(saved):
    pairs = saved("sentence_good,sentence_bad\nThe dogs are here.,The dogs is here.", "p.csv")
    text = {
        "train": ["here are the dogs", "the cat is"],
        "test": ["the dogs are", "the cat is here"],
    }
    result = compare(models=[f"hf:{NAME}"], pairs=pairs, repetitions=2, **text)
    table = result.summary(by="type")
    alone = score(f"hf:{NAME}", text["test"])["tokens"]["surprisal"]
    assert (table["score"][0], table["over"][0]) == (pytest.approx(alone.mean()), "sentences")
    assert result.details["paradigms"]["accuracy"].iloc[0] == 1


def test_what_is_missing_is_named(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="can't load hf:.*such as distilbert/distilgpt2"):
        Pretrained(str(tmp_path))
    with pytest.raises(InputError, match="reads 1,024 sub-words at most"):
        score(f"hf:{NAME}", ["aardvark " * 600])
    monkeypatch.setattr(pretrained.importlib.util, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"needs the extra esnlab\[pretrained\]"):
        Pretrained("any")
