import json

import pytest

from whosehand import Document
from whosehand.errors import WhosehandError
from whosehand.features.folding import fold
from whosehand.features.words import count_words
from whosehand.readers.texts import read_texts

CHAT = """\
26/12/2024, 14:54 - Sam: ok
26/12/2024, 14:55 - Bo: <Media omitted>
26/12/2024, 14:56 - Bo: Two
"""


@pytest.fixture
def hard(corpora):
    if not (folder := corpora.parent / "hard-files").is_dir():
        pytest.skip("../shared/hard-files is not beside the checkout")
    return folder


@pytest.mark.parametrize("folder", ["", "exports", "reported"])
def test_the_hard_files(cli, hard, folder):
    hard = hard / folder
    for name, expected in json.loads((hard / "expected.json").read_text("utf-8")).items():
        shown = cli("show", "text", hard / name)
        if shown.status and expected.get("may_refuse"):
            assert name in shown.err
            continue
        text = " ".join(shown.out.split())
        assert all(words in text for words in expected["has"]), name
        assert not any(words in text for words in expected.get("lacks", ())), name
        assert all(text.count(words) == 1 for words in expected.get("once", ())), name
        if "authors" in expected:
            writers = {each.author for each in read_texts([hard / name])}
            assert len(writers - {None}) == expected["authors"], name
        if apart := expected.get("not_one_author"):
            writers = [each.author for each in read_texts([hard / name]) if each.text in apart]
            assert len(writers) == len(apart) and (None in writers or len(set(writers)) > 1), name


def test_the_other_hard_cases(hard):
    for folder in (hard / "one-wording").iterdir():
        assert len({fold(each.text).strip() for each in read_texts([folder])}) == 1
    for each in read_texts(list(hard.glob("three-*"))):
        assert 2 <= count_words(each.text) <= 4
    assert [each.author for each in read_texts([hard / "two-authors.xml"])] == ["A", "B"]
    novels = read_texts([hard / "eltec/texts"], metadata=hard / "eltec/table.tsv")
    assert [each.author for each in novels] == ["Smith, Ann", "Smith, Ann", "Jones, Bo"]


def test_several_texts_come_under_their_labels(cli, tmp_path):
    (chat := tmp_path / "chat.txt").write_text(CHAT)
    assert (
        cli("show", "text", chat).out
        == f"=== {chat}#1 (Sam) ===\nok\n\n=== {chat}#3 (Bo) ===\nTwo\n"
    )
    marked = cli("show", "text", chat, "--left-out").out
    assert "⟦left out, time stamps and names: 26/12/2024, 14:54 - Sam:⟧ok" in marked
    assert "⟦left out, placeholders: <Media omitted>⟧" in marked


def test_plain_text_is_shown_clean_and_stored_whole(workspace, tmp_path):
    (letter := tmp_path / "a.txt").write_text(text := "Mine.\n> Theirs.\nAlso mine.")
    assert workspace.text(letter).split() == ["Mine.", "Also", "mine."]
    assert ": > Theirs.⟧Also mine." in workspace.text(letter, left_out=True)
    workspace.ingest_texts(letter, "letters")
    assert workspace.text(workspace.texts("letters")[0].digest) == text


def test_a_table_is_ingested_by_its_named_columns_in_one_language(cli, workspace, tmp_path):
    rows = ["ok", "ja", "no", "lol", "I will be there at noon with the others if it does not rain"]
    (table := tmp_path / "a.csv").write_text("who,body\n" + "".join(f"Ann,{row}\n" for row in rows))
    for kind in ("texts", "impostors"):
        cli(
            "ingest", kind, table, "--name", kind, "--text-column", "body", "--author-column", "who"
        )
        assert [(t.author, t.language) for t in workspace.texts(kind)] == [("Ann", "english")] * 5


@pytest.mark.parametrize(
    "text",
    [
        "Dear Bo,\nthe secret is out",
        "Dear Bo, the secret is out.",
        "so bo it seems that the secret is out",
        "Dear Bo, the secret is out " * 400,
        "https://example.org says that the secret is out\nAnn",
    ],
    ids=range(5),
)
def test_a_text_in_place_of_a_path_is_not_printed(text):
    with pytest.raises(WhosehandError, match=r"whosehand\.Document") as error:
        list(read_texts([text]))
    assert "secret" not in str(error.value)
    assert [each.text for each in read_texts([Document(f"\ufeff{text}\r\n")])] == [f"{text}\n"]


def test_our_own_files_are_never_input(cli, tmp_path):
    (folder := tmp_path / "known").mkdir()
    (folder / "a.txt").write_text("Mine.")
    cli("ingest", "texts", folder, "--name", "a", "--db", folder / "case")
    (folder / "case-journal").write_bytes(bytes(100))
    (folder / "r.html").write_text(
        '<!doctype html><meta name="generator" content="whosehand">A report'
    )
    assert [each.text for each in read_texts([folder])] == ["Mine."]
    assert [each.text for each in read_texts(list(folder.iterdir()))] == ["Mine."]
    assert "of whosehand's own" in cli("show", "text", folder / "r.html").err
