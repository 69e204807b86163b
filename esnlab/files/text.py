"""Text files, however they were saved."""

import codecs
import gzip
import io
import re
import warnings
import zlib
from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import Any

from esnlab.checks import LIMITS, InputError, check_limit
from esnlab.files.words import normalise

FilePath = str | PathLike[str]
SENTENCE_FILE = "bytes in a sentence file"

_BLOCK = 100_000
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1b\x1f]")
_STRAY_BYTE = re.compile("[\udc80-\udcff]")  # What the decoder makes of a byte that is not UTF-8.
_pipes: dict[str, bytes] = {}  # What read_start took out of a pipe, for whoever reads it next.


def read_text(path: FilePath, limit: str) -> str:
    """The whole of a file. ``limit`` names the size limit that applies."""
    return "".join(_blocks(path, limit))


def read_lines(path: FilePath, warn: bool = True) -> Iterator[str]:
    """The lines of a sentence file, which is read no further than they are asked for."""
    for block in _blocks(path, SENTENCE_FILE, warn):
        yield from block.splitlines()


def read_start(path: FilePath) -> str:
    """The first 100,000 characters. The file can be read again, even if it is a pipe."""
    if not Path(path).is_fifo():
        return next(_blocks(path, SENTENCE_FILE, warn=False), "")[:_BLOCK]
    text = read_text(path, SENTENCE_FILE)
    _pipes[str(path)] = text.encode()
    return text[:_BLOCK]


def split_lines(text: str) -> list[str]:
    """Split at every Unicode line break."""
    return normalise(text).splitlines() or [""]


def _blocks(path: FilePath, limit: str, warn: bool = True) -> Iterator[str]:
    """Runs of whole lines, unzipped and decoded."""
    lines = size = 0
    try:
        check_limit(limit, Path(path).stat().st_size, str(path))
        saved = _pipes.pop(str(path), None)
        with Path(path).open("rb") if saved is None else io.BytesIO(saved) as raw:
            file = _decoded(raw)
            while block := file.read(_BLOCK):
                rest = file.readline(LIMITS["characters in a line"] + 1)
                block, size = (block + rest).rstrip("\x1a"), size + len(block) + len(rest)
                check_limit(limit, size, str(path))
                if control := _CONTROL.search(block):
                    where = f"{path}, line {lines + _line_of(control)}"
                    raise InputError(
                        f"{where}: this is not a plain text file; it holds {control[0]!r}"
                    )
                check_limit("characters in a line", len(rest), str(path))
                if stray := _STRAY_BYTE.search(block):
                    where = f"{path}, line {lines + _line_of(stray)}"
                    if file.encoding == "utf-8-sig":
                        raise InputError(f"{where}: this is not valid utf-8 text")
                    block = "\n".join(map(_as_windows_1252, block.split("\n")))
                    if warn:
                        guess = (
                            "this is not UTF-8, so it was read as Windows-1252 (cp1252, Latin-1)"
                        )
                        warnings.warn(
                            f"{where}: {guess}; if that is wrong, save it as UTF-8", stacklevel=1
                        )
                    warn = False
                lines += len(block.splitlines())
                yield normalise(block)
    except UnicodeError:
        raise InputError(f"{path}: this is not valid {file.encoding} text") from None
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}") from None


def _decoded(raw: Any) -> io.TextIOWrapper:
    data = io.BufferedReader(raw)
    if data.peek(2).startswith(b"\x1f\x8b"):
        data = io.BufferedReader(gzip.GzipFile(fileobj=data))
    start = data.peek(4)
    if start.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return io.TextIOWrapper(data, "utf-32")
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return io.TextIOWrapper(data, "utf-16")
    if start.count(0) > len(start) / 8:
        big_endian = start[::2].count(0) > start[1::2].count(0)
        return io.TextIOWrapper(data, "utf-16-be" if big_endian else "utf-16-le")
    encoding = "utf-8-sig" if start.startswith(codecs.BOM_UTF8) else "utf-8"
    return io.TextIOWrapper(data, encoding, "surrogateescape")


def _as_windows_1252(line: str) -> str:
    """Decode a line again, unless it was valid UTF-8: files get pasted together."""
    if not _STRAY_BYTE.search(line):
        return line
    data = line.encode("utf-8", "surrogateescape")
    try:
        return data.decode("cp1252")
    except UnicodeDecodeError:
        return data.decode("latin-1")


def _line_of(found: re.Match[str]) -> int:
    return len(found.string[: found.end()].splitlines())
