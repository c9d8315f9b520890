"""A finding says the same in the terminal, the report, the browser, JSON and CSV."""

import csv
import json
from dataclasses import replace

import lxml.html
import pytest
from support import prose

import whosehand
from whosehand import Document, Evidence
from whosehand.casework.naming import Order, named
from whosehand.reports.case.page import body
from whosehand.reports.case.summary import print_case
from whosehand.web import answers


@pytest.fixture(scope="module")
def case():
    known = [Document(prose(n, 0, 200), author=f"w{n}") for n in range(2)]
    with whosehand.open(":memory:") as workspace:
        return workspace.attribute(Document(prose(0, 1, 200)), known)


def with_ratios(case, ratios, closed=False, reasons=(), tested=False):
    def evidence(name, ratio):
        verdict = "same" if ratio >= 1 else "different" if ratio <= -1 else "inconclusive"
        verdict = "inconclusive" if reasons else verdict
        return Evidence(name, 0.5, ratio, (ratio - 0.1, ratio + 0.1), verdict, reasons)

    behind = {f"w{n}": ratios[0] - ratio for n, ratio in enumerate(ratios)}
    candidates = [evidence(*each) for each in zip(behind, ratios, strict=True)]
    facts = {"closed": closed, "crowd": None, "is_tested": tested, "is_mixed": False}
    naming = named("Q", candidates, Order(behind, None), **facts)
    finding = replace(
        case.findings[0],
        best=None if naming.obstacle else "w0",
        candidates=naming.candidates,
        closed=closed,
        warnings=(),
        log10_lr_over_next=behind["w1"],
        obstacle=naming.obstacle,
        log10_lr_needed=naming.needed or None,
    )
    return replace(case, outcome=replace(case.outcome, findings=[finding]))


@pytest.mark.parametrize(
    ("ratios", "options", "conclusion", "why"),
    [
        ([2.15, -1], {}, "The style points to w0", "140 to 1"),
        ([3, 1.2], {}, "The style points to w0", "but not named"),
        ([2.15, *[-2] * 39], {}, "one may fit this well by chance", "a name needs 200 to 1"),
        ([2.15, 2], {}, "not far enough ahead", "10 to 1 against all the other candidates"),
        ([2.15, 2], {"closed": True}, "not far enough ahead", "Among the candidates"),
        ([0.7, -2], {}, "an outsider is not ruled out", "weak support"),
        ([0.7, -2], {"closed": True}, "the lead could not be tested", "Among the candidates"),
        ([0.7, -2], {"closed": True, "tested": True}, "points to w0", "not rule out an outsider"),
        ([0.5, -0.5], {"reasons": ["Unlike."]}, "these texts allow no verdict", "not to be relied"),
        ([-1.5, -2], {}, "points to none of the candidates", "evidence against"),
    ],
)
def test_one_finding_has_one_voice(case, capsys, ratios, options, conclusion, why):
    case = with_ratios(case, ratios, **options)

    def printed(format):
        print_case(case, format)
        return capsys.readouterr().out

    (data,), rows = json.loads(printed("json")), [*csv.DictReader(printed("csv").splitlines())]
    said = data["conclusion"]
    assert conclusion in said
    browser = answers.case(case)
    shown, _ = body(browser.case, address="?part={}")
    pages = [lxml.html.fromstring(page) for page in (whosehand.render(case), shown)]
    assert {page.findtext(".//h1") for page in pages} == {said}
    for text in (printed("table"), *(page.text_content() for page in pages)):
        text = " ".join(text.split())
        assert said in text and why in text
        assert "too weak" not in text and "takes in both sides" not in text
    chosen = ["w0"] * said.endswith("points to w0")
    assert [data["best"]] == (chosen or [None])
    for table in (rows, browser.rows, list(case)):
        assert {row["conclusion"] for row in table} == {said}
    supported = chosen * (ratios[0] >= 1)
    for table in (rows, browser.rows, list(case), data["candidates"]):
        assert [row["author"] for row in table if row["verdict"] == "same"] == supported
        assert ("support" in table[0]["label"]) == ("reasons" not in options)


def test_a_closed_case_does_not_doubt_a_name_that_stands_without_the_assumption(case):
    page = whosehand.render(with_ratios(case, [2.15, -1], closed=True, tested=True))
    assert "points to w0" in page and "not rule out an outsider" not in page
