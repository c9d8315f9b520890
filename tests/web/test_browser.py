"""The pages in Chromium, served by the installed wheel with the network off."""

import csv
import io
import json
import re
import shutil
from pathlib import Path

import lxml.html
import pytest
from browsing import bring, check_layout, download, follow, press
from playwright.sync_api import expect
from served import Served
from support import EXAMPLES

MARKUP = "<img src=x onerror=alert(1)><b id=bad>\"'&amp;"


@pytest.fixture(scope="module")
def server(installed, tmp_path_factory):
    python, _, environment = installed
    command = [python.with_name("whosehand")]
    with Served(tmp_path_factory.mktemp("wheel"), command=command, environment=environment) as one:
        yield one


def a_class():
    """Four students, of whom the first hands in somebody else's letter."""
    for number in "1234":
        folder = shutil.copytree(f"others/writer-0{number}", f"earlier/student-{number}")
        Path(f"handed-in/student-{number}").mkdir(parents=True)
        max(Path(folder).iterdir()).rename(f"handed-in/student-{number}/essay.txt")
    shutil.copy("letter.txt", "handed-in/student-1/essay.txt")


@pytest.mark.parametrize(
    ("question", "texts", "command"),
    [
        ("Did this", "questioned=letter.txt known=known", "verify letter.txt known"),
        (
            "Which of these",
            "questioned=letter.txt candidates=earlier",
            "attribute letter.txt --candidates earlier",
        ),
        ("Does each", "texts=handed-in known=earlier", "screen handed-in --known earlier"),
        ("Which accounts", "texts=earlier", "link earlier"),
        ("What does", "texts=earlier", "explore earlier"),
    ],
    ids=["verify", "attribute", "screen", "link", "explore"],
)
def test_a_question_from_upload_to_download_equals_the_command_line(
    page, cli, question, texts, command
):
    a_class()
    press(page, f"Bring texts: {question}")
    for each in texts.split():
        bring(page, *each.split("="))
    page.locator(".options .primary").click()
    headline = page.locator(".report h1").first.inner_text()
    check_layout(page)
    assert json.loads(download(page, "JSON")) == cli(*command.split(), "--format", "json").json
    assert download(page, "CSV") == cli(*command.split(), "--format", "csv").out
    report = lxml.html.fromstring(download(page, "Report"))
    assert report.find(".//h1").text_content() == headline
    assert not report.xpath("//script | //*[starts-with(@href, '?')]")


def test_a_run_from_ingest_to_its_table_equals_the_command_line(page, cli):
    archive = shutil.make_archive("pan", "zip", EXAMPLES / "pan")
    cli("ingest", "pan", archive, "--name", "letters")
    follow(page, "Library")
    press(page, "Store a PAN corpus")
    bring(page, "source", archive)
    page.get_by_label("Name").fill("letters")
    press(page, "Store the corpus")
    for rounds in ("1", "5"):
        press(page, "Run a verifier")
        page.locator("[name=method][value=gi]").check()
        page.get_by_label("rounds").fill(rounds)
        page.get_by_label("Name of the run").fill(f"gi {rounds}")
        check_layout(page)
        page.get_by_role("button", name="Run", exact=True).click()
        expect(page.locator("h1")).to_have_text(f"How gi {rounds} did")
        cli(
            "run",
            "letters",
            "--method",
            "gi",
            "--set",
            f"rounds={rounds}",
            "--name",
            f"gi {rounds}",
        )
        follow(page, "Library")
    for box in page.locator("[name=runs]").all():
        box.check()
    check_layout(page)
    press(page, "Measure and compare")
    expect(page.locator("h3")).to_have_text("AUC of gi 5 minus gi 1")
    expected = cli("evaluate", "gi 5", "gi 1", "--format", "json").json
    assert json.loads(download(page, "JSON")) == expected
    assert expected[0]["brier"] != expected[-1]["brier"]
    rows = page.locator("table").first.locator("tbody tr").all_inner_texts()
    for shown, row in zip(rows, expected, strict=True):
        assert shown.startswith(row["run"]) and f"{row['brier']:.3f}" in shown
    assert page.locator(".plot").evaluate_all("all => all.map(e => e.naturalWidth > 0)") == [1] * 3
    check_layout(page)


