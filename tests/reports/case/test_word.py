"""The report as a Word file. The Arabic here is model-written."""

import io
import re
import shutil
import zipfile
from dataclasses import replace
from math import log10
from pathlib import Path

import docx
import lxml.html
import pytest
from docx.oxml.ns import qn
from support import EXAMPLES, prose

import whosehand
from whosehand import Document, Heading, Statement

CASE = EXAMPLES / "case"
HOSTILE = "</w:t><w:fldSimple w:instr='DDE x'/>&amp;\x01\x1b\u202e\ufffe{{7*7}}"
SHOWN = r"</w:t><w:fldSimple w:instr='DDE x'/>&amp;\x01\x1b\u202e\ufffe{{7*7}}"
ARABIC = "وصلت الرسالة صباح الأحد، ولم يكن عليها اسم ولا عنوان."
KINDS = "verify", "attribute", "screen", "link"


@pytest.fixture(scope="module")
def cases():
    def texts(seeds, name="w{}".format, authors=range(10)):
        return [Document(prose(n, seed, 400), author=name(n)) for n in authors for seed in seeds]

    known, letter = texts(range(3)), CASE / "letter.txt"
    new = [*texts([3], authors=range(1, 10)), Document(prose(77, 0, 400), author="w0")]
    twins = texts(range(4, 7), "twin{}".format, range(2))
    with whosehand.open(":memory:") as study:
        return {
            "verify": study.verify(letter, CASE / "known", reference=CASE / "others", explain=True),
            "attribute": study.attribute(Document(prose(0, 9, 400)), known, explain=True),
            "screen": study.screen(new, known, explain=True),
            "link": study.link([*known, *twins], explain=True),
        }


def opened(case):
    return docx.Document(io.BytesIO(whosehand.render_word(case)))


def words(document):
    return "".join(each.text or "" for each in document.element.body.iter(qn("w:t")))


def tables(document, *heading):
    """The rows under each such heading, without those that span the table."""
    found = [[[c.text for c in row.cells] for row in table.rows] for table in document.tables]
    own = (rows[1:] for rows in found if tuple(rows[0][: len(heading)]) == heading)
    return [[row for row in rows if len(set(row)) > 1] for rows in own]


def is_ratio(said, log10_lr):
    figure = log10(float(re.search(r"([\d,.]+) to 1", said)[1].replace(",", "")))
    return abs((-figure if "against" in said else figure) - log10_lr) < 0.045


def number(cell):
    return float(cell.replace(",", "").rstrip("%"))


@pytest.mark.parametrize("kind", ["verify", "attribute"])
def test_the_error_rates_are_the_jsons_and_the_cases_own_come_first(cases, kind):
    data, document = cases[kind].as_json(), opened(cases[kind])
    data = data[0] if kind == "attribute" else data
    own, shipped = tables(document, "When the text was really by")
    for rows, errors in ((own, data["own_errors"]), (shipped, data["validation"]["errors"])):
        tallies = [errors[key] for key in ("strangers", "near_strangers", "same_author")]
        for row, tally in zip(rows, (each for each in tallies if each["trials"]), strict=True):
            assert list(map(number, row[1:4])) == [tally[k] for k in ("trials", "authors", "wrong")]
            assert 0 <= number(row[4]) / 100 - tally["at_most"] < 0.01
    trials = data["own_trials"]
    assert number(own[0][3]) == sum(ratio >= 1 for ratio in trials["different"])
    assert number(own[1][3]) == sum(ratio <= -1 for ratio in trials["same"])
    said = words(document)
    assert f"this case's own {trials['writers']} writers" in said
    assert all(corpus in said for corpus in data["validation"]["corpora"])
    assert data["versions"]["calibration"] in said


def test_the_ratio_and_its_interval_are_the_jsons(cases):
    data, said = cases["verify"].as_json(), words(opened(cases["verify"]))
    assert is_ratio(re.search(r"likelihood ratio is (.*?), which", said)[1], data["log10_lr"])
    ends = re.search(r"have been between (.*?) and (.*?) \(a 90%", said).groups()
    assert all(map(is_ratio, ends, data["interval"]))


def test_the_candidates_figures_are_the_jsons(cases):
    (data,) = cases["attribute"].as_json()
    rows = tables(opened(cases["attribute"]), "Candidate")[-1]
    for (name, behind, outsider, _), each in zip(rows, data["candidates"], strict=True):
        assert name == each["author"] and is_ratio(outsider, each["log10_lr"])
        assert is_ratio(behind, -each["log10_lr_behind"]) if behind else name == rows[0][0]


def test_a_screens_figures_are_the_jsons(cases):
    (rows,) = tables(opened(cases["screen"]), "Author", "Text")
    for row, each in zip(rows, cases["screen"].as_json(), strict=True):
        assert [row[0], *map(number, row[2:4])] == [
            each[key] for key in ("author", "words", "known_words")
        ]
        assert is_ratio(row[4], each["log10_lr"]) and bool(row[5]) == each["flagged"]


def test_the_links_figures_are_the_jsons(cases):
    (rows,) = tables(opened(cases["link"]), "First", "Second")
    assert len(rows) >= 10
    for row, each in zip(rows, cases["link"].as_json(), strict=False):
        assert row[:2] == [each["first"], each["second"]] and bool(row[4]) == each["linked"]
        assert is_ratio(row[2], each["log10_lr"])
        assert abs(number(row[3].split()[-1]) / 100 - each["probability"]) <= 0.01


