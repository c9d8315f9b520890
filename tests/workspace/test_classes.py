"""A class that is kept over a term."""

from pathlib import Path
from zipfile import ZipFile

import docx
import lxml.html
import pytest
from support import prose

import whosehand
from whosehand import Document, UsageError, WhosehandError
from whosehand.casework.classes import Submission, pattern_of

NAMES = ["Ann Lee", "Bo Chen", "Cy Diaz", "Di Roy", "Ed Fox", "Flo Kim"]
ANN, BO, CY, DI, ED, FLO = NAMES


def essay(writer, number, words=400):
    return prose(NAMES.index(writer) if writer in NAMES else writer, f"essay {number}", words)


def essays(number, changed=None, names=NAMES):
    texts = {name: essay(name, number) for name in names} | (changed or {})
    return [Document(text, f"essay {number}/{n}.txt", author=n) for n, text in texts.items()]


def write(number, changed=None, names=NAMES):
    """Each file is named for its student, and nothing else names them."""
    Path(f"essay {number}").mkdir(exist_ok=True)
    for each in essays(number, changed, names):
        Path(each.path).write_text(each.text)
    return f"essay {number}"


def by_author(screen):
    return {claim.author: claim for claim in screen.claims}


def rows_in(workspace):
    return {table.table: table.rows for table in workspace.info().tables}


@pytest.fixture
def memory():
    with whosehand.open(":memory:") as workspace:
        yield workspace


@pytest.fixture
def begun(memory):
    memory.screen(essays(1), essays(0), class_name="7B")
    return memory


def test_a_term_in_the_terminal_from_its_first_call_to_its_erasure(cli, database):
    def run(*arguments):
        outcome = cli("--db", database, *arguments)
        assert outcome.status == 0, outcome.err
        return outcome

    assert "The class begins with 6 texts" in run("screen", write(1), "--class", "7B").out
    second = "screen", write(2, {BO: essay(ANN, 2)}, NAMES[:-1]), "--class", "7B"
    rows = run(*second, "--format", "json").json
    assert [(r["author"], r["copied_with"]) for r in rows[:2]] == [(ANN, [BO]), (BO, [ANN])]
    assert [row["author"] for row in rows if row["log10_lr"] is not None] and len(rows) == 6
    assert (rows[-1]["author"], rows[-1]["text"], rows[-1]["known_words"] > 300) == (FLO, "", True)
    with whosehand.open(database) as workspace:
        before = rows_in(workspace)
        assert run(*second, "--format", "json").json == rows and rows_in(workspace) == before
        assert workspace.check() == []
    assert "2 copied" in run(*second).out
    assert "Held back: Ann Lee (essay 2, copied), Bo Chen" in run("show", "class", "7B").out
    run("class", "accept", "7B", "lee, ann")
    shown = run("show", "class", "7B", "--format", "json", "--report", "term.html").json
    assert [(r["author"], r["assignment"]) for r in shown if r["held_back"]] == [(BO, "essay 2")]
    assert "6 students over 2 assignments" in Path("term.html").read_text()
    assert run("list", "classes", "--format", "json").json[0]["texts"] == 11
    assert run("remove", "class", "7B", "--format", "json").json["kept"] == 0
    with whosehand.open(database) as workspace:
        assert not any(rows_in(workspace).values())


def test_a_doubted_text_serves_only_once_it_is_accepted(begun):
    def serving():
        return {text.path for text in begun.texts("7B") if text.author == ANN}

    twice = Document(essay("outsider", 2), "essay 2/again.pdf", author=ANN)
    second = begun.screen([*essays(2, {ANN: essay("outsider", 2)}), twice], class_name="7B")
    assert [claim.author for claim in second.flagged] == [ANN]
    assert serving() == {"essay 0/Ann Lee.txt", "essay 1/Ann Lee.txt"}
    third = by_author(begun.screen(essays(3), class_name="7B"))
    assert third[ANN].known_words < 900 < third[BO].known_words
    assert begun.accept("7B", ANN).held_back == [] and len(serving()) == 4
    assert by_author(begun.weigh_again("7B"))[ANN].known_words > 900
    assert begun.weigh_again("7B", "essay 2").name == second.name
    (held,) = begun.hold_back("7B", BO, assignment="essay 1").held_back
    assert (held.author, held.assignment) == (BO, "essay 1")
    with pytest.raises(UsageError, match="several assignments"):
        begun.hold_back("7B", CY)


