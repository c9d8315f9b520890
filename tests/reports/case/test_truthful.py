"""A report says of the method, the material and the habits only what holds for its case."""

import io
import re
from dataclasses import replace
from pathlib import Path
from unittest.mock import Mock

import lxml.html
import pytest
from fpdf import FPDF
from PIL import Image
from support import EXAMPLES, prose, write_texts

import whosehand
from whosehand import Document
from whosehand.calibration.model import shipped
from whosehand.casework.habits.forms import Forms
from whosehand.casework.habits.other_writers import OtherWriter
from whosehand.features.folding import fold
from whosehand.reports.case import charts, wording
from whosehand.reports.case.page import body
from whosehand.style.population import Population

CASE = EXAMPLES / "case"
LETTER = (CASE / "letter.txt").read_text()


@pytest.fixture(scope="module")
def study():
    with whosehand.open(":memory:") as workspace:
        yield workspace


@pytest.fixture(scope="module")
def case(study):
    asked = CASE / "letter.txt", CASE / "known"
    return study.verify(*asked, reference=CASE / "others", explain=True)


def said(case, part):
    page = lxml.html.fromstring(whosehand.render(case))
    return " ".join(" ".join(text for e in page.find_class(part) for text in e.itertext()).split())


def by(author, seed, words=400, language=None, more=""):
    metadata = {"language": language} if language else {}
    return Document(prose(author, seed, words) + more, author=f"w{author}", metadata=metadata)


def test_the_models_are_named_with_the_calibrations_own_sizes(case):
    method, models = said(case, "method"), said(case, "models")
    for words in ("frequencies in English", "background", "neural networks", "logistic regression"):
        assert words in method
    network, regression = shipped().networks.with_background, shipped().listed.weights
    weights = sum(each.size for each in (network.mixtures, network.inner, network.outer))
    members = len(network.inner)
    assert f"with the background {members} {weights // members:,}" in models
    assert f"trials {len(regression)} {regression[0].size:,}" in models


def test_a_case_with_no_other_writers_or_background_claims_none(study):
    case = study.verify(CASE / "letter.txt", CASE / "known", background="none")
    for part in ("method", "models", "citing"):
        assert "etwork" in said(case, part)
        assert not re.search("background|egression", said(case, part))


def test_a_latin_case_rests_on_the_other_writers_alone(study):
    reference = [by(n, seed, language="latin") for n in range(1, 7) for seed in range(2)]
    case = study.verify(by(0, 0, language="latin"), by(0, 1, language="latin"), reference=reference)
    assert "has no word list" in said(case, "method")
    for part in ("method", "models", "citing"):
        assert "egression" in said(case, part)
        assert not re.search("etwork|word frequencies", said(case, part))


def test_a_case_of_another_calibration_or_method_is_not_lent_todays(case):
    other = replace(case, versions={**case.versions, "calibration": "other"})
    assert not said(other, "models") and "cannot give their sizes" in said(other, "record")
    assert "corpora" not in said(other, "method")
    earlier = replace(case, versions={"whosehand": "0.3.0", "casework": "5"})
    assert not said(earlier, "models")
    for part in ("method", "citing"):
        assert "version 5" in said(earlier, part) and "etwork" not in said(earlier, part)


def test_the_first_tippett_plot_is_of_the_cases_own_trials(case):
    page, trials = lxml.html.fromstring(whosehand.render(case)), case.findings[0].own_trials
    lines = page.xpath("(//figure[contains(., 'Tippett')])[1]//polyline/@points")
    curves = [dict(p.split(",") for p in each.split()) for each in lines if each.count(",") > 100]
    for curve, ratios in zip(curves, (trials.same, trials.different), strict=True):
        for step in (-1, 0, 1):
            reached = sum(ratio >= step for ratio in ratios) / len(ratios)
            assert float(curve[str(charts.RATIOS(step))]) == charts.SHARES(reached)


@pytest.mark.parametrize(
    ("log10_lr", "interval", "words"),
    [
        (-0.3, (-0.69, 0.08), "between 1.2 to 1 for and 4.9 to 1 against (a 90% interval, which"),
        (0.3, (-0.08, 0.69), "between 1.2 to 1 against and 4.9 to 1 for (a 90% interval, which"),
        (-0.3, (-0.69, -0.08), "between 1.2 to 1 against and 4.9 to 1 against (a 90% interval)"),
    ],
)
def test_an_interval_says_on_which_side_each_end_lies(case, log10_lr, interval, words):
    evidence = replace(case.evidence, log10_lr=log10_lr, interval=interval, bounded=False)
    assert words in " ".join(wording.uncertainty(replace(case.findings[0], candidates=[evidence])))


def test_other_writers_habits_are_counted_in_all_their_texts(study):
    late = " It is definately so."
    reference = [by(n, 0, 6000, more=late * (n < 4)) for n in range(1, 6)]
    assert len(reference[0].text) > 20_000
    case = study.verify(
        Document(LETTER + late * 2),
        Document((CASE / "known/train.txt").read_text() + " We definately go, definately."),
        reference=reference,
        explain=True,
    )
    (habit,) = (each for each in case.explanations[0].habits if each.feature == "definately")
    assert (habit.users, case.explanations[0].writers) == (3, 5)


