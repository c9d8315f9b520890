"""attribute: the order of the candidates, who is named, and where the hand changes."""

import json
import textwrap
from pathlib import Path

import pytest
from support import prose, write_texts

import whosehand
from whosehand.reports.case import charts
from whosehand.reports.case.drawing import svg


@pytest.fixture
def attribute(cli):
    """Six candidates, of whom the first two also stand alone. Texts are given as strings."""
    write_texts(Path("six"), range(6), each=4, words=400)
    write_texts(Path("two"), range(2), each=4, words=400)

    def call(*texts, options=(), candidates="six", format="json"):
        for number, text in enumerate(texts):
            Path(f"{number}.txt").write_text(text, encoding="utf-8")
        names = [f"{number}.txt" for number in range(len(texts))]
        outcome = cli("attribute", *names, "--candidates", candidates, *options, "--format", format)
        return outcome.json if format == "json" else " ".join(outcome.out.split())

    return call


def test_a_candidate_is_named_and_a_stranger_is_not(attribute):
    own, *strangers = attribute(*(prose(author, "asked", 400) for author in (3, *range(20, 28))))
    assert own["best"] == own["candidates"][0]["author"] == "writer-3"
    assert own["log10_lr_over_next"] >= 1 and own["candidates"][0]["verdict"] == "same"
    scores = [each["score"] for each in own["candidates"]]
    assert scores == sorted(scores, reverse=True)
    ratios = [each["log10_lr"] for each in own["candidates"]]
    assert len(set(ratios[:3])) == 3 and ratios[0] == max(ratios)
    assert [each["best"] for each in strangers] == [None] * 8


def test_two_candidates_validate_on_their_own_works_if_the_set_is_closed(attribute):
    [found] = attribute(prose(1, "asked", 400), candidates="two", options=["--closed"])
    assert found["best"] == "writer-1" and found["rank_validation"]["works"] == 8
    assert 1 <= found["log10_lr_over_next"] <= found["rank_validation"]["bound"]


def test_being_nearest_of_two_names_nobody(attribute):
    found = attribute(*(prose(author, "asked", 400) for author in range(20, 26)), candidates="two")
    assert [each["best"] for each in found] == [None] * 6


def test_together_pools_what_is_too_little_apart(attribute):
    notes = [prose(4, f"note {number}", 15) for number in range(30)]
    assert {each["best"] for each in attribute(*notes)} == {None}
    assert [each["best"] for each in attribute(*notes, options=["--together"])] == ["writer-4"]


def test_layout_changes_nothing(attribute):
    text = f'"{prose(2, "asked", 200)}" she said -- and left... {prose(2, "more", 200)}'
    typeset = textwrap.fill(text, 40).replace('"', "”").replace(" -- ", "—").replace("...", "…")
    plain, wrapped = attribute(text, typeset)
    assert plain["candidates"] == wrapped["candidates"]


@pytest.fixture
def problem():
    folder = write_texts(Path("problem00001"), range(3), each=4, words=400)
    (folder / "unknown").mkdir()
    (folder / "unknown" / "unknown00001.txt").write_text(prose(2, "asked", 400))
    names = [{"author-name": f"writer-{number}"} for number in range(3)]
    info = {"unknown-folder": "unknown", "candidate-authors": names}
    (folder / "problem-info.json").write_text(json.dumps(info))
    (folder / "ground-truth.json").write_text('{"ground_truth": []}')
    return folder


@pytest.mark.parametrize("given", ["{}", "{} --candidates {}", "{}/unknown --candidates {}"])
def test_a_pan_problem_works_as_it_is(cli, problem, given):
    arguments = given.format(problem, problem).split()
    [found] = cli("attribute", *arguments, "--closed", "--format", "json").json
    assert found["best"] == "writer-2" and len(found["candidates"]) == 3


@pytest.mark.parametrize(
    ("info", "said"),
    [
        ("{", "not valid JSON"),
        ("{}", "needs an unknown-folder"),
        ('{"unknown-folder": "..", "candidate-authors": [{"author-name": "a"}]}', "not beside it"),
    ],
)
def test_a_broken_pan_problem_is_explained(cli, problem, info, said):
    (problem / "problem-info.json").write_text(info)
    outcome = cli("attribute", problem)
    assert outcome.status == 1 and said in outcome.err