def test_what_was_read_is_shown_and_corrected_and_markup_stays_text(page, cli):
    def only_text():
        assert MARKUP in page.locator("main").inner_text()
        assert not page.locator("main img, #bad").count()
        check_layout(page)

    with Path("posts.csv").open("w", newline="") as file:
        own = [(MARKUP, path.read_text()) for path in sorted(Path("known").iterdir())]
        other = "bo", Path("others/writer-01/boiler.txt").read_text()
        csv.writer(file).writerows([("user", "body"), *own, other])
    Path("scan.pdf").write_text("%PDF-1.4 and no more")
    quoted = f"\n\n> Shall we meet on Thursday?\n> {MARKUP}\n"
    Path(f"{MARKUP}.txt").write_text(f"{Path('letter.txt').read_text()} {MARKUP}{quoted}")

    for _ in range(5):  # past the link that skips, the name and the two pages
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    page.locator("#questioned .drop").evaluate(
        """(zone, [name, text]) => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([text], name));
            zone.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
        }""",
        [f"{MARKUP}.txt", Path(f"{MARKUP}.txt").read_text()],
    )
    bring(page, "known", "posts.csv", "scan.pdf")
    expect(page.locator("#known .bad")).to_contain_text(["Pick its column", "scan.pdf is damaged"])
    page.get_by_label("Column of texts").select_option("body")
    page.get_by_label("Column of authors").select_option("user")
    page.get_by_label("Title").fill(MARKUP)
    page.locator("#known").get_by_role("checkbox", name="onerror").check()
    press(page, "Weigh the texts")
    expect(page.locator("div.fault")).to_contain_text("scan.pdf is damaged")
    expect(page.locator("#known :checked[type=checkbox]")).to_have_count(1)
    expect(page.get_by_label("Title")).to_have_value(MARKUP)
    only_text()
    press(page, "Remove: scan.pdf")
    expect(page.locator("#known .bad")).to_have_count(0)

    page.locator("#reference").get_by_role("button", name="Paste a text").click()
    page.keyboard.insert_text("كان الجو جميلا في ذلك الصباح، فخرجنا إلى السوق واشترينا بعض الخبز.")
    page.locator("#reference").get_by_role("button", name="Add this text").click()
    page.get_by_label("Writer of Pasted").fill("سلمى")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Writer of Pasted")).to_have_attribute("value", "سلمى")
    page.wait_for_load_state("networkidle")
    follow(page, "Pasted text")
    expect(page.locator("#file")).to_contain_text("سلمى · Arabic · 12 words")
    expect(page.locator("blockquote")).to_have_css("direction", "rtl")
    follow(page, "Back to your texts")
    press(page, "Remove: Pasted")
    expect(page.locator("#reference .read")).to_have_count(0)
    page.locator("#questioned .path a").click()
    expect(page.locator(".left-out")).to_contain_text("Shall we meet on Thursday?")
    only_text()
    follow(page, "Back to your texts")
    press(page, "Weigh the texts")
    page.wait_for_selector(".report")
    only_text()
    options = "--text-column", "body", "--author-column", "user", "--known-by", MARKUP
    expected = cli("verify", f"{MARKUP}.txt", "posts.csv", *options, "--format", "json").json
    assert json.loads(download(page, "JSON")) == expected

    habit = page.locator(".habits tbody tr").first
    counts = [int(cell.split()[0]) for cell in habit.locator(".figure").all_inner_texts()[:2]]
    habit.get_by_role("link").first.click()
    page.wait_for_selector(".sides")
    assert [side.locator("mark").count() for side in page.locator(".places").all()] == counts

    follow(page, "Library")
    page.wait_for_selector(".shelf")
    only_text()
    follow(page, re.compile(f"Erase: .*{expected['case']}"))
    follow(page, "Keep it")
    press(page, re.compile(f"Replay: .*{expected['case']}"))
    expect(page.locator(".confirmed")).to_contain_text("is the same")
    follow(page, "Erase this case")
    press(page, "Erase")
    follow(page, "Back to the library")
    expect(page.locator("h1")).to_have_text("Library")
    assert expected["case"] not in page.content()


def test_the_example_class_is_sorted_and_each_student_has_a_page(page):
    press(page, "Try an example: Does each")
    page.wait_for_url("**/jobs/*")
    page.reload()
    names = page.locator(".crowd tbody td:first-child")
    expect(names.first).to_have_text("writer-04")
    worst_first = names.all_inner_texts()
    rows = csv.DictReader(io.StringIO(download(page, "CSV")))
    assert [row["author"] for row in rows] == worst_first
    for column, order in [
        ("Author", sorted(worst_first)),
        ("Author", sorted(worst_first, reverse=True)),
        ("Ratio", worst_first),
    ]:
        press(page, column)
        assert names.all_inner_texts() == order
    for name in worst_first[0], worst_first[-1]:
        follow(page, name)
        expect(page.locator("h1")).to_contain_text(name)
        assert set(re.findall(r"writer-\d+", page.content())) == {name}
        follow(page, "Back to the table")
