"""Files that we write replace only their own kind, and appear whole."""

import lzma
import sqlite3
import stat
from contextlib import closing
from pathlib import Path

import pytest
from support import EXAMPLES, ROOT, prose

from whosehand import WhosehandError
from whosehand.output import PLOT, REPORT, Output, is_own
from whosehand.reports.canvas import canvas

PAGE = f"<!doctype html>\n<html>{REPORT.mark}</html>"
FIRST_RELEASE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src \
'unsafe-inline'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Authorship report case-f21f3c3990</title>
"""
TREE = Output("tree", "[whosehand]")


def test_a_report_never_replaces_another_page(cli):
    Path("thesis.html").write_text(mine := "<!doctype html><title>Authorship report</title>")
    for name, author in (("letter.txt", 1), ("known.txt", 2)):
        Path(name).write_text(prose(author, 0))
    refused = cli("verify", "letter.txt", "known.txt", "--report", "thesis.html")
    assert refused.status == 2 and "is not a case report that whosehand wrote" in refused.err
    assert Path("thesis.html").read_text() == mine
    assert not Path("whosehand.db").exists(), "it is refused before the work"
    for _ in range(2):
        assert cli("verify", "letter.txt", "known.txt", "--report", "case.html").status == 0
    assert is_own(Path("case.html")) and is_own(Path("whosehand.db"))


def test_a_report_replaces_only_its_own_kind(cli):
    case = ("verify", EXAMPLES / "case/letter.txt", EXAMPLES / "case/known", "--report")
    corpus = ("explore", EXAMPLES / "case/known", "--report")
    for command, name in [(case, "case.html"), (corpus, "corpus.html")] * 2:
        assert cli(*command, name).status == 0
    earlier = Path("corpus.html").read_text().replace('<meta name="keywords" content="corpus">', "")
    Path("earlier.html").write_text(earlier)
    for command, name in [(corpus, "case.html"), (case, "corpus.html"), (case, "earlier.html")]:
        before, refused = Path(name).read_text(), cli(*command, name)
        assert refused.status == 2 and "report that whosehand wrote" in refused.err
        assert Path(name).read_text() == before and is_own(Path(name))
    assert cli(*corpus, "earlier.html").status == 0


@pytest.mark.parametrize("before", ["", PAGE, FIRST_RELEASE], ids=["empty", "ours", "0.1.0"])
def test_a_report_replaces_a_report_and_is_private(before):
    (path := Path("case.html")).write_text(before)
    path.chmod(0o644)
    REPORT.write(path, PAGE + "new")
    assert path.read_text() == PAGE + "new" and stat.S_IMODE(path.stat().st_mode) == 0o600


def test_a_failure_leaves_the_old_file_and_nothing_else(tmp_path):
    TREE.write("tree.nwk", old := "(a,b)[whosehand];")
    with pytest.raises(KeyboardInterrupt), TREE.writing("tree.nwk") as file:
        file.write(b"(half")
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == [old]


def test_other_kinds_folders_and_links_to_other_files_stay():
    REPORT.write("case.html", PAGE)
    Path("folder").mkdir()
    Path("notes.txt").write_text("mine")
    Path("link").symlink_to("notes.txt")
    for place in ("case.html", "folder", "link", ".", "missing/tree.nwk", "x" * 5000):
        with pytest.raises(WhosehandError):
            TREE.check(place)


@pytest.mark.parametrize("suffix", PLOT.suffixes)
def test_a_plot_replaces_only_a_plot_of_ours(suffix):
    def draw(path):
        with canvas(path, 2, 2) as figure:
            figure.add_subplot().plot([1, 2])
        return figure

    for _ in range(2):
        figure = draw(Path(f"new/ours{suffix}"))
    figure.savefig(theirs := Path(f"theirs{suffix}"))
    before = theirs.read_bytes()
    with pytest.raises(WhosehandError, match="not a plot that whosehand wrote"):
        draw(theirs)
    assert theirs.read_bytes() == before


def test_our_databases_and_reports_are_told_from_other_files():
    frozen = ROOT / "tests" / "store" / "frozen" / "0001.db.xz"
    Path("ours.db").write_bytes(lzma.decompress(frozen.read_bytes()))
    Path("ours.db-journal").write_bytes(b"\0" * 512)
    Path("ours.html").write_text(FIRST_RELEASE)
    Path("letter.txt").write_text(f"Our pages begin {PAGE}")
    Path("travel-journal").write_text("Day one.")
    with closing(sqlite3.connect("sms.db")) as other:
        other.execute("CREATE TABLE messages (text)")
    own = {path.name for path in Path().iterdir() if is_own(path)}
    assert own == {"ours.db", "ours.db-journal", "ours.html"}
