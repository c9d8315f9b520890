import bz2
import csv
import gzip
import io
import json
import lzma
import random

import openpyxl
import pytest

from whosehand.errors import WhosehandError
from whosehand.readers import limits
from whosehand.readers.texts import read_texts

ROWS = [("Zoë", 'One, "two";\n\nthree\tfour |.'), ("17", "It’s short"), ("Berg, van der", "42")]


def said(documents):
    return [(document.author, document.text) for document in documents]


def separated(rows, separator=",", **dialect):
    csv.writer(buffer := io.StringIO(), delimiter=separator, **dialect).writerows(rows)
    return buffer.getvalue()


def workbook(*sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


TABLE = [("author", "text"), *ROWS]
TITLED = [('My "texts',), (), ("AUTHOR", " Text "), ROWS[0], ("", ""), *ROWS[1:], ("Bo", "")]
OBJECTS = [{"Author": int(a) if a.isdigit() else a, "text": text} for a, text in ROWS]
LINES = "".join(json.dumps(each) + "\n" for each in OBJECTS).encode()
FILES = {
    "a.csv": separated(TABLE),
    "b.csv": separated(TITLED, ";").encode("cp1252"),
    "c.csv": ("sep=|\n" + separated(TABLE, "|", quoting=csv.QUOTE_ALL)).encode("utf-8-sig"),
    "a.tsv": separated(TITLED, "\t"),
    "unicode text.txt": separated(TABLE, "\t").encode("utf-16"),
    "a.csv.gz": gzip.compress(separated(TABLE).encode()),
    "a.xlsx": workbook(
        [["Notes"]], TITLED[:4], [("text", "author"), (ROWS[1][1], 17.0), (42, ROWS[2][0])]
    ),
    "a.jsonl": b"\n" + LINES,
    "a.jsonl.xz": lzma.compress(LINES),
    "a.ndjson.bz2": bz2.compress(LINES),
    "a.json": json.dumps(OBJECTS, indent=1),
    "lines.json": LINES,
    "list.jsonl": json.dumps(OBJECTS),
    "pasted.csv": separated(TABLE).replace(" ", "\xa0"),
}


@pytest.mark.parametrize("name", FILES)
def test_every_form_of_a_table(documents, name):
    found = documents(name, FILES[name])
    assert said(found) == ROWS
    assert [document.path.rpartition("/")[2] for document in found] == [
        f"{name}#{n}" for n in "123"
    ]


def test_any_cells_survive(documents):
    rng = random.Random(0)
    for _ in range(60):
        texts = ["".join(rng.choices('ab ,;"\t\n|é\\', k=12)).strip() + "z" for _ in range(3)]
        rows = [("Ann", text) for text in texts]
        table = separated([("author", "text"), *rows], rng.choice(",;\t|"))
        assert said(documents("a.csv", table.encode("utf-8-sig"))) == rows


def test_details_and_named_columns(documents):
    table = "Who,Body,Work,Lang,Genre,Year,text\nAnn,Words,Emma,nl,Novel,1990,no\nANN,More,,,,,\n"
    first, second = documents("a.csv", table, text_column="body", author_column="WHO")
    assert said([first, second]) == [("Ann", "Words"), ("Ann", "More")]
    assert first.metadata == {"work": "Emma", "language": "dutch", "genre": "novel", "year": "1990"}
    assert (first.work, second.work) == ("Emma", None)
    assert said(documents("a.txt", table, text_column="body", author_column="who"))[0] == (
        "Ann",
        "Words",
    )


def test_tables_without_quotes(documents):
    assert said(documents("a.tsv", 'author\ttext\nAnn\t"Well," she said\nBo\t"Open\n')) == [
        ("Ann", '"Well," she said'),
        ("Bo", '"Open'),
    ]
    assert [d.text for d in documents("a.csv", 'text\nOne, two; three\n"a\nb"\n')] == [
        "One, two; three",
        "a\nb",
    ]


def test_a_late_accent_and_a_long_cell(documents):
    long = "plain words " * 20_000
    table = f"text,author\n{long},Ann\nIt’s a café,Bo\n".encode("cp1252")
    assert said(documents("a.csv", table)) == [("Ann", long.strip()), ("Bo", "It’s a café")]


@pytest.mark.parametrize("table", ["a.csv", "a.jsonl"])
def test_a_missing_author_column_is_said(documents, caplog, table):
    documents(
        table, "who,text\nAnn,Words" if table == "a.csv" else '{"who": "Ann", "text": "Words"}'
    )
    assert "has no author column" in caplog.text


def test_a_metadata_table_says_so_too(tree, caplog):
    root = tree({"a.txt": "Words", "metadata.csv": "file,who\na.txt,Ann"})
    assert said(read_texts([root])) == [(None, "Words")]
    assert "has no author column" in caplog.text
    assert said(read_texts([root], author_column="who")) == [("Ann", "Words")]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "author;body\nAnn;Words", "no column 'text'. Its first row has: author, body"),
        ("a.csv", "author,text\nAnn,One, two", "line 2: more cells than headings"),
        ("a.csv", "author,text\nAnn,One\ntwo", "line 3: fewer cells than headings"),
        ("a.csv", 'author,text\nAnn,"One\nBo,Two', "line 2: .* quote that is not closed"),
        ("a.csv", "text,author,Text\na,Ann,b", "two columns named 'text'"),
        ("a.csv", "author,text\n", "holds no texts"),
        ("a.csv", "", "is empty"),
        ("a.jsonl", '{"text": "a"}\n{"text": ', "line 2 is not valid JSON"),
        ("a.jsonl", '{"text": ["a", "b"]}', "must be a string"),
        ("a.jsonl", '{"id": 1, "pair": ["a", "b"]}', "no column 'text'"),
        ("a.jsonl.xz", lzma.compress(LINES)[:-20], "damaged"),
        ("a.jsonl.gz", LINES, "Not a gzipped file"),
        ("a.xlsx", "words", "no workbook"),
    ],
    ids=range(13),
)
def test_faults(documents, name, content, message):
    with pytest.raises(WhosehandError, match=message):
        documents(name, content)


@pytest.mark.parametrize(
    ("limit", "message"),
    [("LINE_CHARACTERS", "line 1, is past"), ("ARCHIVE_BYTES", "unpacked bytes")],
)
def test_limits(documents, monkeypatch, limit, message):
    monkeypatch.setattr(limits, limit, 1000)
    with pytest.raises(WhosehandError, match=message):
        documents("a.jsonl.gz", gzip.compress(json.dumps({"text": "a " * 1000}).encode()))


def test_a_real_table(corpora):
    found = list(read_texts([corpora / "authors/english-sms.jsonl.xz"]))
    assert len({document.author for document in found}) == 34
    assert (found[0].author, found[0].work) == ("sms-00006", "sms-00006-000")


def test_a_data_frames_numbers_and_gaps(documents):
    rows = ['{"Author:": 7, "text": "a"}', '{"Author:": 7.0, "text": "b"}']
    found = documents("a.jsonl", "\n".join([*rows, '{"Author:": 8, "text": NaN}']))
    assert [(each.author, each.text) for each in found] == [("7", "a"), ("7", "b")]
