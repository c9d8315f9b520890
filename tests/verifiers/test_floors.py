"""The least accuracy that the default method must keep."""

import pytest
from support import EXAMPLES

import whosehand


def by_group(path, **options):
    with whosehand.open(":memory:") as workspace:
        workspace.ingest_pan(path, "problems")
        rows = workspace.evaluate(workspace.run("problems", "fusion", **options).run)
    return {row.group: row.measures for row in rows}


def macro(path, **options):
    return by_group(path, **options)["macro"]


def test_untrained_on_the_examples():
    measures = macro(EXAMPLES / "pan")
    assert measures.auc >= 0.97 and measures.c_at_1 >= 0.9


def test_untrained_on_pan13(corpora):
    assert macro(corpora / "pan13-train").final >= 0.7


@pytest.mark.parametrize(("corpus", "floor"), [("pan14-train", 0.8), ("pan15-train", 0.71)])
def test_five_fold(corpora, corpus, floor):
    assert macro(corpora / corpus, cross_validate=5).final >= floor


@pytest.mark.parametrize("corpus", ["pan14-train", "pan15-train"])
def test_untrained_is_in_no_group_worse_than_no_answer(corpora, corpus):
    groups = by_group(corpora / corpus)
    assert max(measures.cllr for measures in groups.values()) < 1
    assert groups["micro"].final >= 0.72
