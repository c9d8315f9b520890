"""The commands, their files and the page, and the second tutorial as its reader types it."""

import csv
import re
from pathlib import Path

import lxml.etree
import lxml.html
import pytest
from PIL import Image
from support import EXAMPLES, prose, write_texts

from whosehand.exploration import collection
from whosehand.reports.corpus import tree

OTHERS = EXAMPLES / "case/others"
MARKUP = "=<script>alert(1)</script><img src=x onerror=alert(1)>"
NAME = "=_$\\x$ <b>'(a,b):;&\x1b\u202e"


def svg_texts(path):
    return [each.text for each in lxml.etree.parse(path).iterfind(".//{*}text")]


def test_cluster_prints_a_row_a_text_and_writes_its_files(cli):
    files = "--plot", "tree.svg", "--newick", "tree.nwk", "--edges", "edges.csv"
    rows = cli("cluster", OTHERS, "--groups", 10, "--format", "json", *files).json
    assert rows[0].keys() == {"text", "author", "cluster"}
    assert Path(rows[0]["text"]) == OTHERS / "writer-01/boiler.txt"
    assert len(rows) == 30 and len({(row["author"], row["cluster"]) for row in rows}) == 10
    assert "writer-01/boiler" in svg_texts("tree.svg")
    newick = Path("tree.nwk").read_text()
    assert re.fullmatch(r"[(),]+\[whosehand\];\n", re.sub(r"'.*?'|:[\d.e-]+", "", newick))
    assert newick.count("(") == newick.count(")") == 29
    edges = list(csv.DictReader(Path("edges.csv").read_text().splitlines()))
    assert sum(int(edge["Weight"]) for edge in edges) == 30 * 6
    again = cli("cluster", OTHERS, "--consensus", "--format", "json", *files).json
    assert min(row["support"] for row in again) > 0.5
    assert re.search(r"\(('writer-02/\w+',?|\(.*?\)\d+,?)+\)100", Path("tree.nwk").read_text())


@pytest.mark.parametrize("format", ["table", "json", "csv", "markdown", "latex"])
@pytest.mark.parametrize(
    "command",
    [
        ("distances", "--measure", "minmax"),
        ("distances", "--measure", "cosine", "--matrix"),
        ("cluster", "--measure", "burrows", "--consensus"),
        ("map",),
        ("contrast", "writer-1"),
    ],
    ids=" ".join,
)
def test_every_command_prints_in_every_format(cli, command, format):
    outcome = cli(command[0], write_texts(Path("t"), range(3), 2), *command[1:], "--format", format)
    assert outcome.status == 0 and "writer-1" in outcome.out


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("distances t --words 50", "--measure cosine"),
        ("distances t --measure eder --words 1", "--words runs from 2"),
        ("distances t --measure eder --culling nan", "--culling runs from 0 to 100"),
        ("distances t --measure eder --characters 3 --word-ngrams 2", "either --characters"),
        ("distances t/writer-0", "at least three texts"),
        ("cluster t --groups 7", "Ask for 1 to 6"),
        ("cluster t --groups 0", "Ask for 1 to 6"),
        ("cluster t --plot tree.gif", "such as tree.png"),
        ("cluster t --newick t/writer-0/0.txt", "exists"),
        ("cluster t --newick same.svg --plot same.svg", "same.svg is named twice"),
        ("cluster absent", "no folder, file or stored corpus"),
        ("map t --method pca --measure eder", "--method mds"),
        ("map t --method mds --loadings", "Only a PCA"),
        ("contrast t writer-9", "Did you mean"),
        ("contrast t writer-1 WRITER-1", "on both sides"),
        ("contrast t writer-0+writer-1+writer-2", "Every text"),
        ("contrast t writer-1 --segment 5000", "lower --segment"),
        ("contrast t x --column genre", "no column 'genre'"),
        ("contrast t x --authors none", "No text has an author"),
        ("explore t --report t/writer-0/0.txt", ".html"),
    ],
)
def test_a_mistake_gets_its_cause_and_remedy(cli, command, message):
    before = (write_texts(Path("t"), range(3), 2) / "writer-0/0.txt").read_text()
    outcome = cli(*command.split())
    assert outcome.status in (1, 2) and message in outcome.err
    assert Path("t/writer-0/0.txt").read_text() == before


