"""The reference as plain Markdown, for a notebook. The site has Sphinx make its own."""

import inspect
import re
from typing import Any

from IPython.display import Markdown

import esnlab

# As in the reference of the site, which names the methods that are public.
METHODS = {
    "Grammar": ["read", "write", "export", "check", "sample", "category", "allows"],
    "Language": ["read", "save"],
    "Corpus": ["frequent_words", "with_vocabulary"],
    "ESN": ["fit", "predict", "next_words", "surprisal", "states", "attractors"],
    "Result": ["summary", "by_point", "at_new_words", "save", "load"],
    "Task": ["read", "sample"],
    "frank2006": ["true_grammar", "training_grammar", "tests", "replicate"],
    "frank2008": ["true_grammar", "training_grammar", "tests", "replicate", "sweep"],
}


def _entry(name: str, thing: Any) -> str:
    text = re.sub(r":\w+:(?=`)", "", inspect.getdoc(thing) or "")
    text = re.sub(r"(?ms)^>>> .*", lambda example: f"```python\n{example[0]}\n```", text)
    if callable(thing) and not (isinstance(thing, type) and issubclass(thing, Exception)):
        own = [p for p in inspect.signature(thing).parameters.values() if p.name != "self"]
        plain = inspect.Signature([p.replace(annotation=p.empty) for p in own])
        shown = re.sub(r" at 0x\w+", "", str(plain))  # An address differs from run to run.
        text = f"`{name}{shown}`\n\n{text}"
    return f"### {name}\n\n{text}"


def reference() -> Markdown:
    entries = []
    for name in sorted(dir(esnlab), key=str.lower):
        thing = getattr(esnlab, name)
        if name in ("MODELS", "METRICS"):
            entries.append(f"### {name}\n\n{', '.join(f'`{key}`' for key in thing)}")
        elif callable(thing) or inspect.ismodule(thing):
            entries.append(_entry(name, thing))
        entries += [_entry(f"{name}.{m}", getattr(thing, m)) for m in METHODS.get(name, [])]
    return Markdown("\n\n".join(entries))
