import hashlib
import json
import tracemalloc
from collections import Counter

import pytest

from whosehand.errors import WhosehandError
from whosehand.readers import limits
from whosehand.readers.pan.problems import read_problems

PROBLEM = {"EN01/unknown.txt": "Who wrote this?", "EN01/known01.txt": "I wrote that."}


def texts(problem):
    return problem.questioned.text, [document.text for document in problem.known]


def pairs(*records):
    return "".join(json.dumps({"id": key, "pair": pair}) + "\n" for key, *pair in records)


def test_pan14(corpora):
    problems = list(read_problems(corpora / "pan14-train"))
    assert Counter((p.language, p.genre) for p in problems) == {
        ("dutch", "essays"): 96,
        ("dutch", "reviews"): 100,
        ("english", "essays"): 200,
        ("english", "novels"): 100,
        ("greek", "articles"): 100,
        ("spanish", "articles"): 100,
    }
    assert Counter(p.truth for p in problems) == {True: 348, False: 348}
    assert sum(len(p.known) for p in problems) == 1688
    first, last = problems[0], problems[-1]
    assert (first.name, first.truth, last.name, len(last.known)) == ("DE001", True, "SP100", 5)
    original = (corpora / "pan14-train/dutch-essays/DE001/unknown.txt").read_bytes()
    assert first.questioned.original == hashlib.sha256(original).hexdigest()
    assert first.questioned.text.split() == original.decode("utf-8-sig").split()
    assert not any({"\ufeff", "\r"} & set(p.questioned.text) for p in problems)


def test_pan13_has_its_truth_in_answers_txt(corpora):
    problems = list(read_problems(corpora / "pan13-train"))
    assert Counter(p.truth for p in problems) == {True: 18, False: 17}
    first, last = problems[0], problems[-1]
    assert (first.name, first.truth, len(first.known), first.language) == ("EN04", True, 4, None)
    assert last.name == "SP10"


def test_pairs_give_the_same_problems_as_folders(corpora):
    folders = list(read_problems(corpora / "pan15-train"))
    assert Counter(p.language for p in folders) == dict.fromkeys(
        ["dutch", "english", "greek", "spanish"], 100
    )
    expected = [(p.name, p.truth, texts(p)) for p in folders if p.language == "english"]
    for source in ("pan15-english-pairs", "pan15-english-pairs/pairs.jsonl"):
        assert [(p.name, p.truth, texts(p)) for p in read_problems(corpora / source)] == expected


def test_names_as_people_leave_them(tree):
    source = tree(
        {
            "my córpus/wrap/case 1/Unknown.TXT": "q",
            "my córpus/wrap/case 1/known10.txt": "ten",
            "my córpus/wrap/case 1/Known2.txt": "two",
            "my córpus/wrap/case 1/known01.txt": "one",
            "my córpus/wrap/case 1/.DS_Store": b"\0\1",
            "my córpus/wrap/case 1/Thumbs.db": b"\0\1",
            "my córpus/wrap/Truth.TXT": "case 1 yes",
            "my córpus/wrap/Contents.json": '{"language": "NL", "genre": "Essays"}',
            "__MACOSX/wrap/case 1/._Unknown.TXT": b"\0",
        }
    )
    (problem,) = read_problems(source)
    assert texts(problem) == ("q", ["one", "two", "ten"])
    assert (problem.name, problem.truth) == ("case 1", True)
    assert (problem.language, problem.genre) == ("dutch", "essays")


def test_one_problem_folder_is_a_source(tree):
    assert [p.name for p in read_problems(tree(PROBLEM) / "EN01")] == ["EN01"]


def test_nested_zips(tree, zipped):
    inner = zipped({name.replace("/", "\\"): text for name, text in PROBLEM.items()})
    outer = zipped({"english.zip": inner, "truth.txt": "EN01 N"})
    (problem,) = read_problems(tree({"all.zip": outer}) / "all.zip")
    assert problem.truth is False
    assert problem.questioned.path.endswith("all.zip/english.zip/EN01/unknown.txt")


def test_pan20_file_names_in_a_zip(tree, zipped):
    files = {
        "pan20-small.jsonl": pairs(("a", "known", "questioned")),
        "pan20-small-truth.jsonl": '{"id": "a", "same": true, "authors": ["1", "1"]}',
    }
    (problem,) = read_problems(tree({"x.zip": zipped(files)}))
    assert (texts(problem), problem.truth) == (("questioned", ["known"]), True)
    assert problem.known[0].author is None  # an author from the truth would leak it