def test_missing_candidates_are_asked_for(cli, problem):
    outcome = cli("attribute", problem / "unknown")
    assert outcome.status == 2 and "--candidates" in outcome.err


def test_rolling_gives_each_joint_as_a_range(attribute):
    first, second = prose(0, "first", 1630), prose(5, "second", 1400)
    spliced, whole = attribute(
        f"{first} {second}", f"{first} {prose(0, 'on', 1400)}", options=["--rolling"]
    )
    rolling = spliced["rolling"]
    assert [each["nearest"] for each in rolling["segments"]] == ["writer-0", "writer-5"]
    [(earliest, latest)] = rolling["ranges"]
    assert earliest <= len(first.split()) <= latest <= earliest + 600
    assert spliced["best"] is None and len(rolling["windows"][0]["scores"]) == 6
    assert whole["best"] == "writer-0" and whole["rolling"]["joints"] == []


def test_a_joint_is_counted_in_the_words_of_the_file(attribute):
    """Folding joins the words around a dash, and quoted lines are left out."""
    quoted = textwrap.indent(textwrap.fill(prose(9, "quoted", 600)), "> ")
    first = f"{prose(0, 'first', 1500).replace('. ', '. -- ')}\n\n{quoted}\n\n{prose(0, 'on', 500)}"
    [found] = attribute(f"{first}\n{prose(1, 'second', 1500)}", options=["--rolling"])
    [(earliest, latest)] = found["rolling"]["ranges"]
    assert earliest <= len(first.split()) <= latest <= earliest + 600


def test_segments_are_printed_before_all_else(attribute):
    text = f"{prose(0, 'first', 900)} {prose(1, 'second', 900)}"
    printed = attribute(text, options=["--rolling"], format="table")
    order = ["more than one hand", "between words", "Segments", "Windows", "as a whole"]
    assert sorted(order, key=printed.index) == order


def test_a_name_in_the_drawing_stays_text():
    names = ["<script>x</script>", "plain"]
    known = [
        whosehand.Document(prose(name, seed, 400), author=name)
        for name in names
        for seed in range(3)
    ]
    text = whosehand.Document(" ".join(prose(name, "asked", 900) for name in names))
    case = whosehand.open(":memory:").attribute(text, known, rolling=True)
    drawing = svg(charts.segments(case.findings[0].rolling))
    assert "&lt;script&gt;" in drawing and "<script" not in drawing


def test_verify_finds_a_joint_and_invents_none(cli):
    write_texts(Path("few"), range(8), each=3, words=600)
    Path("known.txt").write_text(prose(50, 0, 1000))

    def verify(text, *options):
        Path("asked.txt").write_text(text)
        given = "asked.txt", "known.txt", "--reference", "few", "--background", "none"
        return cli("verify", *given, *options, "--format", "json").json

    first = prose(50, 1, 1700)
    spliced = verify(f"{first} {prose(53, 0, 1300)}", "--rolling")
    [(earliest, latest)] = spliced["rolling"]["ranges"]
    assert earliest <= len(first.split()) <= latest and spliced["verdict"] == "inconclusive"
    assert [bool(each["nearest"]) for each in spliced["rolling"]["segments"]] == [True, False]
    whole = verify(first, "--window", 300)["rolling"]
    assert (whole["window"], whole["joints"]) == (300, [])


@pytest.fixture
def named_in_federalist(corpora):
    def call(*candidates, **options):
        known = [corpora / "federalist/known" / name for name in candidates]
        disputed = corpora / "federalist/questioned/disputed"
        with whosehand.open(":memory:") as workspace:
            return [each.best for each in workspace.attribute(disputed, known, **options).findings]

    return call


def test_madison_is_named_for_every_disputed_paper_if_the_set_is_closed(named_in_federalist):
    assert named_in_federalist("hamilton", "jay", "madison", closed=True) == ["madison"] * 12


def test_madison_is_named_only_while_he_is_a_candidate(named_in_federalist):
    assert set(named_in_federalist("hamilton", "jay", "madison")) - {None} == {"madison"}
    assert set(named_in_federalist("hamilton", "jay")) == {None}
