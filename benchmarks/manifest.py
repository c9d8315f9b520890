"""Writes the manifest: the hash of each fitted file, and of what they were fitted on.

python benchmarks/manifest.py CORPORA
"""

import json
import sys
from hashlib import file_digest, sha256
from importlib.metadata import version
from pathlib import Path

import protocol
from fusion_corpora import GENRES, PAN

import whosehand
from whosehand.calibration.model import MANIFEST

PACKAGE = Path(whosehand.__file__).parent
FITTED = "style/**/*.npz", "calibration/*.npz", "verifiers/*.json"


def hashes(folder, paths):
    found = {}
    for path in sorted(paths):
        with path.open("rb") as file:
            found[path.relative_to(folder).as_posix()] = file_digest(file, "sha256").hexdigest()
    return found


def of_folder(folder):
    each = hashes(folder, filter(Path.is_file, folder.rglob("*")))
    return sha256(json.dumps(each).encode()).hexdigest()


def main(corpora):
    inputs = {corpora / "authors" / f"{name}.jsonl.xz" for name in (*protocol.CORPORA, *GENRES)}
    manifest = {
        "files": hashes(PACKAGE, (path for own in FITTED for path in PACKAGE.glob(own))),
        "inputs": hashes(corpora, inputs) | {name: of_folder(corpora / name) for name in PAN},
        "word lists": f"wordfreq {version('wordfreq')}",
    }
    Path(str(MANIFEST)).write_text(json.dumps(manifest, indent=1) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