def test_copies_lead_and_each_has_its_source(begun):
    words = essay(FLO, 1).split(" ")
    reworded = " ".join("thing" if at % 4 == 0 else word for at, word in enumerate(words))
    copies = {ANN: essay(BO, 1), CY: essay(CY, 0), DI: reworded}
    screen = begun.screen(essays(2, copies), class_name="7B")
    claims = by_author(screen)
    assert {claim.author for claim in screen.claims[:3]} == {c.author for c in screen.copied}
    assert {c.author: c.copied_with for c in screen.copied} == {ANN: [BO], CY: [], DI: [FLO]}
    assert claims[ANN].words > 300 and claims[ANN].known_words > 600
    assert claims[BO].log10_lr > 0 and claims[BO].known_words > 700
    assert {text.author for text in begun.term("7B").held_back} == set(copies)
    said = lxml.html.fromstring(whosehand.render(screen)).text_content()
    assert "3 copied" in said and "their own earlier Cy Diaz.txt (earlier work)" in said
    assert "Flo Kim's earlier Flo Kim.txt (essay 1), reworded" in said


def test_a_copy_of_a_text_that_is_not_weighed_against_is_found_all_the_same(begun):
    begun.screen(essays(2, {BO: essay("outsider", 2)}), class_name="7B")
    for number in (3, 4):
        begun.screen(essays(number), class_name="7B")
    copies = {CY: essay("outsider", 2), DI: essay(ANN, 1)}
    screen = begun.screen(essays(5, copies), class_name="7B")
    assert {c.author: c.copied_with for c in screen.copied} == {CY: [BO], DI: [ANN]}
    assert by_author(screen)[BO].known_words == pytest.approx(1600, abs=100)
    assert by_author(screen)[ED].known_words == pytest.approx(1600, abs=100)
    assert begun.replay(screen.name).same


def test_three_who_hand_in_one_essay_are_paired_but_a_set_text_makes_no_copy(memory):
    ring = memory.screen(essays(1, dict.fromkeys([BO, CY], essay(ANN, 1))), essays(0))
    assert {c.author: c.copied_with for c in ring.copied} == {
        ANN: [BO, CY],
        BO: [ANN, CY],
        CY: [ANN, BO],
    }
    quoting = {name: f"{essay('teacher', 1)}\n\n{essay(name, 1, 200)}" for name in NAMES}
    screen = memory.screen(essays(1, quoting), essays(0))
    assert not screen.copied and all(claim.log10_lr is not None for claim in screen.claims)


def test_a_copied_worksheet_is_a_copy_though_its_prompts_are_none(memory):
    prompts = ["What did you do on the first day?", "Who was with you on that journey?"]
    prompts += ["How did you feel about it afterwards?", "What would you change the next time?"]

    def sheet(writer):
        return "\n".join(f"{p}\n{essay(writer, n, 80)}" for n, p in enumerate(prompts))

    sheets = {ANN: sheet(ANN), BO: sheet(ANN).replace(prompts[0], "")}
    assert len(memory.screen(essays(1, sheets), essays(0)).copied) == 2
    assert not memory.screen(essays(1, {ANN: sheet(ANN), BO: sheet(BO)}), essays(0)).copied


def test_two_copies_and_nothing_else_are_still_a_screen(memory):
    screen = memory.screen(essays(1, {BO: essay(ANN, 1)}, [ANN]), class_name="7B")
    assert len(screen.copied) == 2 and "2 copied" in whosehand.render(screen)


