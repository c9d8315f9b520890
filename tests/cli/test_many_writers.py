"""screen, link, and attribute among more candidates than are weighed at once."""

import json
from pathlib import Path
from zipfile import ZipFile

import lxml.html
import pytest
from support import prose, write_texts

import whosehand
from whosehand import Document
from whosehand.casework.search import crowd
from whosehand.casework.search.sketches import Sketcher
from whosehand.reports.case.page import render
from whosehand.verifiers.contract.samples import writer_in
from whosehand.workspace.cases.claimants import matched

SCRIPT = "<script>alert(1)</script>\x1b[31m"


def texts(authors, each=2, words=300, write=prose, label="w{}"):
    return [
        Document(write(author, seed, words), f"{name}/{seed}.txt", author=name)
        for author in authors
        for name in [label.format(author)]
        for seed in range(each)
    ]


def essays(writers, words=400):
    """By the student who hands it in."""
    return [
        Document(prose(writer, "essay", words), f"w{student}/essay.txt", author=f"w{student}")
        for student, writer in writers.items()
    ]


def second_account(author, name, write=prose):
    return [Document(write(author, f"alias {name} {n}", 300), author=name) for n in range(3)]


@pytest.fixture
def memory():
    with whosehand.open(":memory:") as workspace:
        yield workspace


@pytest.fixture(scope="module")
def screened():
    """w0's essay is by an outsider, and w1's by w2."""
    new = essays({0: "outsider", 1: 2, **{n: n for n in range(3, 8)}, 20: 20, 21: 21})
    earlier = [*texts(range(8), each=3), Document("Only a few words.", author="w21")]
    with whosehand.open(":memory:") as workspace:
        return workspace.screen(new, earlier, explain=True)


def test_a_screen_flags_texts_by_others_and_lists_those_that_it_cannot_weigh(screened):
    rows = {row["author"]: row for row in screened.as_json()}
    assert {claim.author for claim in screened.flagged} == {"w0", "w1"}
    assert {name: row["nearer"] for name, row in rows.items() if row["nearer"]} == {"w1": "w2"}
    ratios = [row["log10_lr"] for row in rows.values()]
    assert ratios == [*sorted(ratios[:-2]), None, None]
    assert "No known text" in rows["w20"]["reasons"][0]
    assert "fewer than 30 words" in rows["w21"]["reasons"][0]
    assert any("w2" in warning for warning in screened.warnings)
    assert [(each.author, each.known_words > 800) for each in screened.rows[9:]] == [("w2", True)]
    assert 0 <= screened.expected_flags < 1
    assert all(isinstance(cell, str | int | float | None) for r in screened for cell in r.values())


def test_a_flagged_texts_page_has_its_habits_and_nobody_elses_name_or_words(screened):
    pages = lxml.html.fromstring(render(screened)).findall(".//article")
    for claim, page, explanation in zip(
        screened.flagged, pages, screened.explanations, strict=True
    ):
        said = " ".join(page.text_content().split())
        assert {f"w{n}" for n in range(8) if f"w{n}" in said} == {claim.author}
        assert "no proof" in said and "language model" in said and page.findall(".//mark")
        quoted = {each.place for habit in explanation.habits for each in habit.quotations}
        assert {screened.exhibits[place].author for place in quoted} == {claim.author}


def test_without_known_texts_a_misfiled_work_is_found(memory):
    stray = Document(prose(3, "stray", 300), "stray.txt", author="w0")
    screen = memory.screen([*texts(range(6), each=3), stray, *texts([9], each=1)])
    assert [(each.text, each.nearer) for each in screen.flagged] == [("stray.txt", "w3")]
    assert len(screen.claims) == 20 and screen.claims[-1].log10_lr is None


def test_among_many_authors_the_nearer_one_is_found_in_any_group(memory):
    screen = memory.screen(essays({0: 51, 1: 1}, 600), texts(range(52)))
    assert [(c.author, c.flagged, c.nearer) for c in screen.claims] == [
        ("w0", True, "w51"),
        ("w1", False, None),
    ]


def test_copies_are_listed_and_an_essay_is_not_set_against_itself(memory):
    new, earlier = essays({0: "outsider", 1: 1, 2: 1, 3: 3}), texts(range(6), each=3)
    screen = memory.screen(new, [*earlier, new[0]])
    claims = {claim.author: claim for claim in screen.claims}
    assert claims["w0"].flagged and claims["w0"].known_words < 1000
    assert [(each.author, each.copied_with) for each in screen.claims[:2]] == [
        ("w1", ["w2"]),
        ("w2", ["w1"]),
    ]
    assert not claims["w0"].copied and "same as another" in claims["w1"].reasons[0]


