"""Zips of students' work."""

import pytest

from whosehand.readers.texts import read_texts

RECEIPT = """Name: Ida Marsh (i_marsh)
Assignment: Essay 1
Current Mark: Needs Marking

Submission Field:
{}

Comments:
There are no student comments for this assignment.

Files:
"""
NO_ANSWER = "There is no student submission text data for this assignment."


def said(*sources):
    return sorted((each.author, each.text) for each in read_texts(sources))


@pytest.mark.parametrize(
    "name",
    [
        "{name}_{own}_assignsubmission_file_/my_essay.txt",
        "{name}_{own}_assignsubmission_file/drafts/essay.txt",
        "{name}_{own}_assignsubmission_file_my_essay.txt",
        "{name}_{own}_assignsubmission_onlinetext_/onlinetext.html",
        "Essay_{task}_{name}_attempt_2024-05-07-09-12-00_my_essay.txt",
        "Aufsatz {task}_{name}_Versuch_2024-05-07-09-12-00_a.txt",
        "{name}_{lasting}_{own}_my_essay.txt",
        "{name}_LATE_{lasting}_{own}_essay.txt",
    ],
)
def test_a_student_has_one_name_in_two_assignments(tree, zipped, name):
    zips = {
        f"task{task}.zip": zipped(
            {
                name.format(name=who, own=f"{task}0{n}", lasting=n, task=task): f"{who} {task}"
                for n, who in enumerate(["marsh", "reed"], 1)
            }
        )
        for task in (1, 2)
    }
    expected = [(who, f"{who} {task}") for who in ("marsh", "reed") for task in (1, 2)]
    folder = tree(zips)
    assert said(folder) == said(*folder.iterdir()) == expected
    assert said(folder / "task1.zip") == expected[::2]


def test_namesakes_and_anonymous_students_stay_apart(tree):
    files = {f"Participant_{n}_assignsubmission_file_/a.txt": "Words." for n in (7, 8)}
    files["Participant_8_assignsubmission_onlinetext_/picture.png"] = b"\x89PNG\0"
    assert [author for author, _ in said(tree(files))] == ["Participant (7)", "Participant (8)"]


@pytest.mark.parametrize(
    ("answer", "texts"),
    [(NO_ANSWER, []), ("<p>One.</p>\n\n<p>Two.</p>", ["One.\n\nTwo."]), ("a < b", ["a < b"])],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_of_a_receipt_only_a_typed_answer_is_read(tree, answer, texts, line_end):
    front = "Essay 1_i_marsh_attempt_2024-05-07-09-12-00"
    receipt = RECEIPT.format(answer).replace("\n", line_end)
    found = list(read_texts([tree({f"{front}.txt": receipt, f"{front}_a.txt": "Mine."})]))
    assert [each.text for each in found] == [*texts, "Mine."]
    assert all(each.author == "i_marsh" and each.is_by("Ida Marsh") for each in found)


def test_work_that_is_filed_among_a_writers_texts_takes_the_folders_name(tree):
    files = {
        "ida/Ida Marsh_1_assignsubmission_file_a.txt": "One.",
        "ida/letter.txt": "Two.",
        "tom/letter.txt": "Three.",
    }
    assert [author for author, _ in said(tree(files))] == ["ida", "ida", "tom"]


def test_a_file_that_only_has_a_time_in_its_name_is_no_receipt(tree):
    files = {f"{who}_diary_saved_2024-05-07-09-12-00.txt": "Rain." for who in ("ann", "bo")}
    assert said(tree(files)) == [("ann", "Rain."), ("bo", "Rain.")]


def test_anonymous_marking_in_canvas(tree, zipped):
    files = {
        "anon_aB3dE_70_essay.txt": "One.",
        "anon_aB3dE_71_notes.txt": "Two.",
        "LATE_anon_12345_72_work.zip": zipped({"my_essay.txt": "Three."}),
        "anon_k9TzP_text.html": "<html><body>\n<h1>Essay: Anonymous</h1><div>Four.</div>",
    }
    found = list(read_texts([tree(files)]))
    assert sorted((each.author, each.text) for each in found) == [
        ("anon (12345)", "Three."), ("anon (aB3dE)", "One."), ("anon (aB3dE)", "Two."),
        ("anon (k9TzP)", "Four."),
    ]  # fmt: skip
    assert not any(each.is_by("anon") for each in found)


def test_canvas_own_pages_and_a_students_zip(tree, zipped):
    page = "<html><head><title>Aufsatz: Ida</title></head>\n<body>\n<h1>Aufsatz: Ida</h1>\n{}"
    files = {
        "marshida_1_text.html": page.format("<div><h1>Boats</h1><p>One.</p></div>"),
        "reedtom_LATE_2_link.html": page.format("<p>Diese Abgabe war eine URL.</p>"),
        "holtuna_3_93_work.zip": zipped({"drafts/my_essay.txt": "Two."}),
        "leeann_4_question_7_94_a.txt": "Three.",
        "lundbo_5_text.html": page.format("<div></div>"),
    }
    assert said(tree({"a.zip": zipped(files)})) == [
        ("holtuna", "Two."), ("leeann", "Three."), ("marshida", "Boats\n\nOne.")
    ]  # fmt: skip
