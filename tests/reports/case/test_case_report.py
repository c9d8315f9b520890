"""The report as a browser, a printer and opposing counsel see it."""

import json
import re
import shutil
import subprocess
from dataclasses import replace
from hashlib import sha256
from math import log10
from pathlib import Path

import lxml.html
import pypdfium2
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import EXAMPLES, need, prose, write_texts

import whosehand
from whosehand.reports.case import charts
from whosehand.reports.case.figures import at_most, odds, times
from whosehand.reports.case.page import render
from whosehand.reports.case.summary import print_case

SCRIPT = "<script>document.title='owned'</script><img src=x onerror=alert(1)>"
CODES = "\x1b[31m[bold red]\u202e{{7*7}}"
ALONE = "verify", "letter.txt", "known"
VERIFY = *ALONE, "--reference", "others"
ATTRIBUTE = "attribute", "letter.txt", "--candidates", "others"
NUMBER = r"(?<![\w.-])\d+(?:,\d{3})*(?:\.\d+)?%?"


@pytest.fixture(autouse=True)
def example(isolated):
    shutil.copytree(EXAMPLES / "case", ".", dirs_exist_ok=True)


@pytest.fixture(scope="module")
def case():
    folder = EXAMPLES / "case"
    with whosehand.open(":memory:") as workspace:
        return workspace.verify(
            folder / "letter.txt", folder / "known", reference=folder / "others"
        )


def chromium(page, *options):
    browser = shutil.which("chromium") or shutil.which("google-chrome")
    need(browser, "no Chromium is installed")
    quiet = "--no-sandbox", "--disable-background-networking", "--disable-component-update"
    command = [browser, "--headless", *quiet, "--user-data-dir=profile", *options]
    done = subprocess.run([*command, page.absolute().as_uri()], capture_output=True, timeout=90)
    assert done.returncode == 0, done.stderr
    return done.stdout.decode()


def said(element):
    return " ".join(" ".join(element.itertext()).split())


def report(cli, *command):
    """The command's JSON, and its page."""
    outcome = cli(*command, "--report", "case.html", "--format", "json")
    assert outcome.status == 0, outcome.err
    return outcome.json, lxml.html.parse("case.html").getroot()


def both(case, capsys, **changes):
    """What the page and the terminal say of the case, with other evidence."""
    finding = replace(case.findings[0], candidates=[replace(case.evidence, **changes)])
    case = replace(case, outcome=replace(case.outcome, findings=[finding]))
    print_case(case, "table")
    page = lxml.html.fromstring(render(case))
    return said(page.find(".//article")), " ".join(capsys.readouterr().out.split())


def values(data):
    if isinstance(data, dict | list):
        for each in data.values() if isinstance(data, dict) else data:
            yield from values(each)
    elif isinstance(data, str):
        yield from (float(each.strip("%").replace(",", "")) for each in re.findall(NUMBER, data))
    elif data is not None:
        yield data


def agrees(figure, log10_ratio):
    return abs(log10(float(figure.replace(",", ""))) - abs(log10_ratio)) < 0.045


@pytest.mark.parametrize(
    "command",
    [VERIFY, ALONE, (*ALONE, "--background", "none"), ATTRIBUTE, (*ATTRIBUTE, "--closed")],
)
def test_every_figure_on_the_page_is_in_the_json(cli, command):
    data, page = report(cli, *command)
    data = data[0] if isinstance(data, list) else data
    candidates = data.get("candidates", [data])
    ratios = [each.get(key) for each in candidates for key in ("log10_lr", "log10_lr_behind")]
    ratios += [*(candidates[0]["interval"] or ()), (data.get("rank_validation") or {}).get("bound")]
    ratios = [each for each in ratios if each is not None]
    exhibits = cli("show", "case", data["case"], "--exhibits", "--format", "json").json
    known = {*values(data), *(len(role["authors"]) for role in data["read"])}
    known |= {
        sum(e["words"] for e in exhibits if e["author"] == each["author"]) for each in exhibits
    }
    for errors in filter(None, [(data["validation"] or {}).get("errors"), data["own_errors"]]):
        known.add(
            errors["same_author"]["trials"] - errors["same_author"]["wrong"] - errors["found"]
        )

    # Habits are counted afresh in their own test. The rest here is the same in every report.
    article = page.find(".//article")
    for fixed in (e for name in ("habits", "likeness", "tick") for e in article.find_class(name)):
        fixed.drop_tree()
    text = re.sub(
        r"90% interval|in 1 to 1|95% confidence|needs 10 to 1|has [01]\b|1,000 words|18th",
        "",
        said(article),
    )
    as_ratio = rf"({NUMBER}) (?:to 1\b|times)"
    for figure in re.findall(as_ratio, text):
        assert any(agrees(figure, ratio) for ratio in ratios), figure
    figures = re.findall(NUMBER, re.sub(as_ratio, "", text))
    assert len(figures) > 8
    for figure in figures:
        value = float(figure.rstrip("%").replace(",", ""))
        scale, slack = (100, 1) if "%" in figure else (1, 0.0051)
        assert any(abs(value - scale * each) <= slack for each in known), figure