@pytest.mark.parametrize("language", ["english", "chinese", "arabic"])
def test_the_quick_search_for_a_habit_agrees_with_a_whole_reading(language):
    """The Chinese and the Arabic are model-written."""
    texts = {
        "english": [LETTER, (CASE / "known/train.txt").read_text() + " so !! i dont.Then :) tho"],
        "chinese": ["我在家里看书，他也来了。你是不是有事？", "这是我的ok了！！他不在。"],
        "arabic": [
            "وصلت الرسالة في الصباح، ولم يكن عليها اسم .",
            "من كتب هذا؟ لا أعرف ان كان في البيت",
        ],
    }[language]
    population, texts = Population(language, None), list(map(fold, texts))
    forms = Forms(population, population.kept([]), texts)
    found = [set(forms(text)[0]) for text in texts]
    assert len(found[0] ^ found[1]) > 3
    for text, own in zip(texts, found, strict=True):
        writer = OtherWriter([Mock(parts=[Mock(text=text)])], forms)
        assert set(filter(writer.has, found[0] | found[1])) == own


def test_other_writers_are_all_counted_however_many(study):
    reference = [by(n, 0, 60) for n in range(1, 46)]
    case = study.verify(by(0, 0), by(0, 1), reference=reference, explain=True)
    assert "of 45 other writers" in said(case, "usual")


def test_an_oddity_that_both_sides_have_never_speaks_against(study):
    """One side has each in nearly every sentence, and the other once."""
    known = " ".join(path.read_text() for path in sorted((CASE / "known").iterdir()))
    for oddity in ("definately", "recieve", "dont", "alot"):
        for often, once in ((LETTER, known), (known, LETTER)):
            sides = often.replace(" the ", f" {oddity} the "), f"{once} I {oddity} it."
            habits = study.verify(*map(Document, sides), explain=True).explanations[0].habits
            assert not [each for each in habits if each.feature == oddity and each.weight < 0]


def test_a_fault_of_the_questioned_text_is_not_told_of_its_namesake(study):
    case = study.verify(Document("Too short.", "a.txt"), Document(LETTER, "a.txt"))
    assert "Q1 (a.txt): too little text" in said(case, "reason")
    assert "K1" not in said(case, "reason")


@pytest.mark.parametrize(
    "command",
    [
        ("verify", "texts/writer-0/scan.pdf", "texts/writer-1"),
        ("attribute", "asked", "--candidates", "texts"),
        ("screen", "texts"),
        ("link", "texts"),
    ],
)
def test_a_readers_warning_is_in_the_report_and_is_stored(cli, isolated, command):
    write_texts(Path("texts"), range(3), each=2)
    write_texts(Path("asked"), range(5, 7), each=1)
    pdf = FPDF()
    pdf.set_font("Helvetica")
    for seed in range(2):
        pdf.add_page()
        pdf.multi_cell(0, 6, prose(0, f"page {seed}", 150))
    pdf.add_page()
    pdf.image(Image.new("L", (300, 400)), w=180)
    pdf.output("texts/writer-0/scan.pdf")
    found = cli(*command, "--format", "json")
    assert found.err.count("only pictures") == 1
    name = (found.json[0] if isinstance(found.json, list) else found.json)["case"]
    assert cli("show", "case", name, "--report", "case.html").err.count("only pictures") == 1
    assert Path("case.html").read_text().count("only pictures on page 3") == 1


def test_a_scholar_gets_a_paragraph_a_citation_and_a_figure(cli, isolated):
    command = "attribute", CASE / "letter.txt", "--candidates", CASE / "others", "--format", "json"
    (data,) = cli(*command, "--examiner", "An examiner", "--plot", "ratios.svg").json
    assert all(each["author"] in Path("ratios.svg").read_text() for each in data["candidates"])
    Path("long.txt").write_text(" ".join(p.read_text() for p in (CASE / "known").iterdir()))
    assert (
        cli("attribute", "long.txt", *command[2:], "--rolling", "--plot", "along.svg").status == 0
    )
    assert "word 1<" in Path("along.svg").read_text()
    shown = cli("show", "case", data["case"], "--cite", "--plot", "ratios.png")
    assert Image.open(io.BytesIO(Path("ratios.png").read_bytes())).width > 1400
    method, citation = shown.out.strip().split("\n\n")
    assert "ridge regression" in method and "30 known texts" in method
    assert citation.startswith("whosehand") and data["versions"]["calibration"] in citation
    assert "examiner" not in citation
    assert cli(*command, "--plot", "ratios.jpg").status == 2


def test_a_page_gets_the_body_with_its_linked_parts(case):
    html, parts = body(case, address="?part={}")
    links = lxml.html.fromstring(html).xpath("//a")
    assert len(links) == len(parts) > 3
    named = {a.text_content(): parts[int(a.get("href")[6:])] for a in links}
    assert all(named[each.description] == each for each in case.explanations[0].habits)
    assert str(body(case).html) in whosehand.render(case)
