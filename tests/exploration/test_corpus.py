"""The style distance, what counts as a text, and what is stored."""

import json
import lzma
import random
import textwrap
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score
from support import EXAMPLES, prose, write_texts

import whosehand
from whosehand import Document
from whosehand.features.sets import FeatureSet
from whosehand.features.tables import Bundle
from whosehand.readers.texts import read_texts

PIECES = list(read_texts([EXAMPLES / "case/others"]))
AUTHORS = [piece.author for piece in PIECES]


@pytest.fixture
def memory():
    with whosehand.open(":memory:") as opened:
        yield opened


def test_the_groups_are_the_authors_and_owe_nothing_to_names_order_or_layout(memory):
    clusters = memory.cluster(PIECES)
    assert adjusted_rand_score(AUTHORS, clusters.groups) == 1
    order = random.Random(0).sample(range(30), 30)
    retyped = [Document(textwrap.fill(PIECES[at].text, 60).replace("'", "’")) for at in order]
    for measure in ("style", "burrows"):
        expected = memory.distances(PIECES, measure).matrix[np.ix_(order, order)]
        assert memory.distances(retyped, measure).matrix == pytest.approx(expected, abs=1e-3)


def test_polish_novels_fall_by_author(memory, corpora):
    with lzma.open(corpora / "authors/polish-novels.jsonl.xz", "rt", encoding="utf-8") as lines:
        novels = list(map(json.loads, lines))
    openings = [Document(" ".join(novel["text"].split()[:3000])) for novel in novels]
    groups = memory.cluster(openings, groups=34).groups
    assert adjusted_rand_score([novel["author"] for novel in novels], groups) >= 0.63


def test_a_long_text_is_sampled_from_end_to_end(memory):
    short = [Document(prose(author, at, 600)) for author in range(4) for at in range(2)]
    clusters = memory.cluster([*short, Document(prose(0, 9, 2000) + f" {prose(1, 9, 5000)}" * 9)])
    assert "90,000 characters" in clusters.method
    assert clusters.distances.matrix[-1, :-1].argmin() in (2, 3)


@pytest.mark.parametrize("times", [1, 100])
def test_a_gutenberg_licence_is_not_counted(memory, times):
    book = f"{PIECES[0].text}\n" * times
    licence = f"\n\n*** END OF THE PROJECT GUTENBERG EBOOK X ***\n\n{prose('lawyer', 0)}"
    wrapped = [Document(book + licence), *PIECES[1:9]]
    plain = memory.distances([Document(book), *PIECES[1:9]], "eder").matrix
    assert memory.distances(wrapped, "eder").matrix == pytest.approx(plain)


def test_a_misfiled_text_is_found_though_its_own_work_and_a_copy_lie_nearer(memory):
    def filed(name, text, author, work=None):
        return Document(text, name, author=author, metadata={"work": work} if work else {})

    texts = [filed(f"{a}{at}", prose(a, at, 500), a) for a in "abcd" for at in range(3)]
    texts += [filed(f"part{at}", prose("stranger", at, 500), "a", "novel") for at in range(2)]
    texts += [filed(name, prose("b", 9, 500), "c") for name in ("misfiled", "copy")]
    texts += [filed("unsigned", prose("d", 9, 500), None)]
    found = memory.explore(texts)
    rows = {row["text"]: row for row in found}
    assert rows["misfiled"]["astray"] and rows["misfiled"]["nearest_author"] == "b"
    assert not rows["part0"]["nearest"].startswith("part")
    assert (rows["unsigned"]["nearest_author"], rows["unsigned"]["astray"]) == ("d", False)
    assert not any(rows[f"d{at}"]["astray"] for at in range(3))
    assert found.copies == [(14, 15)]


def test_short_messages_are_joined_but_keep_their_rows(memory, caplog):
    messages = [
        Document(prose(a, at, 10), f"chat#{a}{at}", author=a) for a in "abc" for at in range(90)
    ]
    poem = Document(prose("d", 0, 30), "poem", author="d")
    clusters = memory.cluster([*messages, poem, Document("1, 2, 3!", "sums")])
    assert 6 < len(clusters.texts) < 14
    assert sorted(row["text"] for row in clusters) == sorted(d.path for d in [*messages, poem])
    assert "270 short messages were joined" in caplog.text
    assert "no words: sums." in caplog.text and "by chance: d: poem." in caplog.text
    assert len(memory.cluster(messages, "cosine", by="text").texts) == 270