def test_late_work_joins_its_assignment_and_a_growing_folder_brings_nothing_twice(begun):
    def assignments():
        return {each.name: len(each.submissions) for each in begun.term("7B").assignments}

    begun.screen(essays(2, names=NAMES[:4]), class_name="7B")
    begun.screen(essays(2, names=NAMES[:5]), class_name="7B")
    late = begun.screen(essays(2, names=[FLO]), class_name="7B", assignment="essay 2")
    assert all(claim.log10_lr is not None for claim in late.claims) and len(late.claims) == 6
    grown = [*essays(0), *essays(1), *essays(2), *essays(3)]
    assert not (third := begun.screen(grown, class_name="7B")).copied
    assert begun.screen(grown, class_name="7B").name == third.name
    assert assignments() == {"earlier work": 6, "essay 1": 6, "essay 2": 6, "essay 3": 6}
    with pytest.raises(WhosehandError, match="already, as 'essay 2'"):
        begun.screen(essays(2), class_name="7B", assignment="another")
    others = [Document(essay(d.author, 9), d.path, author=d.author) for d in essays(3)]
    with pytest.raises(WhosehandError, match="take the place of most"):
        begun.screen(others, class_name="7B", assignment="essay 3")
    assert begun.screen(others, class_name="7B").request.assignment == "essay 3 (2)"


def test_one_students_copy_of_a_kept_text_does_not_take_its_place(begun):
    screen = begun.screen(essays(2, {BO: essay(ANN, 1)}, []), class_name="7B")
    assert screen.claims[0].copied_with == [ANN] and len(begun.term("7B").students[ANN]) == 2


def test_two_names_are_one_student_until_that_is_taken_back(begun, caplog):
    new = essays(2, {"annie": essay(ANN, 2)}, NAMES[1:])
    names = begun.match_names(new, class_name="7B")
    assert (names.unmatched, names.absent) == (["annie"], [ANN])
    assert by_author(begun.screen(new, class_name="7B"))["annie"].log10_lr is None
    assert list(begun.merge_students("7B", ANN, "annie").students) == NAMES
    assert by_author(begun.weigh_again("7B"))[ANN].log10_lr > 0
    third = begun.screen(essays(3, {"Annie": essay(ANN, 3)}, NAMES[1:]), class_name="7B")
    assert by_author(third)[ANN].known_words > 1000
    assert len(begun.separate_student("7B", "annie").students["annie"]) == 1
    fourth = essays(4, {"Bo": essay(BO, 4)}, [CY])
    assert by_author(begun.screen(fourth, class_name="7B", same_person="Bo=Bo Chen"))["Bo"].log10_lr
    assert len(begun.term("7B").students["Bo"]) == 5


def test_unmatched_names_are_all_told_before_the_weighing(memory, caplog):
    told = []
    new = essays(1, {f"new {n}": essay(f"new {n}", 1, 50) for n in range(9)}, [ANN])
    watched = memory.with_progress(lambda task, *_: told.append((task, caplog.text)))
    watched.screen(new, essays(0))
    said = next(text for task, text in told if not task.startswith("Reading"))
    assert all(f"new {n}" in said for n in range(9)) and FLO in said


def test_a_text_or_an_assignment_is_taken_out_and_erased(begun):
    before = rows_in(begun)
    screen = begun.screen(essays(2), class_name="7B")
    removal = begun.take_out("7B", ANN, assignment="essay 2")
    assert (removal.kept, removal.used_by) == (1, [f"case {screen.name}"])
    assert len(begun.term("7B").students[ANN]) == 2
    assert begun.take_out("7B", assignment="essay 2").erased == 6
    assert rows_in(begun) == before and begun.check() == []


def test_a_class_and_a_corpus_do_not_take_each_others_names(begun):
    begun.add_texts(essays(5), "plain")
    with pytest.raises(WhosehandError, match="no class"):
        begun.screen(essays(2), class_name="plain")
    with pytest.raises(WhosehandError, match="is a class"):
        begun.add_texts(essays(5), "7B")
    with pytest.raises(WhosehandError, match="no class 'plain'"):
        begun.remove("class", "plain")
    assert len(begun.remove("corpus", "7B").removed) == 2 and not begun.cases()


def test_a_class_that_changes_during_a_screen_loses_nothing(begun):
    def meddle(task, *_):
        if task == "Storing the case":
            begun.hold_back("7B", ANN, assignment="essay 1")

    with pytest.raises(WhosehandError, match="changed while"):
        begun.with_progress(meddle).screen(essays(2), class_name="7B")
    assert len(begun.cases()) == 1 and len(begun.term("7B").held_back) == 1


