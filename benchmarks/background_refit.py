"""Remakes the English background that is shipped, with `whosehand background train`.

    python benchmarks/background_refit.py CORPORA

In the large genres, the authors whom benchmarks/casework.py reports on are left out.
"""

import json
import lzma
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import protocol

import whosehand
from whosehand.reports.tables import show
from whosehand.style.background import SHIPPED


def main(corpora):
    with TemporaryDirectory() as folder, whosehand.open(":memory:") as workspace:
        for genre in protocol.ENGLISH:
            with lzma.open(corpora / "authors" / f"{genre}.jsonl.xz") as file:
                lines = [(json.loads(line)["author"], line) for line in file]
            authors = {author for author, _ in lines}
            apart = set(protocol.reported(authors) if len(authors) >= protocol.MANY_AUTHORS else ())
            table = Path(folder, f"{genre.removeprefix('english-')}.jsonl")
            table.write_bytes(b"".join(line for author, line in lines if author not in apart))
        made = workspace.train_background(sorted(Path(folder).iterdir()), SHIPPED["english"])
    show(made.genres, "markdown")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
