"""Making a background, its file, and the one that is shipped."""

import json
import runpy
import zipfile
from pathlib import Path

import numpy as np
import pytest
from support import EXAMPLES, ROOT, prose
from whosehand.style.background_file import LARGEST, SHIPPED, pack, shipped

import whosehand
from whosehand import Document
from whosehand.features.text import Text
from whosehand.studies.background import trials
from whosehand.style.views import WORDS
from whosehand.workspace.cases.backgrounds import read_background

CASE = EXAMPLES / "case"
SECRET = "zanzibar quokka"


def table(path, authors):
    rows = (
        {
            "author": f"writer {author}",
            "text": prose(author, work, 400) + f" {SECRET}" * (author < 2),
        }
        for author in authors
        for work in range(4)
    )
    path.write_text("\n".join(json.dumps(row | {"language": "en"}) for row in rows))
    return path


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    folder = tmp_path_factory.mktemp("background")
    with pytest.MonkeyPatch.context() as patch, whosehand.open(":memory:") as workspace:
        patch.setattr(trials, "_MOST_DRAWS", 12)
        made = workspace.train_background(
            table(folder / "notes.jsonl", range(40)), folder / "b.npz"
        )
    return folder / "b.npz", made


def verify(questioned, known, **options):
    with whosehand.open(":memory:") as workspace:
        return workspace.verify(Document(questioned), Document(known), **options)


def test_ones_own_background_tells_new_authors_apart_with_no_reference(own):
    file, made = own
    assert [(each.genre, each.learning_authors, each.calibration_authors) for each in made] == [
        ("notes", 20, 20)
    ]
    same, strangers = (
        [verify(prose(a + shift, 0), prose(a, 1, 900), background=file) for a in range(100, 106)]
        for shift in (0, 50)
    )
    assert np.mean([case.evidence.log10_lr for case in same]) > 0.5
    assert max(case.evidence.log10_lr for case in strangers) < 0.5
    assert same[0].versions["background"] == made.fingerprint != shipped("english").fingerprint


def test_the_file_is_plain_arrays_and_lists_nothing_that_few_authors_wrote(own):
    background = read_background(own[0])
    assert pack(background) == own[0].read_bytes()
    with np.load(own[0], allow_pickle=False) as arrays:
        assert {arrays[name].dtype.kind for name in arrays} <= set("iuf")
    listed = background.space.model.views["words and pairs"].vocabulary
    assert listed.contains(WORDS.count(Text("the river")).keys).all()
    assert not listed.contains(WORDS.count(Text(SECRET)).keys).any()


def test_a_case_names_its_background_and_a_replay_uses_it_from_any_folder(cli, own, monkeypatch):
    Path("mine.npz").write_bytes(own[0].read_bytes())
    texts, database = (CASE / "letter.txt", CASE / "known"), Path("cases.db").absolute()
    names = [
        cli("verify", *texts, *choice, "--db", database, "--format", "json").json["case"]
        for choice in ([], ["--background", "none"], ["--background", "mine.npz"])
    ]
    assert len(set(names)) == 3
    monkeypatch.chdir(own[0].parent)
    assert cli("replay", names[2], "--db", database).status == 0


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["background", "train", CASE / "others", "--to", "b.npz"], "at least 24 authors"),
        (["background", "train", CASE / "known", "--to", "b.npz"], "texts with authors"),
        (["background", "train", CASE / "others", "--to", "notes.txt"], "is not a background"),
        (["background", "show", "notes.txt"], "is no background"),
        (["background", "show", "cut.npz"], "is damaged"),
        (["background", "show", "other.npz"], "is no background"),
        (["verify", "notes.txt", CASE / "known", "--background", "gone.npz"], "Cannot read"),
    ],
)
def test_a_mistake_gets_one_message(cli, arguments, words):
    Path("notes.txt").write_text(prose(1, 1))
    Path("cut.npz").write_bytes(SHIPPED["english"].read_bytes()[:100_000])
    zipfile.ZipFile("other.npz", "w").close()
    outcome = cli(*arguments)
    assert outcome.status and words in outcome.err and not outcome.out
    assert Path("notes.txt").read_text() == prose(1, 1)
    assert not Path("b.npz").exists()


def test_a_background_is_refused_for_another_language():
    french = "Je vous écris au sujet des vélos qui encombrent notre entrée depuis le {}, et {}. "
    sides = (
        " ".join(french.format(word, at) for at, word in enumerate(words.split()))
        for words in ("printemps soir matin lundi", "mardi jour dimanche déjeuner")
    )
    with pytest.raises(whosehand.UsageError, match="for English, and the case is in French"):
        verify(
            next(sides),
            next(sides).replace("vélos qui", "chats, lesquels"),
            background=SHIPPED["english"],
        )


def test_the_shipped_one_is_small_and_is_part_of_the_verifiers_key(cli):
    shown = cli("background", "show", "--format", "json").json
    assert len(shown["genres"]) == 8
    assert len(SHIPPED["english"].read_bytes()) < LARGEST
    from whosehand.verifiers.casework import Casework

    assert list(Casework().resources.values()) == [shown["fingerprint"]]


@pytest.mark.parametrize(("genre", "most"), [("english-reviews", 0.55), ("english-usenet", 0.65)])
def test_it_keeps_its_accuracy_on_real_authors_that_it_never_met(corpora, genre, most):
    protocol = runpy.run_path(str(ROOT / "benchmarks" / "protocol.py"))
    authors = protocol["read"](corpora, genre)
    ratios = [], [], []
    for draw in protocol["draws"](authors, protocol["reported"](authors), 20):
        for found, texts in zip(ratios, (draw.same, draw.random, draw.near), strict=True):
            found.append(verify(texts[0], "\n".join(draw.known)).evidence.log10_lr or 0)
    figures = protocol["figures"](*ratios)
    assert figures["Cllr"] < most and figures["found"] >= 0.2 and figures["near same"] <= 0.05