def test_a_repeat_is_dropped_and_a_namesake_refused(tree, zipped):
    assert len(list(read_problems(tree({**PROBLEM, "copy.zip": zipped(PROBLEM)})))) == 1
    other = zipped({**PROBLEM, "EN01/unknown.txt": "Another."})
    with pytest.raises(WhosehandError, match="Two different problems are named EN01"):
        list(read_problems(tree({"copy.zip": other})))


def test_what_is_left_out_is_named(tree, caplog):
    extras = {"EN02/letter.txt": "x", "README": "x", "contents.json": '{"problems": ["EN03"]}'}
    assert len(list(read_problems(tree(PROBLEM | extras)))) == 1
    assert "letter.txt" in caplog.text
    assert "EN03" in caplog.text
    assert "README" not in caplog.text


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"EN02/known01.txt": "k"}, "EN02 has no unknown text"),
        ({"EN02/unknown.txt": "q"}, "EN02 has no known text"),
        ({"EN01/unknown2.txt": "q"}, "EN01 has 2 unknown texts"),
        ({"EN01/knwon02.txt": "k"}, "knwon02.txt is neither"),
        ({"EN01/known02.txt": "\ufeff \n"}, "known02.txt is empty"),
        ({"truth.txt": "EN01 Y\nEN02 N"}, "names EN02, but there is no such problem"),
        ({"truth.txt": "EN01 Y", "truth.json": '{"EN01": "N"}'}, "EN01 contradicts"),
        ({"contents.json": "{"}, "contents.json is not valid JSON"),
        ({"pairs.jsonl": pairs(("a", "only one"))}, 'line 1: expected an "id" and a "pair"'),
        ({"pairs.jsonl": pairs(("a", "x", "y")) + '{"id": "b", "pa'}, "line 2 is not valid JSON"),
        ({"pairs.jsonl": pairs(("a", "x\0", "y"))}, "a/known holds NUL"),
        ({"pairs.jsonl": pairs(("a", "x", ""))}, "a/unknown is empty"),
        ({"pairs.jsonl": b'{"id": "a", "pair": ["caf\xe9", "y"]}'}, "Save it again as UTF-8"),
    ],
)
def test_faults(tree, files, message):
    with pytest.raises(WhosehandError, match=message):
        list(read_problems(tree(PROBLEM | files)))


def test_no_problems(tree):
    with pytest.raises(WhosehandError, match="holds no PAN problems"):
        list(read_problems(tree({"a.txt": "text"})))


def test_pairs_in_utf16_with_a_lone_surrogate(tree):
    content = pairs(("a", "cut \ud83d", "line\u2028end\r\n")).encode("utf-16")
    (problem,) = read_problems(tree({"pairs.jsonl": content}))
    assert texts(problem) == ("line\u2028end\n", ["cut \ufffd"])


def test_pairs_stream(tree):
    source = tree({"pairs.jsonl": pairs(*((i, "a " * 5000, "b " * 5000) for i in range(1000)))})
    tracemalloc.start()
    try:
        count = sum(1 for _ in read_problems(source))
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert count == 1000
    assert peak < (source / "pairs.jsonl").stat().st_size / 10


def test_a_line_has_a_limit(tree, monkeypatch):
    monkeypatch.setattr(limits, "LINE_CHARACTERS", 100)
    with pytest.raises(WhosehandError, match="line 1, is past the limit of 100 characters"):
        list(read_problems(tree({"pairs.jsonl": pairs(("a", "x" * 100, "y"))})))


def test_pan_2022s_tags_are_line_breaks_and_nothing_else_changes(tree):
    chat = "26/12/2024, 14:54 - Sam: One\n> Two\n"
    pair = '{"id": "a", "pair": ["One<nl>two<new>three <addr1_FN>", "b"]}'
    source = tree({"pairs.jsonl": pair, "P/known1.txt": chat, "P/unknown.txt": "b"})
    texts = [problem.known[0].text for problem in read_problems(source)]
    assert texts == [chat, "One\ntwo\nthree <addr1_FN>"]