def test_a_file_that_cannot_be_read_has_a_row(cli):
    with ZipFile("new.zip", "w") as export:
        for n, name in enumerate(NAMES[:4]):
            export.writestr(f"{name}_{n}7_assignsubmission_file/essay.txt", essay(name, 1))
        export.writestr(f"{ED}_57_assignsubmission_file/scan.png", b"\x89PNG\r\n\x1a\n" + bytes(99))
        export.writestr(f"{FLO}_67_assignsubmission_file/essay.docx", b"PK\x03\x04 broken")
    rows = cli("screen", "new.zip", "--known", write(0), "--format", "json").json
    assert [row["author"] for row in rows[4:]] == [ED, FLO] and "picture" in rows[4]["reasons"][0]
    assert all("could not be read" in r["reasons"][0] and r["known_words"] > 300 for r in rows[4:])


def test_files_that_are_named_for_their_students_are_matched_in_any_folders(cli):
    first, second, new = write(0), write(1), write(2)
    for known, words in (([first], 400), ([first, "--known", second], 800)):
        rows = cli("screen", new, "--known", *known, "--format", "json").json
        assert sorted(row["author"] for row in rows) == NAMES
        assert all(row["known_words"] == pytest.approx(words, abs=60) for row in rows)
    pairs = cli("link", first, second, "--format", "json").json
    assert {row[key] for row in pairs for key in ("first", "second")} == set(NAMES)


def test_a_screen_says_how_many_outsiders_would_pass(begun):
    screen = begun.screen(essays(2), class_name="7B")
    passed, trials = screen.outcome.outsiders
    assert trials == 30 and screen.as_json()[0]["outsiders_passing"] == round(passed / 30, 4)
    assert "of outsiders' texts would pass" in whosehand.render(screen).replace("&#39;", "'")
    few = begun.screen(essays(2, names=NAMES[:2]), essays(1, names=NAMES[:2]))
    assert few.outsiders_passing is None and "not cleared" in whosehand.render(few)


def test_two_texts_by_one_ghost_writer_are_mostly_paired_and_others_are_not(memory):
    named = []
    for ghost in range(50, 55):
        planted = {ANN: essay(ghost, 1), BO: essay(ghost, 2), CY: essay(ghost + 10, 1)}
        screen = memory.screen(essays(1, planted), [*essays(0), *essays(3)])
        named += [(pair.first, pair.second) for pair in screen.common_hands]
        assert bool(by_author(screen)[ANN].one_hand_with) == bool(screen.common_hands)
    assert len(named) >= 3 and set(named) == {(ANN, BO)}


@pytest.mark.parametrize(
    ("ratios", "pattern"),
    [
        ([None], "unweighed"),
        ([1, -0.5, -0.5], "fits"),
        ([1, -1.5, 1], "one-odd-text"),
        ([1, 1, -1.5], "latest-odd"),
        ([1, -1.5, None, -0.5], "changed"),
        ([-1.5, 1, -1.5], "mixed"),
    ],
)
def test_one_odd_text_is_told_from_a_changed_hand(ratios, pattern):
    texts = [Submission(None, 0, each, flagged=(each or 0) <= -1) for each in ratios]
    assert pattern_of(texts) == pattern


def test_names_stay_text_in_the_reports_of_a_term(memory):
    name = "<script>alert(1)</script>"
    for number in range(2):
        new = essays(number, {name: essay("other", number)})
        memory.screen(new, class_name=name, assignment=f"{name} {number}")
    term = memory.term(name)
    page = lxml.html.fromstring(whosehand.render(term))
    assert not page.findall(".//script") and name in page.text_content()
    whosehand.write_report(term, "term.docx")
    cells = [[c.text for c in row.cells] for row in docx.Document("term.docx").tables[0].rows]
    (row,) = (row for row in page.findall(".//table")[0].iter("tr") if ANN in row.text_content())
    assert [cell.text_content() for cell in row] in cells
