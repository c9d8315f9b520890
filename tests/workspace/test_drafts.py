"""What is in a draft is what is weighed, and any stored case opens as a new draft."""

import io
import shutil
import zipfile
from importlib.resources import files
from pathlib import Path

import pytest
from support import EXAMPLES, prose

import whosehand
from whosehand import Selection, UsageError
from whosehand.readers.sources.uploads import Renaming
from whosehand.workspace.cases.declarations import VERIFY
from whosehand.workspace.drafts.draft import Draft
from whosehand.workspace.drafts.texts import RoleTexts, Typed, in_memory

CHAT = "".join(
    f"12/03/2024, 10:{n % 60:02} - {name}: Message {n}. {prose(name, n, 30)}\n"
    for n, name in enumerate(["Ann", "Bo", "Cy"] * 8)
).encode()


@pytest.fixture
def workspace():
    with whosehand.open(":memory:") as opened:
        yield opened


def dropped(*drops):
    texts = RoleTexts()
    for number, names in enumerate(drops):
        for name in names.split():
            texts.add(in_memory(name, prose(name, 0, 40).encode(), str(number)))
    return texts


def zipped(name, members):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for member, data in members.items():
            archive.writestr(member, data)
    return in_memory(name, content.getvalue())


def writers(workspace, texts):
    return sorted(
        {name for file in workspace.preview(texts.sources).files for name in file.authors}
    )


def verified(workspace, known):
    letter = EXAMPLES / "case/letter.txt"
    return workspace.verify(letter, known.sources, known_by=known.ticked)


@pytest.mark.parametrize(
    ("drops", "expected"),
    [
        (["all/a/1.txt all/b/1.txt", "e/1.txt e/2.txt"], "a b e"),
        (["e/1.txt", "all/a/1.txt all/b/1.txt", "more/c/1.txt more/d/1.txt"], "a b c d e"),
        (["all/a/1.txt all/b/1.txt", "Eve_letter.txt"], "Eve a b"),
        (["novels/Ann_One.txt novels/Bo_Two.txt", "e/1.txt"], "Ann Bo e"),
        (["a/Letter_bank.txt a/Letter_mum.txt", "b/Letter_bank.txt"], "a b"),
        (["a/mail/1.txt a/notes/1.txt b/1.txt"], "a b"),
        (["ann_1.txt", "bo_1.txt"], "ann bo"),
        (["known/1.txt", "known/2.txt"], ""),
    ],
)
def test_each_drop_keeps_its_own_layout(workspace, drops, expected):
    assert writers(workspace, dropped(*drops)) == expected.split()


def test_a_folder_can_be_given_to_one_writer(workspace):
    texts = dropped("a/1.txt b/1.txt", "e/mail/1.txt e/notes/1.txt")
    texts.add(in_memory("e/mail/chat.txt", CHAT, "1"))
    texts.correct_author("e", "Eve")
    assert writers(workspace, texts) == ["Ann", "Bo", "Cy", "Eve", "a", "b"]


def test_an_unfinished_upload_is_refused_and_typed_text_is_weighed():
    draft = Draft(VERIFY.roles)
    draft.texts["questioned"].typed = Typed("Some words that were never added.")
    known = draft.texts["known"]
    known.expect("0", ["a.txt", "b.txt"])
    known.add(in_memory("a.txt", b"The first.", "0"))
    with pytest.raises(UsageError, match="1 of its files has not arrived"):
        draft.ready()
    known.remove_drop("0")
    assert draft.lacking == ["Texts by the person"]
    known.add(in_memory("b.txt", b"The second."))
    assert [each.name for each in draft.ready()["questioned"][0].files] == ["Pasted text.txt"]


def test_a_renaming_keeps_the_tick_is_recorded_and_can_be_undone(workspace):
    texts, chat = RoleTexts(), in_memory("chat.txt", CHAT)
    texts.add(chat)
    texts.ticked = ["Ann"]

    def merge():
        texts.rename(Renaming("chat.txt", "Ann", "Bo"), workspace.preview(texts.sources).senders)
        assert (writers(workspace, texts), texts.ticked) == (["Bo", "Cy"], ["Bo"])

    merge()
    case = verified(workspace, texts)
    assert case.read[1].texts == 16
    assert "The texts by Ann in chat.txt were given to Bo." in whosehand.render(case)
    texts.undo(*texts.corrections)
    assert texts.ticked == ["Ann"] and not verified(workspace, texts).request.corrections
    merge()
    texts.remove(["chat.txt"])
    texts.add(chat)
    assert (writers(workspace, texts), texts.ticked) == (["Ann", "Bo", "Cy"], ["Ann"])
    assert not texts.corrections


