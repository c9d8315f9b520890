"""The report as a browser sees it, and the tutorial as its reader types it."""

import re
import shutil
import subprocess
from pathlib import Path

import lxml.html
import pypdfium2
import pytest
from support import EXAMPLES, need

from whosehand.verifiers.registry import VERIFIERS

SCRIPT = "<script>document.title='owned'</script><img src=x onerror=alert(1)>"
CODES = "\x1b[31m[bold red]\u202e{{7*7}}"
VERIFY = "verify", "letter.txt", "known", "--reference", "others"


@pytest.fixture(autouse=True)
def example(isolated):
    shutil.copytree(EXAMPLES / "case", ".", dirs_exist_ok=True)


def chromium(page, *options):
    browser = shutil.which("chromium") or shutil.which("google-chrome")
    need(browser, "no Chromium is installed")
    quiet = "--no-sandbox", "--disable-background-networking", "--disable-component-update"
    command = [browser, "--headless", *quiet, "--user-data-dir=profile", *options]
    done = subprocess.run([*command, page.absolute().as_uri()], capture_output=True, timeout=90)
    assert done.returncode == 0, done.stderr
    return done.stdout.decode()


def test_the_report_opens_with_the_answer_and_prints(cli):
    report = Path("case.html")
    report.write_text("an older report")
    report.chmod(0o644)
    assert cli(*VERIFY, "--rolling", "--report", report).status == 0
    assert report.stat().st_mode & 0o777 == 0o600
    chromium(report, "--print-to-pdf=case.pdf", "--no-pdf-header-footer")
    pages = [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument("case.pdf")]
    assert "The style points to the same author" in pages[0]
    assert "It is not the probability" in " ".join(pages[0].split())
    parts = "Where the case falls", "Along the text", "errs", "each view", "share", "differ"
    assert re.search(".*".join([*parts, "opinions", "Caveats", "SHA-256"]), "".join(pages), re.S)
    page = lxml.html.parse(report)
    assert {row[0].text for row in page.xpath("//section[contains(h2, 'opinions')]//table/tr")} == {
        *VERIFIERS
    }
    assert ";" in page.xpath("//blockquote/mark[@class='for']/text()")
    assert not page.xpath("//script | //*[@src or @href]")
    assert not re.search(r"url\(|@import|https?:", report.read_text())


def test_markup_and_codes_in_texts_and_names_stay_text(cli):
    name = f"=1+1{SCRIPT.replace('/', '')}{CODES}"
    Path(f"{name}.txt").write_text(f"{Path('letter.txt').read_text()} {SCRIPT} {CODES}")
    Path("known").rename(f"others/{name}")
    attribute = "attribute", f"{name}.txt", "--candidates", "others"
    outcome = cli(*attribute, "--report", "case.html")
    assert "[bold red]" in outcome.out
    assert not re.search("[\x1b\u202e]", outcome.out + outcome.err + Path("case.html").read_text())
    assert ",=1+1" not in cli(*attribute, "--format", "csv").out
    page = lxml.html.fromstring(chromium(Path("case.html"), "--dump-dom"))
    assert page.findtext(".//title").startswith("Authorship report")
    assert not page.xpath("//script | //img")
    assert "<script>document.title" in page.find(".//blockquote").text_content()
    assert "<img src=x" in page.find(".//h1").text_content()


@pytest.mark.parametrize("reference", [[], ["--reference", "others/writer-01"]])
def test_a_case_without_a_ratio_has_a_report_that_says_why(cli, reference):
    assert cli(*VERIFY[:3], *reference, "--report", "case.html").status == 0
    answer = lxml.html.parse("case.html").xpath("//section")[0].text_content()
    assert "inconclusive" in answer
    assert "Bring, with --reference" in answer


def test_the_report_never_replaces_a_document_of_the_case(cli):
    Path("letter.html").write_text(before := f"<p>{Path('letter.txt').read_text()}</p>")
    assert cli("verify", "letter.html", "known", "--report", "letter.html").status == 1
    assert Path("letter.html").read_text() == before
