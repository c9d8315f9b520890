"""A case keeps a bounded sample of a large source, and says so."""

import csv
import random
import textwrap
from collections import Counter
from pathlib import Path

import pytest
from support import EXAMPLES

import whosehand
from whosehand import Document
from whosehand.casework.cleaning.questions import dispute_of
from whosehand.corpus.omissions import BEYOND_SAMPLE
from whosehand.errors import WhosehandError
from whosehand.readers import texts as reader
from whosehand.workspace.cases import reference, roles, sources
from whosehand.workspace.cases.intake import Intake
from whosehand.workspace.cases.samples import Sampler
from whosehand.workspace.context import Context

WORDS = " ".join(p.read_text() for p in sorted((EXAMPLES / "case").rglob("*.txt"))).split()


@pytest.fixture(autouse=True)
def _small_limits(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    limits = {"REFERENCE_WORDS": 6000, "REFERENCE_AUTHORS": 10, "_HELD_AUTHORS": 25}
    for name, value in limits.items():
        monkeypatch.setattr(reference, name, value)
    monkeypatch.setattr(roles, "WRITER_WORDS", 3000)


def written(author, texts, words=100):
    draw = random.Random(author)
    return [Document(" ".join(draw.choices(WORDS, k=words)), author=author) for _ in range(texts)]


def taken(questioned, known, reference=None, by=()):
    intake = Intake(Context(":memory:", lambda *_: None))
    intake.questioned(questioned, together=True)
    intake.known(known, by)
    intake.reference(reference)
    return intake


def texts_in(intake, role):
    return [(e.author, intake.texts[e.digest]) for e in intake.exhibits if e.role == role]


def table(documents):
    with Path("all.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("author", "text"), *((d.author, d.text) for d in documents)])
    return "all.csv"


@pytest.mark.parametrize("authors", [3, 20, 40])
def test_neither_order_nor_layout_changes_the_sample(authors):
    draw = random.Random(authors)
    others = [d for n in range(authors) for d in written(f"a{n}", draw.randint(1, 90), 60 + n)]
    known = written("sam", 80)
    wrapped = [
        [Document(textwrap.fill(d.text, break_on_hyphens=False), author=d.author) for d in each]
        for each in (draw.sample(known, len(known)), draw.sample(others, len(others)))
    ]
    one, other = taken(written("q", 1), known, others), taken(written("q", 1), *wrapped)
    for role, given, most in (("known", known, 3100), ("reference", others, 7000)):
        kept = sorted(texts_in(one, role))
        assert kept == sorted((who, " ".join(text.split())) for who, text in texts_in(other, role))
        words = sum(len(text.split()) for _, text in kept)
        beyond = sum(e.left_out.get(BEYOND_SAMPLE, 0) for e in one.exhibits if e.role == role)
        assert most / 2 < words <= most
        assert words + beyond == sum(len(d.text.split()) for d in given)


def test_authors_with_several_texts_in_the_language_come_first():
    german = "Wir sind gestern mit dem Zug nach Hause gefahren und haben nichts gegessen. " * 9
    others = [d for n in range(10) for d in written(f"several {n}", 5)]
    others += [d for n in range(6) for d in written(f"single {n}", 1, 900)]
    others += [Document(f"{german}{n} {m}", author=f"de {n}") for n in range(6) for m in range(9)]
    kept = texts_in(taken(written("q", 1), written("sam", 4), others), "reference")
    assert Counter(author for author, _ in kept) == {f"several {n}": 5 for n in range(10)}


def test_a_message_that_is_sent_again_and_again_does_not_fill_the_sample():
    known = [Document(f"ok {n}", author="sam") for n in range(12) for _ in range(700)]
    assert len(set(texts_in(taken(written("q", 1), known), "known"))) == 12


def test_a_copy_or_a_quoted_text_is_found_though_chance_would_let_it_go():
    known = written("sam", 600)
    asked = Document(f"{written('q', 1, 200)[0].text} {known[7].text}")
    intake = taken(asked, known)
    assert dispute_of(intake.exhibits, intake.texts, True).questions[0].words == 200
    others = [*written("sam", 600, 150), *written("ann", 5)]
    intake = taken(asked, Document(textwrap.fill(others[7].text)), others)
    assert list(dispute_of(intake.exhibits, intake.texts, True).questions[0].reference) == ["ann"]


def numbered(name, words, author):
    return Document(" ".join(f"{name}-{n}" for n in range(words)), author=author)


def test_a_reference_within_the_limit_is_kept_whole_however_uneven(monkeypatch):
    monkeypatch.setattr(reference, "_LONGEST_TEXT", 2000)
    others = [numbered("a", 4000, "ann"), *written("bo", 400, 3), *written(None, 8)]
    kept = texts_in(taken(written("q", 1), written("sam", 4), others), "reference")
    assert kept == [(each.author, each.text) for each in others]


def test_long_texts_share_their_authors_words_in_passages_from_all_over(monkeypatch):
    monkeypatch.setattr(reference, "REFERENCE_WORDS", 37_000)
    monkeypatch.setattr(reference, "_LONGEST_TEXT", 20_000)
    others = [numbered("a", 30_000, "ann"), numbered("b", 90_000, "ann")]
    others += [numbered("c", 50_000, "cy"), numbered("d", 5000, "di")]
    one, other = (
        sorted(texts_in(taken(written("q", 1), written("sam", 4), each), "reference"))
        for each in (others, others[::-1])
    )
    assert one == other
    assert [len(text.split()) for _, text in one] == [8000, 8000, 16_000, 5000]
    starts = [int(passage.split()[0][2:]) for passage in one[1][1].split("\n\n")]
    assert [start * 4 // 90_000 for start in starts] == [0, 1, 2, 3]


def test_the_passages_of_a_long_text_hold_its_copy_of_a_known_one_and_no_licence():
    known, words = written("sam", 1, 400), numbered("a", 40_000, "").text
    licence = "*** END OF THE PROJECT GUTENBERG EBOOK ***\n" + "licence " * 30_000
    book = Document(f"{known[0].text} {words}\n{licence}", author="alias")
    ((_, text),) = texts_in(taken(written("q", 1), known, book), "reference")
    assert (known[0].text in text, "licence" in text, len(text.split())) == (True, False, 6000)


def test_one_source_in_two_roles_is_read_once(monkeypatch):
    source = table(d for n in range(5) for d in written(f"a{n}", 3))
    read, read_file = [], reader.read_file
    monkeypatch.setattr(reader, "read_file", lambda *a, **k: read.append(1) or read_file(*a, **k))
    intake = taken(written("q", 1), source, f"./{source}", by=["a3"])
    assert ({author for author, _ in texts_in(intake, "known")}, read) == ({"a3"}, [1])


def test_what_is_held_does_not_grow_with_what_is_read():
    sample = Sampler(100, most_strata=5)
    for place in range(9000):
        sample.add(f"a{place % 9}", place, Document(f"Message {place} has only these few words."))
        assert sum(len(stratum.texts) for stratum in sample.strata.values()) <= 5 * 22


def test_a_case_says_what_was_sampled_stores_only_that_and_replays(cli):
    source = table(d for n in range(12) for d in written(f"a{n}", 50))
    letter = EXAMPLES / "case/letter.txt"
    result = cli(
        "verify", letter, source, "--known-by", "a3", "--reference", source, "--format", "json"
    )
    assert "leaves out 2,000 words" in " ".join(result.json["warnings"])
    with whosehand.open() as workspace:
        replay = workspace.replay(result.json["case"])
    assert replay.same
    assert len(replay.case.exhibits) < 110


def test_authors_in_a_metadata_table_are_writers():
    Path("known").mkdir()
    for name in "ab":
        Path(f"known/{name}.txt").write_text(written(name, 1)[0].text, "utf-8")
    Path("known/metadata.csv").write_text("file,author\na,Ann\nb,Bo\n")
    with pytest.raises(WhosehandError, match=r"2 writers: Ann \(1\), Bo \(1\)"):
        texts_in(taken(written("q", 1), "known"), "known")
    assert texts_in(taken(written("q", 1), "known", by=["bo"]), "known") == [
        ("Bo", written("b", 1)[0].text)
    ]


def test_a_corpus_past_the_limit_is_refused_while_it_is_read(monkeypatch):
    monkeypatch.setattr(sources, "MOST_TEXTS", 10)
    with Path(table(written("ann", 20))).open("a") as file:
        file.write("a,row,too,long\n")
    with (
        whosehand.open(":memory:") as workspace,
        pytest.raises(WhosehandError, match="of 10 texts"),
    ):
        workspace.cluster("all.csv")