def test_too_many_texts_are_refused(cli, monkeypatch):
    monkeypatch.setattr(collection, "MOST_TEXTS", 20)
    assert "--by work or --by author" in cli("cluster", OTHERS).err
    assert cli("cluster", OTHERS, "--by", "author").status == 0


def test_names_and_texts_stay_text_everywhere(cli):
    with Path("t.csv").open("w", newline="", encoding="utf-8") as file:
        rows = [
            (
                f"{prose(a, at, 300)} {f'zork {MARKUP} ' * 9 * (not a)}",
                f"{NAME}{a}",
                f"{NAME}{a}{at}",
            )
            for a in range(3)
            for at in range(3)
        ]
        csv.writer(file).writerows([("text", "author", "title"), *rows])
    shown = NAME.replace("\x1b", r"\x1b").replace("\u202e", r"\u202e")
    outcomes = [
        cli("cluster", "t.csv", "--plot", "1.svg", "--newick", "t.nwk", "--edges", "e.csv"),
        cli("map", "t.csv", "--plot", "2.svg"),
        cli("distances", "t.csv", "--plot", "3.svg"),
        cli("contrast", "t.csv", f"{NAME}0", "--plot", "4.svg", "--format", "csv"),
        cli("explore", "t.csv", "--report", "page.html"),
    ]
    assert [each.status for each in outcomes] == [0] * 5
    written = "".join(path.read_text() for path in Path().iterdir() if path.name != "t.csv")
    assert not re.search("[\x1b\u202e]", written + "".join(o.out + o.err for o in outcomes))
    for plot in range(1, 5):
        assert any(shown in (text or "") for text in svg_texts(f"{plot}.svg"))
    leaves = re.findall(r"'((?:[^']|'')*)'", Path("t.nwk").read_text())
    assert f"{shown}00" in [leaf.replace("''", "'") for leaf in leaves] and len(leaves) == 9
    tables = Path("e.csv").read_text() + outcomes[3].out
    assert not [cell for row in csv.reader(tables.splitlines()) for cell in row if cell[:1] == "="]
    page = lxml.html.parse("page.html")
    assert not page.xpath("//script | //img | //b")
    assert "<script>" in "".join(page.xpath("//td[@class='lines']//text()"))
    assert len(page.xpath('//svg//a/title[contains(., "<b>")]')) == 9
    targets = set(page.xpath("//@id"))
    assert all(link[1:] in targets for link in page.xpath("//a/@href"))
    assert Path("page.html").stat().st_mode & 0o777 == 0o600


def test_a_large_tree_is_drawn_by_its_main_branches(cli, monkeypatch):
    monkeypatch.setattr(tree, "MOST_LEAVES", 20)
    monkeypatch.setattr(tree, "TRIMMED_LEAVES", 10)
    assert cli("cluster", OTHERS, "--plot", "tree.svg").status == 0
    branches = [text for text in svg_texts("tree.svg") if text.startswith("3 texts")]
    assert sorted(branches) == [f"3 texts, 3 by writer-{at:02}" for at in range(1, 11)]


def test_a_corpus_with_no_authors_has_its_groups_contrasted(cli):
    assert cli("explore", OTHERS, "--authors", "none", "--report", "page.html").status == 0
    page = lxml.html.parse("page.html")
    assert "Group 1" in page.xpath("//section[@id='contrasts']//summary//bdi/text()")
    assert not page.xpath("//section[@id='astray' or @id='nameless']")


@pytest.mark.parametrize("command", ["cluster", "map"])
def test_a_png_is_large_enough_to_print(cli, command):
    assert cli(command, OTHERS, "--plot", "plot.png").status == 0
    assert Image.open("plot.png").width > 1000
