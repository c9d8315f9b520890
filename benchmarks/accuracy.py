"""Every method on the PAN 2014 and 2015 training corpora, by group, as Markdown.

    python benchmarks/accuracy.py CORPORA [METHOD]...

A figure is AUC times c@1 of out-of-fold scores from five folds, at default settings.
"""

import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import whosehand
from whosehand.reports.cells import Figure
from whosehand.reports.tables import show
from whosehand.verifiers.registry import VERIFIERS

CORPORA = {"pan14-train": "2014", "pan15-train": "2015"}
FOLDS = 5


def table(corpora: Path, methods: Sequence[str]) -> list[dict[str, object]]:
    """A row for each corpus's groups and their mean; a column for each method."""
    rows: dict[tuple[str, str], dict[str, object]] = {}
    for corpus, year in CORPORA.items():
        for method in methods:
            print(f"{corpus}: {method}", file=sys.stderr)
            for group, figure in _column(corpora / corpus, method).items():
                rows.setdefault((year, group), {"PAN": year, "group": group})[method] = figure
    return list(rows.values())


def _column(corpus: Path, method: str) -> dict[str, Figure]:
    with TemporaryDirectory() as folder, whosehand.open(Path(folder, "cold.db")) as workspace:
        workspace.ingest_pan(corpus, corpus.name)
        run = workspace.run(corpus.name, method, cross_validate=FOLDS).run
        rows = [row for row in workspace.evaluate(run) if row.group != "micro"]
    return {row.group: Figure(f"{row.measures.final:.3f}") for row in rows}


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    show(table(Path(sys.argv[1]), sys.argv[2:] or list(VERIFIERS)), "markdown")
