"""The figures on a PAN test corpus that docs/fusion.md gives, for whoever has the corpus.

    python benchmarks/pan_test.py TRAINING TEST [TRUTH]

TRAINING and TEST are one year's corpora, as folders or zips. Give TRUTH if the test corpus comes
without its answers. A figure is AUC times c@1 over all the test problems together.
"""

import sys

import whosehand
from whosehand.reports.tables import show
from whosehand.verifiers.registry import VERIFIERS

RUNS = {
    "--train, training texts as the only pool": ("fusion", "training", "training"),
    "--train, each test group's unlabelled texts as its pool": ("fusion", "training", None),
    "untrained, that same pool": ("fusion", None, None),
    "--train, that same pool": ("asgalf", "training", None),
}


def table(training, test, truth=None):
    with whosehand.open(":memory:") as workspace:
        workspace.ingest_pan(training, "training")
        workspace.ingest_pan(test, "test")
        if truth:
            workspace.ingest_truth(truth, "test")
        for setting, (method, train, impostors) in RUNS.items():
            run = workspace.run("test", method, train=train, impostors=impostors).run
            # The last row pools the groups, or is the only group.
            measures = workspace.evaluate(run)[-1].measures
            yield {
                "run": f"{method} {setting}",
                "version": VERIFIERS[method].version,
                "problems": measures.problems,
                "micro final": measures.final,
            }


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    show(list(table(*sys.argv[1:])), "markdown")
