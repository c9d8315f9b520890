"""A candidate's folder is one person, whoever else writes in it."""

from pathlib import Path

import pytest
from support import prose

import whosehand

ATTRIBUTE = "attribute", "threat.txt", "--candidates", "suspects"


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text, "utf-8")


def chat(path, *senders):
    lines = (
        f"12/03/2021, 10:{at:02} - {name}: {prose(name, (path, at), 15)}\n"
        for at, name in enumerate(senders * 8)
    )
    write(path, "".join(lines))


def mail(path, sender):
    write(path, f"From: {sender}\nTo: x@example.org\nSubject: A\n\n{prose(sender, path, 120)}\n")


@pytest.fixture
def suspects():
    write("threat.txt", prose("Ann Lee", "threat"))
    mail("suspects/Ann Lee/one.eml", "Ann Lee <ann@example.org>")
    mail("suspects/Ann Lee/two.eml", "ann@example.org")
    mail("suspects/Ann Lee/received.eml", "Vic <vic@example.org>")
    chat("suspects/Ann Lee/chat.txt", "Lee, Ann", "Vic")
    write("suspects/bob/letter.txt", prose("bob", 0))
    chat("suspects/bob/chat.txt", "Bob Roy", "Vic")
    mail("suspects/Cy/one.eml", "Cyril <c@example.org>")


def writers(case):
    """By author, the writers whom the files themselves name."""
    found = {}
    for each in (each for each in case.exhibits if each.role == "known"):
        found.setdefault(each.author, set()).add(each.writer)
    return found


def test_the_folders_name_picks_its_person_and_the_others_are_told_of(suspects):
    with whosehand.open(":memory:") as workspace:
        case = workspace.attribute("threat.txt", "suspects")
        linked = workspace.link("suspects")
    assert writers(case) == writers(linked)
    assert writers(case) == {
        "Ann Lee": {"ann@example.org", "Lee, Ann"},
        "bob": {None, "Bob Roy"},
        "Cy": {"c@example.org"},
    }
    assert "left out: Vic" in " ".join(case.request.warnings)


def test_a_folder_that_its_name_does_not_settle_is_refused_until_a_name_is_given(cli, suspects):
    chat("suspects/Cy/chat.txt", "Night Owl", "Vic")
    refused = cli(*ATTRIBUTE)
    assert refused.status and "--same-person" in refused.err and "Night Owl (8)" in refused.err

    def candidates(*more):
        (found,) = cli(*ATTRIBUTE, *more, "--format", "json").json
        return {each["author"] for each in found["candidates"]}

    assert candidates("--same-person", "Cy=night owl=c@example.org") == {"Ann Lee", "bob", "Cy"}
    assert {"Vic", "Night Owl"} < candidates("--by-sender")
    mistyped = cli(*ATTRIBUTE, "--same-person", "Cy=Cyril=Nite Owl")
    assert "No text is by 'Nite Owl'" in mistyped.err
    assert "two names or more" in cli("link", "suspects", "--same-person", "Cy").err


@pytest.mark.parametrize("senders", [("x1", "Vic"), ("Ann Lee", "Ann Roy")])
def test_no_name_or_two_settle_nothing(senders):
    write("threat.txt", prose(0, 0))
    chat("suspects/Ann/chat.txt", *senders)
    chat("suspects/Bob/chat.txt", "x2", "Vic")
    with pytest.raises(whosehand.WhosehandError, match="folder Ann is one person"):
        whosehand.open(":memory:").attribute("threat.txt", "suspects")


def test_a_mail_programs_folders_and_a_forums_are_no_people():
    write("threat.txt", prose(0, 0))
    for at, name in enumerate(["Ann", "Bob", "Cy"] * 2):
        mail(f"mail/{'Inbox' if at % 2 else 'Archive'}/{at}.eml", f"{name} <{name}@example.org>")
        chat(f"forum/room {at % 2}/{at}.txt", name, "Di")
    with whosehand.open(":memory:") as workspace:
        senders = writers(workspace.attribute("threat.txt", "mail"))
        assert set(senders) == {f"{name}@example.org" for name in ("ann", "bob", "cy")}
        assert set(writers(workspace.link("forum"))) == {"Ann", "Bob", "Cy", "Di"}


def test_names_of_one_person_are_joined_in_every_role():
    write("threat.txt", prose(0, 0))
    chat("group.txt", "Ann", "annie", "al99", "Bob")
    chat("others.txt", "annie", "Di")
    with whosehand.open(":memory:") as workspace:
        for names in ({"Ann": ["annie", "al99"]}, ["Ann=annie", "annie = al99"]):
            case = workspace.attribute(
                "threat.txt", "group.txt", reference="others.txt", same_person=names
            )
            assert set(writers(case)) == {"Ann", "Bob"}
            assert case.outcome.absent == {"Ann": "the candidate's texts"}
    assert case.request.corrections == {"known": ["Taken to be one person: Ann, annie, al99."]}


def test_a_screen_matches_folders_and_the_names_that_are_given(suspects):
    chat("new/Ann Lee/chat.txt", "Ann Lee", "Vic")
    write("new/Robert/essay.txt", prose("bob", 1))
    with whosehand.open(":memory:") as workspace:
        claims = workspace.screen("new", "suspects", same_person="bob=Robert").claims
    assert {claim.author for claim in claims} == {"Ann Lee", "bob"}
    assert all(claim.known_words for claim in claims)