def test_works_and_authors_can_be_compared_whole(memory):
    parts = [
        Document(prose(a, f"{w}{at}"), author=a, metadata={"work": f"{a}-{w}"})
        for a in "abc"
        for w in "xy"
        for at in range(2)
    ]
    joined = [Document(f"{parts[at].text}\n{parts[at + 1].text}") for at in range(0, 12, 2)]
    for measure in ("style", "burrows"):
        works = memory.distances(parts, measure, by="work")
        assert [text.name for text in works.texts] == ["a-x", "a-y", "b-x", "b-y", "c-x", "c-y"]
        assert works.matrix == pytest.approx(memory.distances(joined, measure).matrix)
    assert [text.name for text in memory.distances(parts, by="author").texts] == ["a", "b", "c"]


def test_a_contrast_takes_several_authors_or_a_column(memory):
    kinds = [
        Document(p.text, metadata={"Mood": "calm" if p.author < "writer-03" else "cross"})
        for p in PIECES
    ]
    by_column = memory.contrast(kinds, "calm", column="mood")
    by_names = memory.contrast(PIECES, "writer-01+writer-02")
    assert by_names.sides == ("writer-01 + writer-02", "the other texts")
    assert [(m.feature, m.zeta) for m in by_column] == [(m.feature, m.zeta) for m in by_names]
    habits = memory.contrast(PIECES, ["writer-02"], "writer-03")
    assert {"!", "of the"} <= {m.feature for m in habits if m.kind == "habit"}
    assert not {"t", "s", "ll"} & {m.feature for m in habits}


@pytest.mark.parametrize(
    "texts",
    [
        ["The same few words."] * 4,
        ["One two.", "Three four.", "Five six."],
        ["a b", "猫が好きです。犬も好きです。" * 50, prose(1, 1), prose(1, 1)],
    ],
    ids=["identical", "nothing shared", "mixed"],
)
def test_a_degenerate_corpus_gives_finite_results_and_a_page(memory, texts):
    documents = [Document(text, author=f"w{at % 2}") for at, text in enumerate(texts)]
    with np.errstate(divide="raise", invalid="raise"):
        for measure in ("style", "burrows", "cosine", "eder", "minmax"):
            assert np.isfinite(memory.cluster(documents, measure).distances.matrix).all()
            assert np.isfinite(memory.map(documents, measure=measure).points).all()
        found = memory.explore(documents)
    assert len({row["text"] for row in found}) == len(texts)
    whosehand.write_page(found, "page.html")
    assert "poor yardstick" in Path("page.html").read_text()


def test_results_are_data_frames(memory):
    assert pd.DataFrame(memory.cluster(PIECES)).shape == (30, 3)
    assert pd.DataFrame(memory.distances(PIECES, "eder")).shape == (435, 5)
    assert list(pd.DataFrame(memory.map(PIECES))) == ["text", "author", "x", "y"]
    assert pd.DataFrame(memory.contrast(PIECES, "writer-01")).zeta.max() > 0.5


def test_a_folder_leaves_no_database(cli):
    assert cli("explore", write_texts(Path("texts"), range(3), 3)).status == 0
    assert [path.name for path in Path().iterdir()] == ["texts"]


def test_a_stored_corpus_is_counted_once_and_erased_whole(workspace, monkeypatch):
    def rows():
        return {table.table: table.rows for table in workspace.info().tables}

    workspace.ingest_texts([write_texts(Path("texts"), range(3), 3, 300)], "stored")
    before = rows()
    from_files = workspace.explore("texts")
    assert rows() == before
    first = workspace.explore("stored")
    assert rows()["feature_counts"] > before["feature_counts"]
    with monkeypatch.context() as patch:
        patch.setattr(Bundle, "ngrams", lambda *_: pytest.fail("counted again"))
        patch.setattr(FeatureSet, "count", lambda *_: pytest.fail("counted again"))
        again = workspace.explore("stored")
    assert list(again) == list(first)
    assert again.clusters.distances.matrix == pytest.approx(from_files.clusters.distances.matrix)
    assert not workspace.check()
    workspace.remove("corpus", "stored")
    assert rows()["feature_counts"] == rows()["chunks"] == 0
