"""`attribute` on PAN 2018's problems, beside that task's baseline. Both start from files."""

import sys
import tempfile
from pathlib import Path
from zipfile import ZipFile

from timing import Row, command, peer, row, seconds

AGAINST = "character 3-grams and a linear SVM"
PROBLEMS = {"105 texts among 20 candidates": "problem00001", "21 texts among 5": "problem00002"}


def compare(corpora: Path, peer_python: Path) -> list[Row]:
    with tempfile.TemporaryDirectory() as name, ZipFile(corpora / "pan18-attribution.zip") as pan:
        pan.extractall(name)
        return [_beside(job, Path(name, problem)) for job, problem in PROBLEMS.items()]


def _beside(job: str, problem: Path) -> Row:
    databases = (problem.with_suffix(f".{at}.db") for at in range(3))
    ours = min(command(database, "attribute", problem, "--closed") for database in databases)
    # scikit-learn comes with the `dev` extra.
    theirs = seconds(lambda: peer(Path(sys.executable), "pan18_svm.py", problem), 3)
    return row(f"`attribute` on PAN 2018, {job}", ours, AGAINST, theirs)
