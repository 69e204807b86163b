"""From bytes to text."""

import gzip
import hashlib
import io
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

from esnlab.checks import LIMITS, InputError, check_limit, some, warn

FilePath = str | PathLike[str]
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
UNICODE += ["utf-32-le", "utf-32-be"]
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x14\x16-\x1b\x1f]")  # CHAT marks times with \x15.
_KINDS = r"[^.~].*\.(txt|[ct]sv|jsonl?|xls[xm]?|ods|conllup?|cha)(\.gz)?"
_read: ContextVar[dict[str, str]] = ContextVar("read")


@contextmanager
def recording() -> Iterator[dict[str, str]]:
    """The files that are read meanwhile, each with its SHA-256."""
    token = _read.set({})
    try:
        yield _read.get()
    finally:
        _read.reset(token)


def record(path: FilePath, digest: Any) -> None:
    _read.get({})[str(path)] = digest.hexdigest()


@dataclass
class Document:
    """What a file held."""

    name: str
    data: bytes = field(repr=False)

    @classmethod
    def read(cls, path: FilePath, limit: str = "bytes in a sentence file") -> "Document":
        try:
            check_limit(limit, Path(path).stat().st_size, str(path))
            with Path(path).open("rb") as file:
                data = stored = file.read(LIMITS[limit] + 1)
            if stored.startswith(b"\x1f\x8b"):
                data = gzip.open(io.BytesIO(stored)).read(LIMITS[limit] + 1)  # noqa: SIM115
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}") from None
        check_limit(limit, len(data), str(path))
        record(path, hashlib.sha256(stored))
        return cls(str(path), data)

    @property
    def suffix(self) -> str:
        return Path(self.name.lower().removesuffix(".gz")).suffix

    @property
    def is_workbook(self) -> bool:
        return self.suffix in (".xlsx", ".xlsm", ".xls", ".ods")

    @cached_property
    def text(self) -> str:
        import chardet

        allowed, size = [*UNICODE, "cp1252"], len(self.data) + 1
        found = chardet.detect(self.data, include_encodings=allowed, max_bytes=size)
        encoding = found["encoding"] or "utf-8"
        try:
            text = self.data.decode(encoding).rstrip("\x1a")
        except UnicodeDecodeError as error:
            where = f"{self.name}, byte {error.start:,}"
            raise InputError(f"{where}: this is not {encoding} text; save it as UTF-8") from None
        if control := _CONTROL.search(text):
            where = f"{self.name}, line {len(text[: control.end()].splitlines())}"
            raise InputError(f"{where}: this is not a plain text file; it holds {control[0]!r}")
        if encoding.lower() not in UNICODE and not text.isascii():
            advice = "if that is wrong, save it as UTF-8"
            warn(self.name, f"this is not Unicode, so it was read as {encoding} (cp1252); {advice}")
        return text


def read_rules(path: FilePath) -> str:
    """The text of a grammar file, or of another small file, in any encoding that esnlab reads."""
    return Document.read(path, "bytes in a grammar file").text


def each_source(source: Any) -> list[Any]:
    """The files of a folder or of a list of paths, or else the one source; all ``opened``."""
    if isinstance(source, list | tuple) and source and isinstance(source[0], PathLike | Document):
        return [one for part in source for one in each_source(part)]
    if isinstance(source, list) and source and all(map(_names_a_file, source)):
        raise InputError(
            f"{source[0]}: strings in a list are sentences; give files as Path objects"
        )
    if not isinstance(source, str | PathLike) or not os.path.isdir(source):  # noqa: PTH112
        return [opened(source)]
    files = sorted(path for path in Path(source).glob("[!.]*") if path.is_file())
    known = [path for path in files if re.fullmatch(_KINDS, path.name, re.IGNORECASE)]
    if not known:
        raise InputError(f"{source}: this folder has no file of sentences")
    if others := [path.name for path in files if path not in known]:
        warn(str(source), f"skipped for their suffix: {some(others)}")
    return list(map(opened, known))


def _names_a_file(item: Any) -> bool:
    return isinstance(item, str) and bool(re.fullmatch(_KINDS, Path(item).name, re.IGNORECASE))


def opened(source: Any) -> Any:
    """A path or an open text file as a ``Document``. Anything else stays as it is."""
    if isinstance(source, str | PathLike):
        return Document.read(source)
    if not hasattr(source, "readline"):
        return source
    name = str(getattr(source, "name", "sentences"))
    try:
        text = source.read()
        if not isinstance(text, str) or "\0" in text:
            raise InputError(f"{name}: open it as text, with its encoding")
        document = Document(name, text.encode())
    except UnicodeError as error:
        raise InputError(f"{name}: open it with its own encoding; {error}") from None
    document.text = text.removeprefix("\ufeff")
    return document
