"""A finding says the same in the terminal, the report, the browser, JSON and CSV."""

import csv
import json
from dataclasses import replace
from math import log

import lxml.html
import pytest
from support import prose
from whosehand.casework.contest import ContestResult, Entrant, Round

import whosehand
from whosehand import Document, Evidence
from whosehand.casework.naming import attributed
from whosehand.corpus.forms import NOTHING
from whosehand.reports.case.summary import print_case
from whosehand.web import answers


@pytest.fixture(scope="module")
def case():
    known = [Document(prose(n, 0, 200), author=f"w{n}") for n in range(2)]
    with whosehand.open(":memory:") as workspace:
        return workspace.attribute(Document(prose(0, 1, 200)), known)


def with_ratios(case, ratios, closed=False, reasons=()):
    def evidence(name, ratio):
        verdict = "same" if ratio >= 1 else "different" if ratio <= -1 else "inconclusive"
        verdict = "inconclusive" if reasons else verdict
        return Evidence(name, 0.5, ratio, (ratio - 0.1, ratio + 0.1), verdict, reasons)

    named = {f"w{n}": ratio for n, ratio in enumerate(ratios)}
    only = Round(
        {name: Entrant(log(10) * ratio, None) for name, ratio in named.items()}, True, None
    )
    candidates = [evidence(*each) for each in named.items()]
    finding = replace(case.findings[0], candidates=candidates, closed=closed, warnings=())
    finding = attributed(finding, ContestResult(dict.fromkeys(named, NOTHING), {NOTHING: only}))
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
    pages = [lxml.html.fromstring(page) for page in (whosehand.render(case), browser.page)]
    assert {page.findtext(".//h1") for page in pages} == {said}
    for text in (printed("table"), *(page.text_content() for page in pages)):
        text = " ".join(text.split())
        assert said in text and why in text
        assert "too weak" not in text and "takes in both sides" not in text
    named = ["w0"] * (said == "The style points to w0")
    assert [data["best"]] == (named or [None])
    for table in (rows, browser.rows, list(case)):
        assert {row["conclusion"] for row in table} == {said}
    for table in (rows, browser.rows, list(case), data["candidates"]):
        assert [row["author"] for row in table if row["verdict"] == "same"] == named
        assert ("support" in table[0]["label"]) == ("reasons" not in options)
