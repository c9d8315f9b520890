import csv
import io
import shutil

import pytest
from support import prose, write_texts

import whosehand


@pytest.fixture
def corpus(tmp_path):
    """Three writers of four texts, and a text by the third that is filed under the first."""
    folder = write_texts(tmp_path / "corpus", range(3), each=4, words=400)
    (folder / "writer-0" / "misfiled.txt").write_text(prose(2, "misfiled", 400))
    return folder


def test_a_misfiled_work_goes_astray(cli, corpus):
    found = cli("classify", corpus, "--format", "json").json
    assert found["accuracy"] == pytest.approx(12 / 13)
    assert found["macro_f1"] == pytest.approx((8 / 9 + 1 + 8 / 9) / 3)
    assert found["confusion"]["writer-0"] == {"writer-0": 4, "writer-2": 1}
    [astray] = found["astray"]
    assert astray["work"].endswith("misfiled.txt") and astray["predicted"] == "writer-2"


@pytest.mark.parametrize("format", ["table", "markdown", "latex"])
def test_every_format_has_the_three_tables(cli, corpus, format):
    printed = cli("classify", corpus, "--format", format).out
    assert "0.923" in printed and "writer-1" in printed and "predicted" in printed


def test_csv_is_one_table(cli, corpus):
    def rows(*options):
        printed = cli("classify", corpus, "--format", "csv", *options).out
        return list(csv.DictReader(io.StringIO(printed)))

    assert len(rows()) == 13
    first = {"author": "writer-0", "writer-0": "4", "writer-1": "0", "writer-2": "1"}
    assert rows("--only", "confusion")[0] == first


def test_a_copy_cannot_vouch_for_its_original(cli, corpus):
    shutil.copy(corpus / "writer-0" / "misfiled.txt", corpus / "writer-0" / "twin.txt")
    found = cli("classify", corpus, "--format", "json").json
    assert (len(found["works"]), len(found["astray"])) == (13, 1)
    assert "a copy" in found["warnings"][0]


def test_the_chapters_of_a_work_are_left_out_together():
    """Each book has a style of its own, so only its other chapters could give one away."""
    chapters = [
        whosehand.Document(prose(book, n, 200), author=f"a{book % 4}", metadata={"work": str(book)})
        for book in range(16)
        for n in range(3)
    ]
    result = whosehand.open(":memory:").classify(chapters)
    assert len(result.works) == 16 and result.accuracy < 0.6


def test_an_author_of_one_work_is_a_rival_but_is_not_tested(cli, corpus):
    write_texts(corpus, [9], words=400)
    found = cli("classify", corpus, "--format", "json").json
    assert found["untested"] == ["writer-9"] and len(found["works"]) == 13


def test_a_stored_corpus_gives_the_same(cli, corpus):
    assert cli("ingest", "texts", corpus, "--name", "kept").status == 0
    stored, read = (cli("classify", each, "--format", "json").json for each in ("kept", corpus))
    assert [work["lead"] for work in stored["works"]] == [work["lead"] for work in read["works"]]


def test_single_works_are_refused_with_the_remedy(cli, tmp_path):
    outcome = cli("classify", write_texts(tmp_path / "few", range(4)))
    assert outcome.status == 1 and "two authors with two works each" in outcome.err
