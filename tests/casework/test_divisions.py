"""A change point by act, scene or chapter."""

import csv
import zipfile
from pathlib import Path

import pytest
from support import prose, write_texts

from whosehand import Exhibit, Location
from whosehand.casework.divisions import Divisions

# Two acts of two scenes. The hand changes with the second act.
SCENES = [prose(author, f"scene {n}", 500) for n, author in enumerate((0, 0, 1, 1))]


def plain():
    headings = "ACT I.\n\nSCENE 1. A hall", "SCENE 2.", "ACT II. SCENE 1.", "Scene 2"
    text = "\n\n".join(f"{h}\n\n{scene}" for h, scene in zip(headings, SCENES, strict=True))
    Path("play.txt").write_text(text)
    return "play.txt", "ACT II"


def tei():
    scenes = [f'<div type="scene"><sp><speaker>A</speaker><p>{s}</p></sp></div>' for s in SCENES]
    acts = "".join(f'<div type="act">{"".join(scenes[at : at + 2])}</div>' for at in (0, 2))
    Path("play.xml").write_text(f"<TEI><text><body>{acts}</body></text></TEI>")
    return "play.xml", "act 2"


def epub():
    items = "".join(f'<item id="c{n}" href="c{n}.xhtml"/>' for n in range(4))
    spine = "".join(f'<itemref idref="c{n}"/>' for n in range(4))
    with zipfile.ZipFile("book.epub", "w") as book:
        book.writestr("META-INF/container.xml", '<c><rootfile full-path="book.opf"/></c>')
        book.writestr("book.opf", f"<p><manifest>{items}</manifest><spine>{spine}</spine></p>")
        for n, title in enumerate(("Dawn", "Noon", "The Storm", "Night")):
            book.writestr(f"c{n}.xhtml", f"<body><h2>{title}</h2><p>{SCENES[n]}</p></body>")
    return "book.epub", "The Storm"


@pytest.mark.parametrize("write", [plain, tei, epub])
def test_a_change_of_hand_is_given_by_its_division(cli, write):
    (path, opening), _ = write(), write_texts(Path("hands"), range(2), each=3, words=600)
    command = "attribute", path, "--candidates", "hands", "--rolling", "--closed"
    (found,) = cli(*command, "--format", "json", "--report", "case.html").json
    (location,) = found["rolling"]["divisions"]
    assert location["opening"] == opening
    stored = "show", "case", found["case"]
    for text in (Path("case.html").read_text(), " ".join(cli(*stored).out.split())):
        assert f"That is in {location['likeliest']}" in text and f"start of {opening} lies" in text
    rows = csv.DictReader(cli(*stored, "--format", "csv").out.splitlines())
    assert [row["division"] for row in rows] == ["", location["likeliest"]]
    assert cli("replay", found["case"]).status == 0


def divisions(*texts):
    return Divisions(
        [Exhibit("questioned", f"{n}.txt", None, "", "") for n in range(len(texts))], texts
    )


@pytest.mark.parametrize(
    ("first", "second", "name"),
    [
        ("CHAPTER I. The hall", "CHAPTER II. The garden", "CHAPTER II"),
        ("Erster Aufzug", "Zweiter Aufzug.", "Zweiter Aufzug"),
        ("Scène première", "Scène II", "Scène II"),
        ("Actus Primus.", "Actus Secundus.", "Actus Secundus"),
        ("Глава 1", "Глава 2", "Глава 2"),
        ("第一章", "第二章", "第二章"),
        ("I.", "II.", "II"),
        ("part of the", "Part of it was lost", None),
        ("Act I was dull, she said", "Book a table for two.", None),
        ("Chapter 1", "No other heading", None),
    ],
)
def test_headings_are_told_from_sentences(first, second, name):
    found = divisions(f"{first}\n\n{'word ' * 50}\n\n{second}\n\n{'word ' * 50}")
    assert (found.locate(90, 80, 95).likeliest if found else None) == name


def test_an_act_that_is_repeated_with_each_scene_begins_once():
    found = divisions("".join(f"ACT I. SCENE {n}.\n\n{'a ' * 16}\n\n" for n in (1, 2, 3)))
    assert found.locate(22, 15, 30).opening == "ACT I, SCENE 2"


def test_each_file_starts_afresh():
    found = divisions(f"ACT I\n\n{'a ' * 8}\n\nACT II\n\n{'a ' * 8}", "b " * 20)
    assert found.locate(15, 5, 18) == Location(
        "0.txt, ACT II", "0.txt, ACT I", "0.txt, ACT II", "0.txt, ACT II"
    )
    assert found.locate(25, 22, 30) == Location("1.txt", "1.txt", "1.txt", None)
