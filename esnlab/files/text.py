"""From bytes to text."""

import gzip
import hashlib
import io
import re
import zlib
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

from esnlab.checks import LIMITS, InputError, check_limit, warn

FilePath = str | PathLike[str]
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
UNICODE += ["utf-32-le", "utf-32-be"]
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x14\x16-\x1b\x1f]")  # CHAT marks times with \x15.


@dataclass
class Document:
    """What a file held. ``digest`` is the SHA-256 of the file as it lies on disk."""

    name: str
    data: bytes = field(repr=False)
    digest: str = ""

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
        return cls(str(path), data, hashlib.sha256(stored).hexdigest())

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
