"""Making a background, what its file gives away, damaged and older files, and the shipped one."""

import io
import json
import lzma
import runpy
import zipfile
from pathlib import Path

import numpy as np
import pytest
from support import EXAMPLES, ROOT, prose

import whosehand
from whosehand import Document
from whosehand.casework.background.privacy import anonymous
from whosehand.features.vocabulary import Vocabulary
from whosehand.style.background import LARGEST, MARK, SHIPPED, pack, shipped, unpack
from whosehand.style.counting import VIEW_OF_KIND, VIEWS, count
from whosehand.style.views import MASKED
from whosehand.style.word_lists import word_list
from whosehand.workspace.cases.backgrounds import read_background

CASE = EXAMPLES / "case"
FIRST_FORMAT = lzma.decompress((Path(__file__).parent / "frozen/background-1.npz.xz").read_bytes())
# A sentence in ten authors' texts, a disclaimer in all, and a name that all use in their own words.
SECRET = "Ulyxa Quobbsk was diagnosed with syzygial xanthopsia."
DISCLAIMER = "jaundiced puzzlers muzzle bumpy jackdaws."
NAME = "Zbigniewicz"


def text_by(author, work):
    text = prose(author, work, 400).replace(" the ", f" {NAME} ", 2)
    return text.replace(". ", f". {SECRET * (author < 10)} {DISCLAIMER * (work == 1)} ", 1)


def table(path, authors, language="en"):
    rows = (
        {"author": f"writer {author}", "text": text_by(author, work), "language": language}
        for author in authors
        for work in range(4)
    )
    path.write_text("\n".join(map(json.dumps, rows)))
    return path


@pytest.fixture(scope="module", params=["en", "la"])
def own(tmp_path_factory, request):
    """In a language with a word list, and in one without."""
    folder = tmp_path_factory.mktemp("background")
    with whosehand.open(":memory:") as workspace:
        source = table(folder / "notes.jsonl", range(40), request.param)
        return folder / "b.npz", workspace.train_background(source, folder / "b.npz")


def verify(questioned, known, language=None, **options):
    about = {"metadata": {"language": language}} if language else {}
    with whosehand.open(":memory:") as workspace:
        return workspace.verify(Document(questioned, **about), Document(known, **about), **options)


def ratios(file, language="en"):
    """Of six new authors, and of six strangers."""
    return [
        [
            verify(
                prose(a + shift, 0), prose(a, 1, 400), language, background=file
            ).evidence.log10_lr
            for a in range(100, 106)
        ]
        for shift in (0, 50)
    ]


def test_ones_own_background_tells_new_authors_apart_with_no_reference(own):
    file, made = own
    (genre,) = made
    assert (genre.genre, genre.learning_authors, genre.calibration_authors) == ("notes", 30, 10)
    assert genre.cllr < 0.5
    same, strangers = ratios(file, made.language)
    assert np.mean(same) > 0.5 > max(strangers)


def test_no_name_or_passage_is_in_the_file(own):
    writers = read_background(own[0]).writers
    listed = Vocabulary(np.append(writers.rates.keys, np.uint64(2**48 - 1)))
    usual = count([prose(author, 9, 3000) for author in range(9)], writers.kept)
    assert listed.contains(count(["the river"], writers.kept).keys).mean() > 0.9
    for planted in (SECRET, DISCLAIMER, NAME):
        # A masked phrase shows only where some word or other stood.
        found = count([planted], writers.kept)
        keys = found.keys[VIEW_OF_KIND[found.kinds] != VIEWS.index(MASKED)]
        telling = keys[~Vocabulary(usual.keys).contains(keys)]
        assert len(telling) > 20 and not listed.contains(telling).any(), planted


def test_the_file_is_plain_arrays_and_its_owners_alone(own):
    assert own[0].stat().st_mode & 0o777 == 0o600
    with np.load(own[0], allow_pickle=False) as arrays:
        assert {arrays[name].dtype.kind for name in arrays} <= set("iuf")
    again = unpack(pack(background := read_background(own[0])), "again")
    assert again.writers.metric.projection == pytest.approx(background.writers.metric.projection)


def test_a_name_is_replaced_however_it_is_written():
    works = [["We asked Quobbsk. QUOBBSK and quobbsk came by the harbour, as Quobbsk does."]]
    ((left,),) = anonymous(works, word_list("english").kept)
    assert "quobbsk" not in left.lower() and len(left.split()) == len(works[0][0].split())


