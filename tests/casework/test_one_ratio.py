"""Every question has its ratio from one function, which more and better evidence makes surer."""

import itertools
from pathlib import Path

import numpy as np
import pytest
from support import prose

import whosehand
from whosehand import Document
from whosehand.calibration.model import fingerprint


def documents(authors, works=3):
    return [
        Document(prose(author, work, 400), f"{author}/{work}", author=f"w{author}")
        for author in authors
        for work in range(works)
    ]


@pytest.fixture
def workspace():
    with whosehand.open(":memory:") as opened:
        yield opened


@pytest.mark.parametrize("writers", [2, 3, 5, 9, 17, 30])
def test_verify_attribute_and_screen_give_the_same_figure(workspace, writers):
    everyone = documents(range(writers))
    for hand in (0, 1, 99):
        asked = Document(prose(hand, "asked", 300), "new", author="w0")
        verified = workspace.verify(asked, everyone[:3], reference=everyone[3:]).evidence
        ranked = workspace.attribute(asked, everyone).findings[0].candidates
        mixed = workspace.attribute(asked, everyone[:6], reference=everyone[6:] or None)
        figures = [e for e in (*ranked, *mixed.findings[0].candidates) if e.author == "w0"]
        figures += workspace.screen(asked, everyone).claims
        assert [each.log10_lr for each in figures] == [verified.log10_lr] * 3


def test_a_link_is_the_mean_of_its_two_directions(workspace):
    everyone = documents(range(6))
    pairs = {(pair.first, pair.second): pair for pair in workspace.link(everyone).pairs}
    one, other, rest = everyone[:3], everyone[3:6], everyone[6:]
    both = [workspace.verify(*two, reference=rest).evidence for two in ((one, other), (other, one))]
    assert not any(each.bounded for each in both)
    mean = np.mean([each.log10_lr for each in both])
    assert pairs["w0", "w1"].log10_lr == pytest.approx(mean, abs=1e-3)


@pytest.mark.parametrize("others", [7, 8])
def test_from_eight_other_writers_on_a_result_has_their_trials(workspace, others):
    asked, reference = Document(prose(0, "asked", 300)), documents(range(1, 1 + others))
    case = workspace.verify(asked, documents([0]), reference=reference)
    assert case.versions["calibration"] == fingerprint()
    trials = case.findings[0].own_trials
    assert (trials is None) == (others < 8)
    if trials:
        assert np.median(trials.same) > 0 > np.median(trials.different)
        assert workspace.case(case.name).findings[0].own_trials.writers == trials.writers


def test_a_small_reference_widens_the_interval(workspace):
    def width(author, others):
        asked, reference = Document(prose(author, "asked", 60)), documents(range(50, 50 + others))
        low, high = workspace.verify(
            asked, documents([author]), reference=reference
        ).evidence.interval
        return high - low

    few, many = (np.mean([width(author, others) for author in range(6)]) for others in (3, 24))
    assert few > many


@pytest.fixture(scope="module")
def novels(corpora):
    """By novelist, 20,000 words from each of their novels."""
    found = {}
    for path in sorted((corpora / "british-fiction").glob("*.txt")):
        words = path.read_text("utf-8", "replace").split()[5000:25_000]
        name = path.stem.partition("_")[0]
        found.setdefault(name, []).append(Document(" ".join(words), path.name, author=name))
    return found


def test_a_novel_beside_other_novelists_mostly_gets_its_verdict(workspace, novels):
    verdicts = []
    for name, (asked, *known) in novels.items():
        if known[1:]:
            reference = [work for other in novels if other != name for work in novels[other]]
            verdicts.append(workspace.verify(asked, known, reference=reference).evidence.verdict)
    assert len(verdicts) >= 5 and "different" not in verdicts
    assert verdicts.count("same") >= len(verdicts) / 2


@pytest.mark.parametrize("novelists", [0, 1, 4])
def test_hamilton_is_not_named_for_madisons_papers(workspace, corpora, novels, novelists):
    known, disputed = corpora / "federalist/known", corpora / "federalist/questioned/disputed"
    rivals = [work for own in list(novels.values())[:novelists] for work in own]
    findings = workspace.attribute(disputed, [known / "hamilton", known / "jay", *rivals]).findings
    assert len(findings) == 12 and sum(each.best == "hamilton" for each in findings) <= 1


def test_nor_is_he_given_them_with_no_reference(workspace, corpora):
    papers = sorted(Path(corpora, "federalist/questioned/disputed").iterdir())
    cases = [workspace.verify(paper, corpora / "federalist/known/hamilton") for paper in papers]
    assert sum(case.evidence.verdict == "same" for case in cases) <= 1


def test_a_word_list_alone_says_little_against_one_hand(workspace, corpora):
    writers = [sorted(each.iterdir()) for each in sorted((corpora / "reuters").iterdir())[:9]]

    def ratios(background):
        pairs = itertools.pairwise(writers)
        cases = (
            workspace.verify(one[:5], other[:8], background=background) for one, other in pairs
        )
        return [case.evidence.log10_lr for case in cases]

    assert np.median(ratios(None)) < -1 and min(ratios("none")) == -0.5
