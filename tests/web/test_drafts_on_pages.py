"""What is on the screen is what is weighed, and a finished case can be changed."""

import csv
import io
import re
import shutil
import zipfile
from importlib.resources import files
from pathlib import Path

import pytest
from browsing import (
    bring,
    check_layout,
    download,
    drop,
    follow,
    in_sight,
    open_job,
    press,
    weigh,
)
from playwright.sync_api import expect
from served import texts_in
from support import EXAMPLES, prose

LETTER, KNOWN = texts_in(EXAMPLES / "case/letter.txt"), texts_in(EXAMPLES / "case/known")
JARGON = re.compile(r"`|TOML|keep.all|_column|_by\b|Expected|regex|\bverify\b|command line")


def chat(messages=24, words=30):
    names = ["Ann", "Bo", "Cy"] * (messages // 3)
    lines = (f"12/03/2024, 10:00 - {who}: {prose(who, n, words)}\n" for n, who in enumerate(names))
    Path("chat.txt").write_text("".join(lines))
    return "chat.txt"


def draft(page, server, call="verify", **body):
    open_job(page, server.call("POST", f"/{call}?start=false", json=body))


def test_a_fifth_candidate_beside_a_folder_of_four(page, server):
    for number in "1234":
        shutil.copytree(f"others/writer-0{number}", f"four/writer-{number}")
    draft(page, server, "attribute", questioned=LETTER)
    drop(page, "candidates", "four")
    expect(page.locator("#candidates .read tbody tr")).to_have_count(12)
    drop(page, "candidates", "known")
    expect(page.locator("#candidates .read tbody tr")).to_have_count(15)
    candidates = {each["author"] for each in weigh(page)[0]["candidates"]}
    assert candidates == {"known", "writer-1", "writer-2", "writer-3", "writer-4"}


def test_a_link_waits_for_an_upload_and_a_part_is_never_weighed(page, server):
    held = []
    draft(page, server, questioned=LETTER)
    page.route("**/texts/known?*train*", lambda route: held.append(route))
    bring(page, "known", *sorted(Path("known").iterdir()))
    expect(page.locator("#known .sending")).to_contain_text("3 of 3")
    page.reload()
    expect(page.locator("#known")).to_contain_text("2 of 3 files arrived")
    check_layout(page)
    press(page, "Weigh the texts")
    expect(page.locator(".finish .fault")).to_contain_text("is not finished")

    held.clear()
    bring(page, "known", *sorted(Path("known").iterdir()))
    expect(page.locator("#known .sending")).to_contain_text("3 of 3")
    follow(page, "letter.txt")
    held[0].continue_()
    follow(page, "Back to your texts")
    assert weigh(page)["read"][1]["texts"] == 3


def test_typed_text_survives_everything_and_is_weighed(page, server):
    draft(page, server, questioned=LETTER, known=KNOWN[:2])
    box, words = page.locator("#known-text"), "\t" + KNOWN[2]["text"]
    page.locator("#known").get_by_role("button", name="Paste a text").click()
    page.route("**/api/**", lambda route: route.abort())
    box.fill(words)
    page.locator("#known").get_by_role("button", name="Add this text").click()
    expect(page.locator("#known > .fault")).to_contain_text("does not answer")
    page.get_by_text("The examiner's statement").click()
    page.get_by_label("Your declaration").fill("“Mine”,\nin two lines.")
    page.reload()
    page.unroute("**/api/**")
    page.reload()
    follow(page, "letter.txt")
    follow(page, "Back to your texts")
    expect(box).to_have_value(words)
    expect(page.get_by_label("Your declaration")).to_have_value("“Mine”,\nin two lines.")
    assert weigh(page)["read"][1]["texts"] == 3
    expect(page.locator(".declaration")).to_contain_text("“Mine”,")
    assert not page.evaluate("sessionStorage.length")


def test_a_renamed_sender_keeps_the_tick_and_can_be_put_back(page, server):
    def rename():
        follow(page, "chat.txt")
        page.get_by_label("Name of Ann").fill("Bo")
        page.keyboard.press("Enter")
        expect(page.get_by_label("Name of Ann")).to_have_count(0)
        follow(page, "Back to your texts")
        expect(ticked).to_have_text(re.compile("Bo .*16 texts"))

    ticked = page.locator(".senders label:has(:checked)")
    draft(page, server, questioned=LETTER)
    bring(page, "known", chat())
    page.get_by_role("checkbox", name="Ann").check()
    rename()
    press(page, "Undo")
    expect(ticked).to_have_text(re.compile("Ann .*8 texts"))
    rename()
    weigh(page)
    expect(page.locator(".report")).to_contain_text("by Ann in chat.txt were given to Bo")


def test_a_zip_goes_with_its_only_text(server):
    job = server.call("POST", "/verify?start=false", json={"questioned": LETTER, "known": KNOWN})
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.write(chat(), "_chat.txt")
        archive.writestr("IMG-1.jpg", b"\xff\xd8\xff\0")
    server.upload(job, "known", "export.zip", content.getvalue())
    server.call("PATCH", f"/jobs/{job['id']}/texts/known", json={"drop": ["export.zip/_chat.txt"]})
    assert server.call("POST", f"/jobs/{job['id']}/start?wait=100")["status"] == "done"
    assert "export.zip" not in server.client.get(f"/api/jobs/{job['id']}/answer.html").text


def test_a_stored_case_is_changed_or_edited_and_the_other_stays(page, server):
    first = server.result("verify", questioned=LETTER, known=KNOWN[:2], title="The first")
    open_job(page, server.job("case", name=first["case"]))
    press(page, "Change and weigh again")
    expect(page.get_by_label("Title")).to_have_value("The first")
    bring(page, "known", "known/train.txt")
    page.locator("[data-post]").set_input_files(str(files("whosehand") / "style/english.npz"))
    expect(page.locator("#background :checked")).to_have_text("Your own: english.npz")
    check_layout(page)
    second = weigh(page)
    assert second["read"][1]["texts"] == 3
    expect(page.locator(".report")).to_contain_text("The examiner's own")

    follow(page, "Edit title")
    page.get_by_label("Title").fill("The second")
    page.get_by_label("The first proposition").fill("The tenant wrote it.")
    press(page, "Save")
    expect(page.locator(".finish .fault")).to_contain_text("fill in both, or neither")
    page.reload()
    page.get_by_label("The second proposition").fill("A neighbour wrote it.")
    check_layout(page)
    press(page, "Save")
    expect(page.locator(".report")).to_contain_text("The tenant wrote it.")
    assert "The second" in download(page, "Report")
    titles = {each["name"]: each["title"] for each in server.call("GET", "/library")["cases"]}
    assert (titles[first["case"]], titles[second["case"]]) == ("The first", "The second")
    for name, start in [("Word", b"PK"), ("Figure as PNG", b"\x89PNG")]:
        assert download(page, name, Path.read_bytes).startswith(start)


def test_each_table_has_its_columns_picked_from_a_list(page, server):
    long = "The answer to the third question of the survey"
    with Path("one.csv").open("w", newline="") as file:
        rows = [[*"x" * 14, prose(who, 0, 200), who] for who in ("a", "b", "c", "")]
        csv.writer(file).writerows([[*map("c{}".format, range(14)), long, "who"], *rows])
    Path("two.csv").write_text(f'body,user\n"{prose("d", 0, 200)}",d\n')
    draft(page, server, "link")
    bring(page, "texts", "one.csv", "two.csv")
    for table, text, author in [("one.csv", long, "who"), ("two.csv", "body", "user")]:
        page.get_by_label(f"Column of texts in {table}").select_option(text)
        page.get_by_label(f"Column of authors in {table}").select_option(author)
        expect(page.locator("#texts tr:not(.bad)", has_text=table).first).to_contain_text("English")
    expect(page.locator("#texts")).to_contain_text("1 text with no writer")
    check_layout(page)
    weigh(page)
    expect(page.locator(".report h1")).to_contain_text("of 4 authors")


def test_several_names_are_ticked_as_one_person(page, server):
    texts = [{"name": f"{who}/1.txt", "text": prose(who, 0)} for who in "abcd"]
    draft(page, server, "link", texts=texts)
    page.get_by_text("One person with several names").click()
    for name in "bd":
        page.get_by_role("checkbox", name=name, exact=True).check()
    press(page, "These are one person")
    expect(page.locator("#people li")).to_contain_text("One person: b, d")
    check_layout(page)
    weigh(page)
    expect(page.locator(".report h1")).to_contain_text("of 3 authors")


def test_a_long_chat_is_paged_and_narrowed(page, server):
    draft(page, server)
    bring(page, "known", chat(1200, 12))
    follow(page, "chat.txt")
    expect(page.locator(".message")).to_have_count(50)
    page.get_by_label("Show the texts of").select_option("Bo (400)")
    expect(page.locator(".paging").first).to_contain_text("1 to 50 of 400")
    follow(page, "Last")
    expect(page.locator(".message").last).to_contain_text("chat.txt#1199 · Bo")
    check_layout(page)


def test_a_place_in_the_concordance_leads_to_its_message(page, server):
    sentences = re.split(r"(?<=\.)\s+", " ".join(" ".join(e["text"] for e in KNOWN).split()))
    lines = [f"12/03/2024, 10:00 - Ann: {each}" for each in sentences]
    known = [{"name": "chat.txt", "text": "\n".join(lines)}]
    open_job(page, server.job("verify", questioned=LETTER, known=known))
    place = page.locator(".concordance li", has=page.get_by_role("link", name="K")).first
    habit = place.locator("mark").inner_text()
    place.get_by_role("link").click()
    number = int(page.locator("h1", has_text="chat.txt#").inner_text().partition("#")[2])
    quoted = page.locator(".message:not(.neighbour) blockquote")
    assert quoted.inner_text() == sentences[number - 1] and habit.strip() in quoted.inner_text()
    check_layout(page)


def test_an_example_is_tried_once_and_its_flags_are_in_sight(page, server):
    before = server.client.get("/").text.count("/jobs/")
    made = []
    page.on("request", lambda request: request.method == "POST" and made.append(request.url))
    button = page.get_by_role("button", name="Try an example: Does each")
    button.evaluate("button => { button.click(); button.click(); }")
    page.wait_for_selector(".report")
    assert len(made) == 1 and server.client.get("/").text.count("/jobs/") <= before + 1
    assert in_sight(page.locator("th", has_text="Flagged"))


@pytest.mark.parametrize(
    ("call", "body"),
    [
        ("verify", {"questioned": LETTER, "known": [{"name": "a.csv", "text": "a,b\n1,2"}]}),
        (
            "verify",
            {
                "questioned": LETTER,
                "known": [{**KNOWN[0], "author": "A"}, {**KNOWN[1], "author": "B"}],
            },
        ),
        (
            "verify",
            {
                "questioned": LETTER,
                "known": [
                    {"name": "a.eml", "text": "From: a@b.c\nTo: d@b.c\n\n> Only a quotation."}
                ],
            },
        ),
        ("attribute", {"questioned": LETTER, "candidates": LETTER}),
        (
            "attribute",
            {"questioned": LETTER, "candidates": [{**KNOWN[0], "author": "A"}], "closed": True},
        ),
        ("explore", {"texts": LETTER}),
        ("case", {"name": "case-0"}),
        ("run", {"corpus": "a", "method": "gi", "settings": {"rounds": "many"}}),
        ("run", {"corpus": "a", "cross_validate": 1}),
    ],
)
def test_a_failure_is_told_in_the_words_of_the_page(page, server, call, body):
    open_job(page, server.job(call, **body))
    expect(page.locator("div.fault")).to_contain_text("did not work")
    shown = page.locator("div.fault" if call == "run" else "main")
    assert not JARGON.search(shown.inner_text())


def test_an_unfit_entry_is_told_in_the_words_of_the_page(page, server):
    draft(page, server, questioned=LETTER, known=KNOWN)
    page.get_by_label("Title").fill("With\ta tab")
    page.get_by_label("Words in a window").fill("1e30")
    press(page, "Weigh the texts")
    expect(page.locator(".finish .fault")).to_have_text("“Words in a window” takes a whole number.")
    page.get_by_label("Words in a window").fill("")
    weigh(page)
    expect(page.locator(".report .title")).to_have_text("With a tab")