def test_a_course_export_is_matched_with_folders_and_prints_one_short_table(cli):
    names = ["Ann Lee", "José Núñez", "Bo Chen", "Di Roy"]
    with ZipFile("new.zip", "w") as export:
        for n, name in enumerate(names):
            export.writestr(f"{name}_{n}7_assignsubmission_file/essay.txt", prose(n, "new", 300))
    write_texts(Path("old"), range(4), each=2)
    for n, name in enumerate(["lee_ann", "Nunez, Jose", "Bo Chen", "somebody"]):
        Path(f"old/writer-{n}").rename(f"old/{name}")
    outcome = cli("screen", "new.zip", "--known", "old")
    assert "Of 4 texts" in outcome.out and "Not weighed (Di Roy)" in outcome.out
    assert len(outcome.out.splitlines()) < 20 and "Ann Lee as lee_ann" in outcome.err


@pytest.mark.parametrize(
    ("claimed", "known", "expected"),
    [
        (["leeann"], ["Ann Lee"], {"leeann": "Ann Lee"}),
        (["Ann Lee", "Lee Ann"], ["Lee Ann"], {"Lee Ann": "Lee Ann"}),
        (["Ann Lee (1)", "Ann Lee (2)"], ["Ann Lee"], {}),
        (["Ann Lee"], ["Ann Lee (1)", "Ann Lee (2)"], {}),
        (["1 2"], ["2 1"], {}),
    ],
)
def test_a_name_that_might_be_two_peoples_matches_nobody(claimed, known, expected):
    claimed, known = ({n: {n, n.partition(" (")[0]} for n in own} for own in (claimed, known))
    assert matched(claimed, known) == expected


def forum_of(writers):
    """The first writer has two more accounts, and the second has one."""
    quoted = prose("someone famous", 0, 250)
    forum = texts(range(writers)) + second_account(0, SCRIPT) + second_account(0, "third")
    forum += second_account(1, "other")
    forum += [Document(f"{prose(n, 7, 150)}\n\n{quoted}", author=f"w{n}") for n in (5, 6)]
    return forum + texts([130, 131], write=lambda *about: prose(*about).upper())


def test_in_a_small_forum_the_true_pairs_come_first_and_no_other_is_likely(memory):
    pairs = memory.link(forum_of(8)).pairs
    true = {(SCRIPT, "third"), (SCRIPT, "w0"), ("third", "w0"), ("other", "w1")}
    assert {(pair.first, pair.second) for pair in pairs[:4]} == true
    assert all(pair.probability < 0.1 and not pair.linked for pair in pairs[4:])


def test_link_finds_groups_and_is_not_misled_by_a_quotation_or_by_capitals(memory):
    links = memory.link([*forum_of(55), Document("Hello.", author="brief")], explain=True)
    assert sorted(links.groups) == [[SCRIPT, "third", "w0"], ["other", "w1"]]
    ratios = [row["log10_lr"] for row in links.as_json()]
    assert ratios == sorted(ratios, reverse=True) and links.expected_false < 0.5
    assert links.possible_pairs == 1770 and any("brief" in each for each in links.warnings)
    page = lxml.html.fromstring(render(links))
    assert not page.findall(".//script") and page.findall(".//mark")
    assert "can harm someone" in page.text_content()


def test_many_authors_copies_get_one_warning(memory):
    drafts = [
        Document(each.text[:-200], f"draft of {each.author}", author=each.author)
        for each in texts(range(5), each=1)
    ]
    (warning,) = memory.link(texts(range(5)) + drafts).warnings
    assert "a copy of another" in warning and "2 more" in warning


@pytest.mark.parametrize("language", ["russian", "latin"])
def test_link_works_with_a_word_list_or_without(memory, language):
    write = writer_in("Cyrillic")
    found = []
    for writer in range(4):
        forum = texts(range(12), write=write) + second_account(writer, "alias", write)
        forum = [Document(d.text, author=d.author, metadata={"language": language}) for d in forum]
        pairs = memory.link(forum, top=2).pairs
        found += [p.log10_lr for p in pairs if (p.first, p.second) == ("alias", f"w{writer}")]
    assert len(found) == 4 and min(found) > 0 and max(found) > 1