@pytest.mark.parametrize("kind", KINDS)
def test_it_says_all_that_the_printed_page_says_under_real_headings(cases, kind):
    document = opened(cases[kind])
    page = lxml.html.fromstring(whosehand.render(cases[kind])).find(".//main")
    assert len(document.inline_shapes) == len(page.xpath(".//svg[@role='img']"))
    for unprinted in page.xpath(".//svg | .//details[not(@open)]/*[not(self::summary)]"):
        unprinted.drop_tree()
    styled = [(p.style.name, p.text) for p in document.paragraphs]
    assert [each for each in styled if each[0].startswith("Heading")] == [
        (f"Heading {each.tag[1]}", each.text_content())
        for each in page.xpath(".//h1 | .//h2 | .//h3")
    ]
    added = r"Figure \d+\. |\(Only the HTML report shows this in full\.\)|█|\s"
    assert re.sub(added, "", words(document)) == re.sub(r"\s", "", page.text_content())


def test_users_text_stays_text():
    statement = Statement(case_reference=HOSTILE, instructions=HOSTILE, declaration=HOSTILE)
    known = [Document(prose(n, 0, 200), author=f"{HOSTILE}{n}") for n in range(2)]
    asked = Document(f"{prose(0, 1, 200)} {HOSTILE}", f"{HOSTILE}.txt")
    with whosehand.open(":memory:") as study:
        case = study.attribute(asked, known, explain=True)
    document = opened(replace(case, heading=Heading(HOSTILE, HOSTILE, statement)))
    assert words(document).count(SHOWN) > 8 and document.core_properties.title == SHOWN
    fields = {each.get(qn("w:instr")) for each in document.element.iter(qn("w:fldSimple"))}
    assert fields <= {r"SEQ Figure \* ARABIC"}
    assert not any(link.is_external for link in document.part.rels.values())


def test_arabic_runs_from_the_right_and_our_own_sentences_do_not(cases):
    heading = Heading(None, "سلمى", Statement(instructions=ARABIC))
    paragraphs = opened(replace(cases["verify"], heading=heading)).paragraphs
    (theirs,), (ours,) = ([p for p in paragraphs if part in p.text] for part in (ARABIC, "سلمى"))
    assert theirs._p.xpath("w:pPr/w:bidi") and all(run.font.rtl for run in theirs.runs)
    assert not ours._p.xpath("w:pPr/w:bidi")
    assert "".join(run.text for run in ours.runs if run.font.rtl).strip("\u200f") == "سلمى"


def test_it_replaces_its_own_file_but_never_an_examiners_edits(cli, isolated):
    shutil.copytree(CASE / "known", "known")
    command = "verify", CASE / "letter.txt", "known", "--format", "json"
    found = cli(*command, "--report", "known/case.docx").json
    assert Path("known/case.docx").stat().st_mode & 0o777 == 0o600
    # It lies among the known texts, and is not read as one.
    assert cli(*command, "--report", "known/case.docx").json["read"] == found["read"]
    for again in (("show", "case"), ("replay",)):
        assert cli(*again, found["case"], "--report", "again.docx").status == 0
    edited = docx.Document("again.docx")
    edited.add_paragraph("My own opinion.")
    edited.save("again.docx")
    refused = cli(*command, "--report", "again.docx")
    assert refused.status == 2 and "edited since" in " ".join(refused.err.split())
    assert docx.Document("again.docx").paragraphs[-1].text == "My own opinion."


def test_a_zip_that_begins_with_a_report_is_still_read(cases, isolated):
    with zipfile.ZipFile("texts.zip", "w") as archive:
        archive.writestr("case.docx", whosehand.render_word(cases["link"]))
        archive.writestr("letter.txt", prose(0, 0, 50))
    with whosehand.open(":memory:") as study:
        assert len(study.verify(CASE / "letter.txt", "texts.zip").exhibits) == 2


@pytest.mark.parametrize("kind", KINDS)
def test_matching_passages_stand_side_by_side_in_both_forms(kind):
    text = (CASE / "letter.txt").read_text()
    reworded = " ".join("indeed" if at % 5 == 4 else w for at, w in enumerate(text.split()))
    known = [Document(prose(n, 0, 300), f"{n}.txt", author=f"w{n}") for n in range(3)]
    known.append(Document(text, "source.txt", author="w0"))
    asked = Document(reworded, "reworded.txt", author="w1")
    with whosehand.open(":memory:") as study:
        case = {
            "verify": lambda: study.verify(asked, known[-1]),
            "attribute": lambda: study.attribute(replace(asked, author=None), known),
            "screen": lambda: study.screen(asked, known),
            "link": lambda: study.link([asked, *known]),
        }[kind]()
    (parallel,) = case.findings[0].parallels if case.findings else case.outcome.parallels
    labels = [case.labels[place] for place in parallel.exhibits]
    (rows,) = tables(opened(case), *labels)
    (shown,) = lxml.html.fromstring(whosehand.render(case)).find_class("parallels")
    assert rows == [[cell.text_content() for cell in row] for row in shown.xpath(".//table/tr")]
    assert rows and rows == list(map(list, parallel.passages))
    assert f"{parallel.share:.0%} of {labels[0]}" in shown.text_content()
    marked = " ".join(shown.xpath(".//td//mark/text()"))
    assert len(marked) > 100 and "indeed" not in marked
