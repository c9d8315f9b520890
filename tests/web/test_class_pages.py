"""A teacher's term in the browser."""

import json
from pathlib import Path

from browsing import bring, check_layout, download, follow, press, weigh
from playwright.sync_api import expect
from support import prose

NAMES = ["Ann Lee", "Bo Chen", "Cy Diaz", "Di Roy"]
CLASS = "7B <b>&"


def assignment(number, writers):
    """`writers` has the writer of each file, by its name."""
    (folder := Path(f"essay {number}")).mkdir()
    for name, writer in writers.items():
        (folder / f"{name}.txt").write_text(prose(writer, number, 300))
    return folder


def test_a_class_from_its_first_assignment_to_its_erasure(page, server):
    writers = {name: number for number, name in enumerate(NAMES)}
    press(page, "Bring texts: Does each submission fit its student?")
    page.get_by_label("Class", exact=True).fill(CLASS)
    bring(page, "texts", assignment(1, writers))
    expect(page.locator("#class-state")).to_contain_text("a new class")
    assert len(weigh(page)) == 4

    follow(page, "The whole class")
    press(page, "Bring the next assignment")
    second = assignment(2, {"annie": 0, "Bo Chen": 1, "Cy Diaz": 1})
    (second / "Di Roy.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(99))
    bring(page, "texts", second)
    expect(page.locator("#class-state")).to_contain_text("4 texts by 4 students")
    page.get_by_label("Who annie is").select_option(label="Ann Lee")
    expect(page.locator("#matching")).to_contain_text("Of 4 names on the submissions, 4 have")
    check_layout(page)
    rows = {row["author"]: row for row in weigh(page)}
    assert rows["Bo Chen"]["copied_with"] == ["Cy Diaz"] and rows["Ann Lee"]["log10_lr"] is not None
    assert "could not be read" in rows["Di Roy"]["reasons"][0]
    expect(page.locator(".claims tbody tr").first).to_contain_text("Cy Diaz's new text")
    check_layout(page)

    follow(page, "The whole class")
    expect(page.locator("#changes")).to_contain_text("annie is taken to be Ann Lee")
    press(page, "It is their own: Bo Chen")
    expect(page.locator("#held-back tbody tr")).to_have_count(1)
    page.get_by_text("Hold back a text, or take one out").click()
    page.get_by_label("The text").select_option(label="Cy Diaz: essay 2, Cy Diaz.txt")
    check_layout(page)
    press(page, "Take the text out")
    expect(page.locator("#overview")).to_contain_text("No text is held back")
    assert len(json.loads(download(page, "JSON"))) == 6
    assert download(page, "Word", Path.read_bytes).startswith(b"PK")
    press(page, "Weigh again: essay 2")
    expect(page.locator(".report h1").first).to_contain_text("none copied")

    follow(page, "Library")
    follow(page, f"Erase: {CLASS}")
    expect(page.locator("main")).to_contain_text("6 texts will be erased")
    press(page, "Erase")
    expect(page.locator("h1")).to_have_text("Erased")
    library = server.call("GET", "/library")
    assert not library["classes"] and not any("essay 2" in c["texts"] for c in library["cases"])
