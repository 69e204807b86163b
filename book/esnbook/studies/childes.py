"""Download the CHILDES treebank, check it, and renew the results on real speech.

The treebank is UD English CHILDES, by Xiulin Yang, Zhuoxuan Ju, Lanni Bu, Zoey Liu and Nathan
Schneider (2025), under the licence CC BY-SA 4.0. An interrupted run goes on where it stopped.
"""

import argparse
import gzip
import hashlib
import json
import shutil
import sys
import zlib
from pathlib import Path
from typing import Any

import pandas as pd
import pooch

from esnbook.studies import speech, speech_gaps, stored
from esnlab import InputError, read_treebank
from esnlab.files import replacing

COMMIT = "1036d3e0348f4a3c867d2951ecc9228c0ca9095f"
ADDRESS = (
    "https://raw.githubusercontent.com/UniversalDependencies/UD_English-CHILDES/"
    f"{COMMIT}/not-to-release/CHILDES_gold/"
)
SUFFIX = "_eud_gold.conllu"
SHA256 = {
    "Abe_kuczaj": "304ec90c005f4d03793f1fcf8ed62f703a3e948a03ec50f73dbe4cf453c4c304",
    "Adam_Brown": "b7662f052a547720c623e37bbf354e96e9f3dad6f8e59e63fb4f0af47f735114",
    "Emma_Weist": "101f331782493c61401a9296821bee04a102103c7155a72e345dbabf71317779",
    "Eve_Brown": "ad90e7d3ccce7ff2c3093ff15085d96bb1a8b758ab4d023969236cd577d0712e",
    "Laura_Braunwald": "780a8ee6c0e95777ee31721436c4ee39ee56c3d8cf3fa04a6a30585ad14d5ecb",
    "Lily_Providence": "ab7250de0d76fb2f2abaefb7af1cda392fbceb97836ce8bc02f6cef6d5c639db",
    "Naima_Providence": "c9dc7f20b6a72ce91bfa5e17adbfed66f46bf398fc3bf2f725646d3868e9f80e",
    "Roman_Weist": "213111ace9880fdc1adda653a1a942df1a528943b0e98e97be06ed61d0603aac",
    "Sarah_Brown": "9e5062f8ecfe9c3770b533b7fb19ced0e7728ec84369a3658726cbeb2d8d6638",
    "Thomas_Thomas": "8c5f6b70ccb77c754f79767fa42430e447ddde45b3bface2e22a30800596c4d3",
    "Violet_Providence": "d76675413d459d07943db0a335421c1140776fabb1f49e632652a4895722d7d3",
}


def download(cache: Path, address: str) -> list[Path]:
    """Fetch the files that ``cache`` lacks. One with the wrong hash is not kept."""
    hashes = {name + SUFFIX: digest for name, digest in SHA256.items()}
    files = pooch.create(cache, address, registry=hashes)
    try:
        return [Path(files.fetch(name)) for name in hashes]
    except (OSError, ValueError) as error:
        raise InputError(f"can't download the treebank: {error}") from None


def in_folder(folder: Path) -> list[Path]:
    """The files in a folder, gzipped or not, if they are those of the pinned commit."""
    paths = []
    for name, digest in SHA256.items():
        plain, packed = folder / f"{name}{SUFFIX}", folder / f"{name}{SUFFIX}.gz"
        path = plain if plain.exists() else packed
        if not path.exists():
            raise InputError(f"{folder} has neither {plain.name} nor {packed.name}")
        try:
            content = plain.read_bytes() if path == plain else gzip.decompress(packed.read_bytes())
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"can't read {path}: {error}") from None
        if hashlib.sha256(content).hexdigest() != digest:
            raise InputError(f"{path} is not the file of commit {COMMIT[:7]}: its hash differs")
        paths.append(path)
    return paths


def settings() -> dict[str, Any]:
    return {
        "format": stored.FORMAT,
        "commit": COMMIT,
        "splits": speech.SPLITS,
        "min_count": speech.MIN_COUNT,
        "models": {name: repr(model) for name, model in speech.MODELS.items()},
    }


def _run_part(treebank: Any, role: str, split: int, path: Path) -> None:
    rows = speech.measure(treebank, role, split, speech.MODELS)
    with replacing(path) as draft:
        rows.to_csv(draft, index=False)


def _save(table: str, rows: pd.DataFrame, witness: pd.DataFrame) -> None:
    both = pd.concat({"childes": rows, "generated": witness}, names=["treebank"])
    stored.save(table, both.reset_index(0), settings())


def renew(paths: list[Path], cache: Path, jobs: int | None) -> None:
    """Run the parts that have no file in the cache yet, and store the tables."""
    witness = speech.witness()
    # Parts that other settings or other code have left behind are in another folder.
    mark = json.dumps(settings()) + witness["after"].round(4).to_csv()
    folder = cache / f"parts-{hashlib.sha256(mark.encode()).hexdigest()[:12]}"
    folder.mkdir(parents=True, exist_ok=True)
    treebank = read_treebank(paths)
    parts = {
        folder / f"{role}-{split}.csv": {"treebank": treebank, "role": role, "split": split}
        for split in range(speech.SPLITS)
        for role in speech.ROLES
    }
    calls = [part | {"path": path} for path, part in parts.items() if not path.exists()]
    stored.run_parts(_run_part, calls, "speech", jobs)
    _save("speech", pd.concat(map(pd.read_csv, parts)), witness)
    shares = speech_gaps.later_shares([read_treebank(path) for path in paths])
    _save("speech-gaps", shares, speech_gaps.witness())
    shutil.rmtree(folder)


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser("python -m esnbook.studies.childes", description=__doc__)
    parser.add_argument("--folder", type=Path, help="take the files from here, gzipped or not")
    parser.add_argument(
        "--cache",
        type=Path,
        default=pooch.os_cache("esnlab"),
        help="where downloads and finished parts are kept (default: %(default)s)",
    )
    parser.add_argument("--jobs", type=int, help="processes to use (default: one for each core)")
    options = parser.parse_args(arguments)
    try:
        if options.jobs is not None and options.jobs < 1:
            raise InputError("jobs must be a whole number of at least 1")
        if "lstm" in speech.MODELS:
            speech.MODELS["lstm"].require()
        paths = in_folder(options.folder) if options.folder else download(options.cache, ADDRESS)
        renew(paths, options.cache, options.jobs)
    except (InputError, OSError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit("stopped; the same command goes on from the finished parts")
    print(f"renewed speech.csv and speech-gaps.csv in {stored.RESULTS}")


if __name__ == "__main__":
    main()
