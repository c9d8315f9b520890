from collections import Counter
from pathlib import Path

import pytest

from whosehand.errors import UsageError, WhosehandError
from whosehand.readers.texts import read_texts


def authors(*sources, **options):
    return [document.author for document in read_texts(sources, **options)]


def named(*paths):
    return {path: f"The text of {path}" for path in paths}


@pytest.mark.parametrize(
    ("folder", "count", "labels", "first", "last"),
    [
        ("reuters", 1250, 25, ("AaronPressman", "2537newsML.txt"), "ToddNissen"),
        ("federalist/known", 70, 3, ("hamilton", "01.txt"), "madison"),
        ("british-fiction", 26, 11, ("ABronte", "ABronte_Agnes.txt"), "Trollope"),
    ],
)
def test_real_collections(corpora, folder, count, labels, first, last):
    documents = list(read_texts([corpora / folder]))
    assert (len(documents), len(Counter(d.author for d in documents))) == (count, labels)
    assert (documents[0].author, Path(documents[0].path).name) == first
    assert documents[-1].author == last


@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        (["ann/1.txt", "van der Berg/1.txt"], ["ann", "van der Berg"]),
        (["x/y/ann/book/1.txt", "x/y/bob/my_letter.txt"], ["ann", "bob"]),
        (["x/Ann_One_more.txt", "x/Bob_Two.md"], ["Ann", "Bob"]),
        (["Ann_1.txt", "ann_2.txt", "Bob_1.txt"], ["Ann", "Ann", "Bob"]),
        (["Ann_One.txt", "Bob_Two.txt", "notes.txt"], ["Ann", "Bob", None]),
        (["ann/1.txt", "bob/1.txt", "notes.txt"], ["ann", "bob", None]),
        (["letter_1.txt", "letter_2.txt"], [None, None]),
        (["2020_May.txt", "2021_June.txt"], [None, None]),
        (["wrap/a.txt", "wrap/b.txt"], [None, None]),
        (["Letter_to_bank.txt", "Letter_to_mum.txt"], [None, None]),
        (["Essay_final.txt", "my_diary.txt"], [None, None]),
        (["Complaint_about_noise.txt", "Brief_an_Oma.txt"], [None, None]),
        (["eliot_mill.txt", "woolf_to_the_lighthouse.txt"], ["eliot", "woolf"]),
        (["ann_lee_-_one_more.txt", "ann_ray_-_two.txt"], ["ann_lee", "ann_ray"]),
        (["Ann Lee - Essay_1.txt", "Bo van Dijk - Essay_1.txt"], ["Ann Lee", "Bo van Dijk"]),
        (["Ann Lee - My_boat.txt", "Bo Lund - The_pier.txt"], [None, None]),
        (["Essay_1 - Ann Lee.txt", "Essay_1 - Bo Lund.txt"], [None, None]),
        (
            [f"Task {n}/{who} - Work {n}.txt" for n in (1, 2) for who in ("Ann Lee", "Bo Lund")],
            ["Ann Lee", "Bo Lund"] * 2,
        ),
        (
            [f"{who}/{book} {who} - Part 1.txt" for who in ("al", "bo") for book in ("Old", "New")],
            ["al", "al", "bo", "bo"],
        ),
    ],
)
def test_authors_are_found(tree, paths, expected, caplog):
    assert authors(tree(named(*paths))) == expected
    assert ("No author for" in caplog.text) == any(path == "notes.txt" for path in paths)


def test_sources_side_by_side(tree, zipped):
    root = tree(named("ann/1.txt", "bob/1.txt") | {"cy.zip": zipped(named("1.txt"))})
    assert authors(root) == authors(root / "cy.zip", root / "bob", root / "ann")
    assert authors(root) == ["ann", "bob", "cy"]
    assert authors(root, tree(named("di/1.txt", "ed/1.txt"), "two"))[3:] == ["di", "ed"]
    years = tree(
        named("old/Ann_One.txt", "old/Bob_One.txt", "new/Ann_Two.txt", "new/Cy_A.txt"), "y"
    )
    assert authors(years / "new", years / "old") == ["Ann", "Cy", "Ann", "Bob"]


def test_the_way_can_be_named(tree):
    root = tree(named("ann/Bob_1.txt", "ann/Bob_2.txt"))
    assert authors(root, authors="folder") == ["ann", "ann"]
    assert authors(root / "ann/Bob_1.txt", authors="folder") == ["ann"]
    assert authors(root, authors="prefix") == ["Bob", "Bob"]
    assert authors(root, authors="none") == [None, None]
    with pytest.raises(WhosehandError, match=r"No author for .*c\.txt\. Name it Author_Title"):
        authors(tree(named("c.txt")), authors="prefix")
    with pytest.raises(UsageError, match="Did you mean 'folder'"):
        authors(root, authors="folders")


def test_natural_order(tree):
    documents = read_texts([tree(named("b10.txt", "B2.txt", "a.txt", "b01.txt"))])
    assert [Path(d.path).name for d in documents] == ["a.txt", "b01.txt", "B2.txt", "b10.txt"]


@pytest.mark.parametrize(
    "table",
    [
        "file,author,language,Year\nx/a.txt,van der Berg,nl,1990\nb.txt,Zoë,,\n",
        "My texts\r\n\r\nAuthor;File Name;LANGUAGE;year\r\n"
        "van der Berg;x\\A.TXT;Dutch;1990\r\n;;;\r\nZoë;b\r\n".encode("cp1252"),
        "path\tauthor\tlang\tyear\n./x/a.txt\t van der Berg \tnld\t1990\n"
        "C:\\old\\source\\x\\b.txt\tZoë\n".encode("utf-16"),
    ],
)
def test_metadata(tree, table):
    root = tree(named("x/a.txt", "x/b.txt"))
    first, second = read_texts([root], metadata=tree({"t.csv": table}, "other") / "t.csv")
    assert (first.author, second.author) == ("van der Berg", "Zoë")
    assert (first.metadata, second.metadata) == ({"language": "dutch", "year": "1990"}, {})


def test_a_table_among_the_texts_is_used_and_gaps_are_named(tree, caplog):
    root = tree(named("a.txt", "b.txt") | {"Metadata.csv": "file,author\na.txt,Ann\nc.txt,Cy"})
    assert authors(root) == authors(root, metadata=root / "Metadata.csv") == ["Ann", None]
    assert "names c.txt" in caplog.text
    assert "b.txt, unlike the other texts" in caplog.text


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("author,year\nAnn,1", "no column of file names"),
        ("file,author\nz.txt,Ann", "names none of the texts"),
        ("file,author\n1.txt,Ann", "line 2: '1.txt' could be"),
        ("file,author\na/1.txt,Ann\na/1.txt,Bob", "line 3: a/1.txt contradicts"),
        ("file,author\na/1.txt,Berg, van der", "line 2: more cells than headings"),
    ],
)
def test_bad_metadata(tree, table, message):
    with pytest.raises(WhosehandError, match=message):
        authors(tree(named("a/1.txt", "b/1.txt") | {"metadata.csv": table}))
