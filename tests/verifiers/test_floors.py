"""The least accuracy that the default method must keep."""

import pytest
from support import EXAMPLES

import whosehand


def macro(path, **options):
    with whosehand.open(":memory:") as workspace:
        workspace.ingest_pan(path, "problems")
        rows = workspace.evaluate(workspace.run("problems", "fusion", **options).run)
    return next(row.measures for row in rows if row.group == "macro")


def test_untrained_on_the_examples():
    measures = macro(EXAMPLES / "pan")
    assert measures.auc >= 0.97 and measures.c_at_1 >= 0.9


def test_untrained_on_pan13(corpora):
    assert macro(corpora / "pan13-train").final >= 0.7


@pytest.mark.parametrize(("corpus", "floor"), [("pan14-train", 0.79), ("pan15-train", 0.7)])
def test_five_fold(corpora, corpus, floor):
    assert macro(corpora / corpus, cross_validate=5).final >= floor
