import shutil

from support import EXAMPLES, prose, write_pan, write_texts

GERMAN = "Der Zug kam heute wieder viel zu spät, und niemand wusste, warum das so war. " * 12


def findings(cli, *corpora):
    return cli("audit", *corpora, "--format", "json").json


def test_a_clean_corpus_has_no_findings(cli, tmp_path):
    write_pan(tmp_path / "pan")
    cli("ingest", "pan", "pan", "--name", "c")
    assert cli("audit", "c").out == "No findings.\n"


def test_each_planted_fault_is_found(database, cli, tmp_path):
    pan = write_pan(tmp_path / "pan", [*range(0, 20, 2), 1, 3])
    (pan / "P000/unknown.txt").write_text((pan / "P000/known01.txt").read_text() + " The end.")
    (pan / "P002/unknown.txt").write_text(GERMAN)
    (pan / "P004/unknown.txt").write_text("We walked to the river in the morning.")
    shutil.copytree(pan / "P006", pan / "P100")
    shutil.copytree(pan / "P008", pan / "P101")
    with (pan / "truth.txt").open("a") as truth:
        truth.write("P100 N\n")
    cli("ingest", "pan", "pan", "--name", "c")
    found = {each["check"]: " ".join(each["items"]) for each in findings(cli, "c")}
    assert found.pop("near duplicates").count("P000") == 4
    assert found.pop("wrong language").endswith("P002/unknown.txt")
    assert found.pop("short texts").endswith("P004/unknown.txt")
    assert found == {
        "shared texts": "P006 P008 P100 P101",
        "answer given away": "P000",
        "repeated problems": "P100 P101",
        "contradictory truth": "P006 P100",
        "missing truth": "P101",
        "unbalanced truth": "",
    }


def test_length_as_a_shortcut(cli, tmp_path):
    pan = write_pan(tmp_path / "pan")
    for number in range(0, 24, 2):
        (pan / f"P{number:03}/unknown.txt").write_text(prose(number, "unknown", 400))
    cli("ingest", "pan", "pan", "--name", "c")
    first = findings(cli, "c")[0]
    assert (first["check"], first["figure"]) == ("shortcut", 1)
    assert "length of the unknown text" in first["finding"]


def test_overlap_between_two_corpora(cli, tmp_path):
    first, second = write_pan(tmp_path / "a", range(4)), write_pan(tmp_path / "b", range(3, 7))
    (second / "P004/unknown.txt").write_text((first / "P000/unknown.txt").read_text()[:900])
    for name in "ab":
        cli("ingest", "pan", name, "--name", name)
    assert [each["finding"] for each in findings(cli, "a", "b")] == [
        "2 of 11 texts are also in 'b'.",
        "1 of 11 texts have a near copy in 'b'.",
        "1 of 4 problems are also in 'b'.",
    ]
    assert cli("audit", "a", "a").status == 2


def test_a_text_that_two_problems_resemble_in_another_corpus_does_not_tie_them(cli, tmp_path):
    first, second = write_pan(tmp_path / "a", range(2)), write_pan(tmp_path / "b", range(2, 4))
    both = " ".join(path.read_text() for path in first.glob("*/unknown.txt"))
    (second / "P002/unknown.txt").write_text(both)
    for name in "ab":
        cli("ingest", "pan", name, "--name", name)
    assert [each["check"] for each in findings(cli, "a", "b")] == ["overlap"]


def test_texts_without_problems(cli, tmp_path):
    write_texts(tmp_path / "a", [1, 2])
    write_texts(tmp_path / "b", [2, 3])
    shutil.copy("a/writer-1/0.txt", "a/writer-2/1.txt")
    for name in "ab":
        cli("ingest", "texts", name, "--name", name, "--authors", "folder")
    found = findings(cli, "a", "b")
    assert [each["check"] for each in found] == ["two authors", "overlap", "overlap"]
    assert found[-1]["items"] == ["writer-2"]


def test_the_examples_share_texts_and_have_no_other_fault(cli):
    cli("ingest", "pan", EXAMPLES / "pan", "--name", "c")
    assert [each["check"] for each in findings(cli, "c")] == ["shared texts"]


def test_the_known_traps_of_pan_2014_and_2015(cli, corpora):
    found = []
    for group in "pan14-train/english-novels", "pan15-train/spanish", "pan15-train/dutch":
        cli("ingest", "pan", corpora / group, "--name", group)
        found.append(findings(cli, group)[0]["finding"])
    assert found[0].startswith("200 files hold 57 distinct texts")
    assert found[1].startswith("500 files hold 42 distinct texts")
    assert found[2].startswith("The length of the unknown text alone predicts the truth: AUC 0.72")


def test_a_trait_with_many_ties_is_found_as_a_shortcut(cli, tmp_path):
    """Two known texts in 22 of 100 same-author problems and in none of 100 others: p = 7e-7."""
    pan = write_pan(tmp_path / "pan", range(0, 600, 3), words=30)
    for number in range(0, 22 * 24, 24):
        (pan / f"P{number:03}/known02.txt").write_text(prose(number, 1, 30))
    cli("ingest", "pan", "pan", "--name", "c")
    (found,) = [each for each in findings(cli, "c") if "number of known" in each["finding"]]
    assert (found["check"], round(found["figure"], 2)) == ("shortcut", 0.61)