@pytest.mark.parametrize("command", [VERIFY, ALONE])
def test_each_figure_stands_in_its_own_place(cli, command):
    data, page = report(cli, *command)
    (figure,) = re.findall(rf"ratio is (?:at least )?({NUMBER}) to 1", said(page))
    assert agrees(figure, data["log10_lr"])
    terminal = " ".join(cli(*command).out.split())
    assert f"{figure} to 1" in terminal
    assert "log10" not in terminal
    errors = data["validation"]["errors"]
    rows = page.xpath("//section[@class='errors']/table/tr")
    for row, kind in zip(rows, ("strangers", "near_strangers", "same_author"), strict=True):
        *counts, bound = (cell.text.replace(",", "") for cell in row[1:])
        assert list(map(int, counts)) == [
            errors[kind][key] for key in ("trials", "authors", "wrong")
        ]
        assert 0 <= float(bound.rstrip("%")) / 100 - errors[kind]["at_most"] < 0.01
        assert f"in {errors[kind]['wrong']:,} of {errors[kind]['trials']:,} trials" in terminal
    assert data["versions"]["background"] in said(page)
    assert "The error rates are from trials in English" in said(page)
    assert "on the same subject" in said(page.find(".//ol"))


def test_an_attribution_shows_every_candidate_with_their_own_ratios(cli):
    (data,), page = report(cli, *ATTRIBUTE)
    rows = page.xpath("(//table[@class='candidates'])[last()]/tbody/tr[1]")
    for at, (row, each) in enumerate(zip(rows, data["candidates"], strict=True)):
        name, behind, at_large, _ = map(said, row)
        assert name == each["author"]
        assert agrees(re.findall(NUMBER, at_large)[0], each["log10_lr"])
        assert ("against" in at_large) == (each["log10_lr"] < -0.022)
        assert not at or agrees(re.findall(NUMBER, behind)[0], each["log10_lr_behind"])
    assert said(page.find(".//article")).count("Differs in") > 3


def test_segments_come_before_the_text_as_a_whole(cli):
    write_texts(Path("few"), range(4), each=3, words=400)
    Path("mixed.txt").write_text(" ".join(prose(author, "asked", 900) for author in range(2)))
    (data,), page = report(cli, "attribute", "mixed.txt", "--candidates", "few", "--rolling")
    assert page.findtext(".//h2") == "Along the text"
    rows = [[said(cell) for cell in row[:2]] for row in page.xpath("//table[@class='segments']/tr")]
    segments = data["rolling"]["segments"]
    assert len(segments) > 1
    assert rows == [[f"{s['start'] + 1:,} to {s['stop']:,}", s["nearest"]] for s in segments]


def test_a_bound_is_at_least_and_has_no_interval_that_collapses(case, capsys):
    for text in both(case, capsys, log10_lr=1.69, interval=(1.69, 1.69), bounded=True):
        assert "at least 49 to 1" in text
        assert "at least 49 times" in text
        assert "interval" not in text


def test_a_different_verdict_cannot_rule_out_disguise(case, capsys):
    for text in both(case, capsys, log10_lr=-1.3, interval=(-1.5, -1.1), verdict="different"):
        assert "20 to 1 against" in text
        assert "cannot rule out disguise" in text


def test_no_error_rates_are_given_for_a_case_that_they_do_not_fit(case, capsys):
    for text in both(case, capsys, log10_lr=0.5, verdict="inconclusive", reasons=["Unlike."]):
        assert "no weight should be put on it" in text
        assert "%" not in text


def test_without_a_ratio_the_texts_are_described(cli):
    for folder, name in (("asked", "letter.txt"), ("held", "known/train.txt")):
        row = {"text": Path(name).read_text(), "language": "la"}
        Path(f"{folder}.jsonl").write_text(json.dumps(row))
    data, page = report(cli, *(latin := ("verify", "asked.jsonl", "held.jsonl")))
    assert "Bring a reference" in said(page.find(".//section"))
    rows = [[said(cell) for cell in row] for row in page.xpath("//table/tr")]
    terminal = " ".join(cli(*latin).out.split())
    assert len(data["description"]) > 5
    for trait in data["description"]:
        assert list(map(str, trait.values())) in rows
        assert " ".join(map(str, trait.values())) in terminal


def test_a_missing_reference_author_is_accounted_for(cli):
    Path("others/twin").mkdir()
    shutil.copy("known/garden.txt", "others/twin")
    _, page = report(cli, *VERIFY)
    assert "Nothing was used of twin" in said(page.find(".//section[@class='material']"))


def test_a_heading_changes_no_result_and_is_kept(cli):
    plain, _ = report(cli, *ALONE)
    headed, page = report(cli, *ALONE, "--title", "The letter", "--examiner", "An examiner")
    assert headed | {"case": plain["case"]} == plain
    assert "The letter Examiner: An examiner" in said(page.find(".//header"))
    assert cli("show", "case", headed["case"]).out.startswith("The letter\nExaminer: An examiner")
    assert "at most 200 characters" in cli(*ALONE, "--title", "x" * 201).err


