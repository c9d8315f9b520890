"""A text's form earns no verdict and no name, and what was set aside is said."""

import runpy
from random import Random

import pytest
from support import EXAMPLES, ROOT

import whosehand
from whosehand import Document

CASE = EXAMPLES / "case"
LETTER = (CASE / "letter.txt").read_text()
WRITERS = {
    folder.name: [path.read_text() for path in sorted(folder.iterdir())]
    for folder in [CASE / "known", *sorted((CASE / "others").iterdir())[:5]]
}
FITTED = runpy.run_path(str(ROOT / "benchmarks" / "reforming.py"))["FITTED"]
SET_ASIDE = {
    "capitals": ["capitals"],
    "dictation": ["capitals", "punctuation"],
    "old spelling": ["capitals", "punctuation", "spelling"],
}


def formed(kind, texts, author=None):
    form = next(iter(FITTED[kind].values())) if kind else lambda text, _: text
    return [Document(form(text, Random(0)), author=author) for text in texts]


@pytest.fixture(scope="module")
def workspace():
    with whosehand.open(":memory:") as opened:
        yield opened


@pytest.mark.parametrize("kind", ["stamps", "numbering"])
def test_marks_that_nobody_wrote_change_nothing_and_are_accounted_for(workspace, kind):
    clean, marked = (
        workspace.verify(formed(each, [LETTER]), formed(each, WRITERS["writer-01"]))
        for each in (None, kind)
    )
    assert marked.evidence.log10_lr == pytest.approx(clean.evidence.log10_lr, abs=0.1)
    assert [*marked.outcome.accounts[0].left_out] == [{"stamps": "time stamps"}.get(kind, kind)]


@pytest.mark.parametrize("kind", SET_ASIDE)
def test_a_form_neither_clears_the_writer_nor_convicts_a_stranger(workspace, kind):
    own = workspace.verify(formed(kind, [LETTER]), formed(None, WRITERS["known"]))
    assert own.evidence.log10_lr > 0 and own.evidence.set_aside == SET_ASIDE[kind]
    assert any(warning.startswith("Set aside: capitals") for warning in own.warnings)
    for name in [*WRITERS][1:]:
        stranger = workspace.verify(formed(kind, [LETTER]), formed(kind, WRITERS[name]))
        assert stranger.evidence.verdict != "same"


@pytest.mark.parametrize("kind", SET_ASIDE)
def test_the_one_candidate_who_shares_the_form_is_not_named(workspace, kind):
    candidates = [
        document
        for name, texts in WRITERS.items()
        for document in formed(kind * (name == "writer-01"), texts, name)
    ]
    (finding,) = workspace.attribute(formed(kind, [LETTER]), candidates, closed=True).findings
    assert finding.candidates[0].author == "known" and finding.best in ("known", None)
    assert all(each.set_aside == SET_ASIDE[kind] for each in finding.candidates)


@pytest.mark.parametrize("kind", SET_ASIDE)
def test_what_one_candidate_lacks_is_set_aside_for_them_and_earns_the_other_nothing(
    workspace, kind
):
    candidates = formed(kind, WRITERS["known"], "writer") + formed(
        None, WRITERS["writer-02"], "other"
    )
    (finding,) = workspace.attribute(Document(LETTER), candidates, closed=True).findings
    aside = {each.author: each.set_aside for each in finding.candidates}
    assert aside == {"writer": SET_ASIDE[kind], "other": []} and finding.best != "other"
    assert any(warning.startswith("Set aside for writer") for warning in finding.warnings)
