"""Score a researcher's own stimuli, and keep their rows, columns and spelling."""

import os
import zipfile
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from esnlab.base.progress import showing
from esnlab.base.registry import MODELS
from esnlab.base.storage import load_model
from esnlab.beyond.text import pairs
from esnlab.beyond.text.pretrained import Pretrained
from esnlab.beyond.text.surprisals import surprisals
from esnlab.checks import InputError, as_list, check_limit
from esnlab.files.columns import TITLES, table_records
from esnlab.files.record import Record
from esnlab.files.records import by_kind, name_of
from esnlab.files.sentences import warn_of_odd_lines
from esnlab.files.tables import Table, column_name
from esnlab.files.text import each_source
from esnlab.files.words import PLAIN
from esnlab.grammar.pcfg import Grammar


def score(
    model: Any,
    stimuli: Any,
    *,
    column: str | Sequence[str] | None = None,
    by: str | None = None,
    progress: bool = False,
) -> dict[str, pd.DataFrame]:
    """Tables by name: ``"tokens"`` for sentences, and ``"pairs"`` and ``"accuracy"`` for pairs.

    ``model`` is a trained model or a grammar, the file of either, or ``"hf:NAME"``. A scorer of
    your own needs one method: ``surprisal(sentences)`` gets a list of tokens for each sentence,
    and gives a list of bits for each, with NaN for an unknown word. A :class:`Predictor` does too.

    ``stimuli`` is a file, a folder, a list of ``Path`` objects, a table or a list of sentences.
    ``column`` names the column of sentences, or the good and the bad one of pairs. Accuracy is
    given for each value of the column ``by``, which is ``UID``, ``paradigm`` or else ``file``.

    >>> model = Grammar("S -> 'dogs' V \\n V -> 'bark' | 'sleep'")
    >>> score(model, ["Dogs bark."])["tokens"]
          file  line  position  token  surprisal  unknown
    0  stimuli     1         1   Dogs        0.0    False
    1  stimuli     1         2  bark.        1.0    False
    """
    tables = as_written(model, stimuli, column, by, progress)
    for table in (tables[name] for name in ("tokens", "pairs") if name in tables):
        for title in table.columns[: table.columns.get_loc("file")]:
            table[title] = _typed(table[title])
    return tables


def _typed(cells: pd.Series) -> pd.Series:
    """Numbers and truth values, if all cells are. 007 stays text."""
    cells = cells.where(cells != "")
    if cells.isin(["True", "False"]).all():
        return cells == "True"
    is_number = cells.dropna().astype(str).str.fullmatch(r"-?(0|[1-9]\d{0,14})(\.\d+)?(e[-+]?\d+)?")
    return pd.to_numeric(cells) if is_number.all() else cells


def as_written(
    model: Any, stimuli: Any, column: Any, by: str | None, progress: bool
) -> dict[str, pd.DataFrame]:
    """The tables of ``score``, with the user's own cells as text."""
    titles = [] if column is None else as_list(column)
    if len(titles) > 2:
        raise InputError("name one column of sentences, or the good and the bad one of pairs")
    sentences: list[tuple[str, Record]] = []
    paired: list[pairs.Pair] = []
    for source in each_source(stimuli):
        name = name_of(source, "stimuli")
        found = by_kind(source, name, titles or [*TITLES, *pairs.COLUMNS])
        header = map(column_name, found.header) if isinstance(found, Table) else []
        if len(titles) == 2 or (not titles and set(header) & set(pairs.COLUMNS)):
            paired += pairs.pairs_of(found, name, titles or pairs.COLUMNS)
        else:
            sentences += [(name, record) for record in _records(found, name, titles)]
    if by is not None and not paired:
        raise InputError("grouping by a column is for minimal pairs; name their two columns")
    paradigms = pairs.paradigms(paired, by) if paired else None
    model, tables = _model(model), {}
    with showing(progress):
        if sentences:
            tables["tokens"] = _token_table(model, sentences)
        if paired:
            tables["pairs"] = table = _pair_table(model, paired)
            tables["accuracy"] = pairs.accuracy_by(paradigms, table)
    return tables


def _model(source: Any) -> Any:
    if not isinstance(source, str | os.PathLike):
        if not hasattr(source, "surprisal") and not hasattr(source, "predict"):
            raise InputError("a model needs a method surprisal, or predict and next_words")
        return source
    if str(source).startswith("hf:"):
        return Pretrained(str(source).removeprefix("hf:"))
    if source in list(MODELS) and not os.path.exists(source):  # noqa: PTH110
        raise InputError(f"{source} is not trained; train it first, and give the saved model")
    is_saved = str(source).lower().endswith(".npz") or zipfile.is_zipfile(source)
    return load_model(source) if is_saved else Grammar.of(source)


def _records(found: Any, name: str, titles: list[str]) -> list[Record]:
    if isinstance(found, Table):
        records = table_records(found, PLAIN, False, *titles)
    elif titles:
        raise InputError(f"{name}: there is no header with the column {titles[0]}")
    else:
        records = list(found)
    if not records:
        raise InputError(f"{name}: there are no sentences")
    warn_of_odd_lines(records, name)
    for record in records:
        check_limit("words in a sentence", len(record.text.split()), f"{name}, line {record.line}")
    return records


def _token_table(model: Any, sentences: list[tuple[str, Record]]) -> pd.DataFrame:
    tokens = [record.text.split() for _, record in sentences]
    found = surprisals(model, tokens)
    rows = [(name, row) for name, record in sentences for row in record.parts or [record]]
    row = np.repeat(np.arange(len(rows)), [len(row.text.split()) for _, row in rows])
    ours = pd.DataFrame([(name, r.line) for name, r in rows], columns=["file", "line"]).iloc[row]
    ours = ours.assign(
        position=[n for own in tokens for n in range(1, len(own) + 1)],
        token=[token for own in tokens for token in own],
        surprisal=found.bits,
        unknown=found.unknown,
    )
    return _with_own_columns(ours, [row.columns for _, row in rows])


def _pair_table(model: Any, paired: list[pairs.Pair]) -> pd.DataFrame:
    titles = {"good": "surprisal_good", "bad": "surprisal_bad"}
    ours = pd.DataFrame([(pair.file, pair.line) for pair in paired], columns=["file", "line"])
    ours = ours.join(pairs.judge(model, paired).rename(columns=titles))
    return _with_own_columns(ours, [pair.columns for pair in paired])


def _with_own_columns(ours: pd.DataFrame, columns: list[Any]) -> pd.DataFrame:
    """The index of ``ours`` says which row of the user's each of its rows belongs to."""
    own = pd.DataFrame(columns, range(len(columns)))
    for title in own.columns.intersection(ours.columns):
        renamed = title
        while renamed in ours or renamed in own:
            renamed = f"own_{renamed}"
        own = own.rename(columns={title: renamed})
    return ours.join(own)[[*own, *ours]].reset_index(drop=True)
