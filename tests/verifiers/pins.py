"""Records each method's scores, so that none changes unnoticed.

    python tests/verifiers/pins.py [METHOD]...

When a score is meant to change, raise the method's `version`, say why in CHANGELOG.md,
and run this.
"""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import whosehand
from whosehand.verifiers.registry import VERIFIERS

ROOT = Path(__file__).parents[2]
PINS = Path(__file__).with_name("pins.json")
CORPORA = {"examples": ROOT / "examples/pan", "pan13": ROOT.parent / "shared/corpora/pan13-train"}


def measured(workspace, corpus, method):
    """The method's version, and its untrained scores in the order of the problems."""
    run = workspace.run(corpus, method).run
    results = sorted(workspace.results(run), key=lambda result: result.problem)
    return {
        "version": int(workspace.run_record(run).run.versions[method]),
        "raw": [result.raw and float(f"{result.raw:.5g}") for result in results],
        "scores": [round(result.score, 4) for result in results],
    }


def rewrite(methods):
    pins = json.loads(PINS.read_text()) if PINS.exists() else {}
    with TemporaryDirectory() as folder, whosehand.open(Path(folder, "pins.db")) as workspace:
        for corpus, path in CORPORA.items():
            workspace.ingest_pan(path, corpus)
            for method in methods or VERIFIERS:
                pins[f"{method} {corpus}"] = measured(workspace, corpus, method)
    lines = (f'"{name}": {json.dumps(pins[name], separators=(",", ":"))}' for name in sorted(pins))
    PINS.write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    rewrite(sys.argv[1:])