def test_what_was_only_there_for_a_removed_text_goes_with_it(workspace):
    texts = dropped("kept.txt")
    texts.add(zipped("chat.zip", {"_chat.txt": CHAT, "IMG-1.jpg": b"\xff\xd8\xff\0"}))
    texts.add(zipped("two.zip", {"a.txt": prose(1, 1, 50), "b.txt": prose(1, 2, 50)}))
    texts.add(in_memory("folder/_chat.txt", CHAT))
    texts.add(in_memory("folder/IMG-1.jpg", b"\xff\xd8\xff\0"))
    texts.remove(["chat.zip/_chat.txt", "two.zip/b.txt", "folder/_chat.txt"])
    request = verified(workspace, texts).request
    assert [each.path for each in request.files][1:] == ["kept.txt", "two.zip"]
    assert request.corrections == {"known": ["Left out: two.zip/b.txt."]}
    texts.undo(*texts.corrections)
    assert len(workspace.preview(texts.sources).files) == 5


def test_each_table_has_its_own_columns_and_a_blank_author_blocks_nothing(workspace):
    long = "The answer that was given to the third question of the survey, in full"
    headings = [*(f"column {n}" for n in range(14)), long, "who"]
    rows = [[*"x" * 14, f'"{prose(who, 0, 200)}"', who] for who in ("a", "b", "c", "")]
    texts = RoleTexts()
    texts.add(in_memory("one.csv", "\n".join(map(";".join, [headings, *rows])).encode()))
    texts.add(in_memory("two.csv", f'body,user\n"{prose("d", 0, 200)}",d'.encode()))
    found = workspace.preview(texts.sources).files
    assert [each.columns.headings for each in found] == [headings, ["body", "user"]]
    texts.columns = {"one.csv": (long, "who"), "two.csv": ("body", "user")}
    assert workspace.preview(texts.sources).files[0].columns.text == long
    links = workspace.link(texts.sources)
    assert links.authors == 4
    assert "Left out for having no writer: one.csv#4." in whosehand.render(links)


def test_a_chat_is_shown_in_part(workspace):
    texts = RoleTexts()
    texts.add(in_memory("chat.txt", CHAT))
    (file,) = workspace.preview(texts.sources, only=Selection("chat.txt", 6, 5, ["Bo"])).files
    assert [each.path for each in file.shown] == ["chat.txt#20", "chat.txt#23"]


@pytest.mark.parametrize(
    ("kind", "asked", "options"),
    [
        ("verify", ("letter.txt", "chat.txt"), {"known_by": ["Ann", "Bo"], "reference": "few"}),
        ("attribute", ("letter.txt", "few"), {"closed": True, "top": 2, "background": "none"}),
        ("screen", ("few",), {"keep_all": True}),
        ("link", ("few",), {}),
    ],
)
def test_a_reopened_case_that_is_not_changed_gives_the_same(workspace, kind, asked, options):
    letter = (EXAMPLES / "case/letter.txt").read_text()
    Path("letter.txt").write_text(f"{letter}\n\n> Shall we meet on Thursday?\n> Or on Friday?\n")
    Path("chat.txt").write_bytes(CHAT)
    for number in "123":
        shutil.copytree(EXAMPLES / f"case/others/writer-0{number}", f"few/{number}")
    first = getattr(workspace, kind)(*asked, **options)
    _, draft, options, _ = workspace.reopen(first.name)
    ticks = {f"{name}_by": each.ticked for name, each in draft.texts.items() if each.ticked}
    again = getattr(workspace, kind)(**draft.ready(), **options, **ticks)
    assert (again.outcome, again.exhibits) == (first.outcome, first.exhibits)
    assert again.name == first.name


def test_a_changed_case_is_another_and_keeps_its_uploaded_background(workspace):
    background = in_memory("mine.npz", (files("whosehand") / "style/english.npz").read_bytes())
    asked = EXAMPLES / "case/letter.txt", EXAMPLES / "case/known"
    first = workspace.verify(*asked, background=background)
    _, draft, options, _ = workspace.reopen(first.name)
    known = draft.texts["known"]
    known.remove(known.names[:1])
    known.add(in_memory("more.txt", prose(1, 1).encode()))
    second = workspace.verify(**draft.ready(), **options)
    names = [Path(each.path).name for each in second.request.files]
    assert len(names) == 4 and "more.txt" in names
    assert second.request.background == "mine.npz" and workspace.replay(second.name).same
    assert workspace.case(first.name).exhibits == first.exhibits