def test_a_case_names_its_background_and_a_replay_uses_it_from_any_folder(cli, monkeypatch):
    Path("mine.npz").write_bytes(FIRST_FORMAT)
    texts, database = (CASE / "letter.txt", CASE / "known"), Path("cases.db").absolute()
    names = [
        cli("verify", *texts, *choice, "--db", database, "--format", "json").json["case"]
        for choice in ([], ["--background", "none"], ["--background", "mine.npz"])
    ]
    assert len(set(names)) == 3
    monkeypatch.chdir(CASE)
    assert cli("replay", names[2], "--db", database).status == 0


def rewritten(content, name, change):
    with np.load(io.BytesIO(content)) as arrays:
        arrays = dict(arrays)
    arrays[name] = change(arrays[name])
    np.savez(file := io.BytesIO(), **arrays)
    return file.getvalue()


@pytest.mark.parametrize("language", ["english", "latin"])
def test_a_file_of_the_first_format_gives_ratios_and_a_warning(language, caplog):
    def in_language(about):
        return np.frombuffer(about.tobytes().replace(b"english", language.encode()), np.uint8)

    Path("old.npz").write_bytes(rewritten(FIRST_FORMAT, MARK, in_language))
    same, strangers = ratios("old.npz", language)
    assert min(same) > max(strangers) and np.mean(same) > 0 > np.mean(strangers)
    assert "may give away names and wording" in caplog.text
    (genre,) = whosehand.open(":memory:").background("old.npz")
    assert (genre.genre, genre.learning_authors, genre.cllr) == ("notes", 20, None)


def not_a_number(array):
    array = array.astype(float)
    array.flat[array.size // 2] = np.nan
    return array


@pytest.mark.parametrize("change", [not_a_number, lambda a: a[..., :-1], lambda a: a[..., None]])
def test_damage_to_any_array_gets_one_clear_error(own, change):
    content = own[0].read_bytes()
    names = {*np.load(own[0])} - {"kept", MARK}  # which may be of any length
    older = "keys0", "rates2", "mean1", "weights4", "anchors2", "columns1"
    for content, name in [
        *((content, name) for name in names),
        *((FIRST_FORMAT, n) for n in older),
    ]:
        with pytest.raises(whosehand.WhosehandError, match="or is damaged"):
            unpack(rewritten(content, name, change), "b.npz")
            pytest.fail(name)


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
        (["verify", "notes.txt", CASE / "known", "--background", "cut.npz"], "is damaged"),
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
    questioned = """Je vous écris au sujet des vélos qui encombrent notre entrée depuis mars.
        Personne ne peut plus passer avec ses courses, et la dame du troisième a failli tomber
        lundi soir. Faites quelque chose avant la fin du mois."""
    known = """Dimanche nous sommes allés au lac, sous un ciel gris. Mon frère voulait nager,
        mais l'eau était trop froide, alors nous avons déjeuné dans une petite auberge. Les
        enfants ont dormi pendant tout le retour."""
    with pytest.raises(whosehand.UsageError, match="for English, and the case is in French"):
        verify(questioned, known, background=SHIPPED["english"])


def test_the_shipped_one_is_small(cli):
    shown = cli("background", "show", "--format", "json").json
    assert len(shown["genres"]) == 12 and shown["fingerprint"] == shipped("english").fingerprint
    assert len(SHIPPED["english"].read_bytes()) < LARGEST


@pytest.mark.parametrize(
    ("genre", "cllr", "found"), [("english-reviews", 0.55, 0.2), ("english-usenet", 0.65, 0.15)]
)
def test_it_keeps_its_accuracy_on_real_authors_that_it_never_met(corpora, genre, cllr, found):
    protocol = runpy.run_path(str(ROOT / "benchmarks" / "protocol.py"))
    authors, ratios = protocol["read"](corpora, genre), []
    with whosehand.open(":memory:") as workspace:
        for draw in protocol["draws"](genre, authors, protocol["reported"](authors), 80):
            asked = [Document(getattr(draw, kind)[0], kind) for kind in ("same", "random", "near")]
            case = workspace.attribute(asked, [Document("\n".join(draw.known), author="known")])
            ratios.append([each.candidates[0].log10_lr or 0 for each in case.findings])
    figures = protocol["figures"](*zip(*ratios, strict=True))
    assert figures["Cllr"] < cllr and figures["found"] >= found and figures["near same"] <= 0.05


def test_keep_all_reaches_the_texts_that_a_background_is_learnt_from(cli, tmp_path):
    quoted = ({"author": f"{n}", "text": "> " + prose(n, 0, 200)} for n in range(3))
    (source := tmp_path / "notes.jsonl").write_text("\n".join(map(json.dumps, quoted)))
    command = "background", "train", source, "--to", tmp_path / "b.npz"
    assert "No words are left" in cli(*command).err
    assert "A background needs" in cli(*command, "--keep-all").err