def test_screens_and_links_are_stored_shown_replayed_and_erased(cli, database):
    write_texts(Path("texts"), range(3), each=2)
    for command, rows in (("screen", 6), ("link", 3)):
        found = cli("--db", database, command, "texts", "--format", "json").json
        name, stored = found[0]["case"], ("--db", database)
        assert len(found) == rows
        assert cli(*stored, "show", "case", name, "--format", "json").json == found
        assert cli(*stored, "replay", name, "--report", "again.html").status == 0
        assert cli(*stored, "remove", "case", name).status == 0
    with whosehand.open(database) as workspace:
        assert not any(table.rows for table in workspace.info().tables)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["link", "one.jsonl"], "at least 2 authors"),
        (["link", "one.jsonl", "--top", "0"], "--top must be at least 1"),
        (["screen", "essay.txt"], "has an author"),
    ],
)
def test_what_cannot_be_done_gets_one_message(cli, arguments, message):
    Path("essay.txt").write_text(prose(0, 0))
    rows = [json.dumps({"author": "ann", "text": prose(0, n)}) for n in range(2)]
    Path("one.jsonl").write_text("\n".join(rows))
    outcome = cli(*arguments)
    assert outcome.status and message in outcome.err and not Path("whosehand.db").exists()


def test_a_stored_crowd_is_counted_once_and_its_cache_goes_with_it(workspace, monkeypatch):
    counted, sketch = [], Sketcher.sketch
    monkeypatch.setattr(Sketcher, "sketch", lambda *given: counted.append(1) or sketch(*given))

    def ask(author, **options):
        counted.clear()
        return workspace.attribute(Document(prose(author, "new", 600)), "crowd", **options)

    def cached():
        return {table.table: table.rows for table in workspace.info().tables}["feature_counts"]

    workspace.add_texts(texts(range(60)), "crowd")
    first = ask(7)
    (finding,) = first.findings
    assert (finding.best, len(finding.candidates), len(counted)) == ("w7", 60, 61)
    assert len({each.author for each in first.exhibits if each.role == "known"}) == 16
    assert "first pass over 60 candidates" in render(first)
    later = ask("outsider", top=3)
    assert (later.findings[0].best, len(later.findings[0].candidates), len(counted)) == (None, 3, 1)
    workspace.add_texts([*texts([60]), Document(prose(0, 9), author="w0")], "crowd")
    assert ask(60).findings[0].best == "w60" and len(counted) == 3
    assert workspace.check() == [] and workspace.prune() and not cached()
    assert ask(7).findings[0].best == "w7" and cached() == 61
    workspace.remove("corpus", "crowd")
    assert workspace.replay(first.name).same
    workspace.remove("case", *(case.name for case in workspace.cases()))
    assert not cached()


def test_a_search_is_not_misled_by_a_quotation_or_by_capitals(memory, monkeypatch):
    monkeypatch.setattr(crowd, "_ALL_MEMBERS", 40)
    monkeypatch.setattr(crowd, "_NEAREST", 40)
    candidates = texts(range(70)) + texts([70], write=lambda *about: prose(*about).upper())
    quoting = f"{prose('outsider', 0, 300)}\n\n{prose(3, 0, 300)}"
    asked = [Document(quoting, "a"), Document(prose(5, "new", 600).upper(), "b")]
    quotation, capitals = memory.attribute(asked, candidates).findings
    assert quotation.best is None and any("were cut" in each for each in quotation.warnings)
    assert capitals.candidates[0].author == "w5"
    assert capitals.candidates[0].set_aside == ["capitals"]


def test_top_cuts_the_table_the_json_and_the_report(cli):
    write_texts(Path("six"), range(6), each=2)
    Path("q.txt").write_text(prose(2, "new", 400))
    command = "attribute", "q.txt", "--candidates", "six", "--top"
    (found,) = cli(*command, 2, "--format", "json").json
    assert len(found["candidates"]) == 2 and found["candidates"][0]["author"] == "writer-2"
    table = cli(*command, 1, "--report", "r.html").out.partition("──\n")[2].partition("\n\n")[0]
    assert table.count("writer-") == 1
    assert len(lxml.html.parse("r.html").findall(".//table[@class='candidates']/tbody")) == 1