def test_a_report_needs_no_explanation(case):
    whosehand.write_report(case, "case.html")
    assert "shows no habits" in said(lxml.html.parse("case.html").getroot())


def test_the_hashes_can_be_checked_and_a_reference_takes_a_row_an_author(cli):
    _, page = report(cli, *VERIFY)
    exhibits = page.xpath("//table[not(@class='files')]//tr[td/@class='hash']")
    rows = {said(row[0]): said(row[3]).split()[0] for row in exhibits}
    assert len(rows) == 1 + 3 + 10
    assert rows["Q1"] == sha256(Path("letter.txt").read_bytes()).hexdigest()
    files = (sha256(each.read_bytes()).hexdigest() for each in Path("others/writer-01").iterdir())
    assert rows["R1 to R3"] == sha256("".join(f"{h}\n" for h in sorted(files)).encode()).hexdigest()
    listed = {said(row[0]): said(row[2]) for row in page.xpath("//table[@class='files']/tr")}
    assert listed == {str(p): sha256(p.read_bytes()).hexdigest() for p in Path().rglob("*.txt")}


def test_the_tippett_plot_gives_the_error_rates_of_the_table(cli):
    data, page = report(cli, *VERIFY)
    curves = page.xpath("//section[contains(@class, 'tippett')]//polyline/@points")
    curves = [each for each in curves if each.count(",") > 100]
    same, strangers = (dict(p.split(",") for p in curve.split()) for curve in curves)
    errors, at_ten = data["validation"]["errors"], str(charts.RATIOS(1))
    found = errors["found"] / errors["same_author"]["trials"]
    wrong = errors["strangers"]["wrong"] / errors["strangers"]["trials"]
    assert float(same[at_ten]) == pytest.approx(charts.SHARES(found), abs=0.2)
    assert float(strangers[at_ten]) == pytest.approx(charts.SHARES(wrong), abs=0.2)


@pytest.mark.parametrize("command", [VERIFY, ATTRIBUTE])
def test_the_finding_opens_with_the_answer_and_prints_on_four_pages(cli, command):
    _, page = report(cli, *command, "--rolling", "--title", "The letter")
    assert Path("case.html").stat().st_mode & 0o777 == 0o600
    assert not page.xpath("//script | //*[@src or @href]")
    assert not re.search(r"url\(|@import|https?:", Path("case.html").read_text())
    chromium(Path("case.html"), "--print-to-pdf=case.pdf", "--no-pdf-header-footer")
    pages = [each.get_textpage().get_text_range() for each in pypdfium2.PdfDocument("case.pdf")]
    assert page.findtext(".//h1") in " ".join(pages[0].split())
    appendix = next(at for at, text in enumerate(pages) if "Appendix: the record" in text)
    assert appendix <= 4
    assert all(part in "".join(pages[appendix:]) for part in ("Tippett", "concordance"))
    assert not re.search("[0-9a-f]{32}", "".join(pages[:appendix]))


def test_markup_and_codes_in_texts_and_names_stay_text(cli):
    name = f"=1+1{SCRIPT.replace('/', '')}{CODES}"
    Path(f"{name}.txt").write_text(f"{Path('letter.txt').read_text()} {SCRIPT} {CODES}")
    Path("known").rename(f"others/{name}")
    attribute = "attribute", f"{name}.txt", "--candidates", "others"
    outcome = cli(
        *attribute, "--report", "case.html", "--title", f"</title>{name}", "--examiner", name
    )
    assert "[bold red]" in outcome.out
    assert not re.search("[\x1b\u202e]", outcome.out + outcome.err + Path("case.html").read_text())
    assert ",=1+1" not in cli(*attribute, "--format", "csv").out
    page = lxml.html.fromstring(chromium(Path("case.html"), "--dump-dom"))
    assert page.findtext(".//title").startswith("Authorship report")
    assert not page.xpath("//script | //img")
    assert "<script>document.title" in page.find(".//blockquote").text_content()
    assert "<img src=x" in page.find(".//h1").text_content()


def test_the_report_never_replaces_a_document_of_the_case(cli):
    Path("letter.html").write_text(before := f"<p>{Path('letter.txt').read_text()}</p>")
    assert cli("verify", "letter.html", "known", "--report", "letter.html").status == 2
    assert Path("letter.html").read_text() == before


@given(st.floats(-6, 6))
def test_a_ratio_is_never_rounded_up_to_a_stronger_word(log10_ratio):
    figure = times(log10_ratio)
    assert agrees(figure, log10_ratio)
    shown = log10(float(figure.replace(",", "")))
    assert all(shown < step for step in (0.3, 1, 2, 3) if abs(log10_ratio) < step)


def test_figures_as_they_are_said():
    assert [odds(each) for each in (1.591, 0.999, 0.001, -3.1)] == [
        "39 to 1",
        "9.9 to 1",
        "1 to 1",
        "1,300 to 1 against",
    ]
    assert [at_most(each) for each in (0.0121, 0.003, 0.211)] == ["1.3%", "0.3%", "22%"]
