import pytest
from hypothesis import given
from hypothesis import strategies as st

from whosehand.errors import WhosehandError
from whosehand.readers.pan.answers import answer_line, read_answers, read_truth


@pytest.fixture
def saved(tree):
    return lambda content: tree({"file.txt": content}) / "file.txt"


@pytest.mark.parametrize(
    "content",
    [
        "EN01 Y\nEN02 N\n",
        "\ufeffEN01 y\r\n\r\n  EN02   n  \r\n",
        "EN01\tyes\rEN02\tNO",
        "EN01,true\nEN02, False",
        "EN01;1;\n;;\nEN02;0;",
        '"EN01","Y"\n"EN02","N"',
        "EN01 Y 0.90\nEN02 N 0.10",
        "EN01 Y\nEN02 N\nEN01 Y",
        "Truth for PAN 2014\n\nname verdict\nEN01 Y\nEN02 N",
        "Table 1\nLanguage;Same;ID\nen;Y;EN01\nen;N;EN02",
        "sep=;\nEN01;Y\nEN02;N",
        "EN01 Y\nEN02 N".encode("utf-16"),
        '{"corpus": "x", "problems": [{"name": "EN01", "answer": "Y"},\n'
        '{"name": "EN02", "answer": "N"}]}',
        '{"id": "EN01", "same": true}\n\n{"id": "EN02", "same": false}',
        '{"id": "EN01", "value": 1}\n{"id": "EN02", "value": 0.0}',
        '[{"ID": "EN01", "Same": true}, {"ID": "EN02", "Same": false}]',
        '{"EN01": true, "EN02": false}',
    ],
)
def test_forms_of_truth(saved, content):
    assert read_truth([saved(content)]) == {"EN01": True, "EN02": False}


@pytest.mark.parametrize(
    "content",
    [
        "EN01 0.9\nEN02 0.5\nEN03 0",
        "EN01 0,9\nEN02 0,50\nEN03 0",
        "EN01,0,9\nEN02,0,5\nEN03,0",
        'EN01,"0,9"\nEN02,"0,5"\nEN03,0',
        "Problem;Score\nEN01;0,9\nEN02;0,5\nEN03;0,0",
        "PAN 2014\nEN01\t9e-1\nEN02\t.5\nEN03\t0",
        "EN01 Y 0.90\nEN02 -\nEN03 N",
        '{"id": "EN01", "value": [0.9]}\n{"id": "EN02", "value": 0.5}\n{"id": "EN03", "value": 0}',
    ],
)
def test_forms_of_answers(saved, content):
    assert read_answers(saved(content)) == {"EN01": 0.9, "EN02": 0.5, "EN03": 0.0}


@pytest.mark.parametrize(
    "content",
    [
        "case 7,\ncase 1,0.9",
        "case 7\t\ncase 1\t0.9",
        '"case 7";""\n"case 1";"0,9"',
        '"case 7",\n"case 1",0.9',
        "Results\ncase 7 null\ncase 1 0.9",
        "case 7,NA,\ncase 1,0.9,",
        "id,score\ncase 7,\ncase 1,0.9",
        '{"id": "case 7", "value": null}\n{"id": "case 1", "value": 0.9}',
        '{"id": "case 7", "value": [null]}\n{"id": "case 1", "value": 0.9}',
        '{"id": "case 7", "value": ""}\n{"id": "case 1", "value": 0.9}',
        '{"case 7": null, "case 1": 0.9}',
    ],
)
def test_a_blank_or_null_answer_is_no_answer(saved, content):
    assert read_answers(saved(content)) == {"case 7": 0.5, "case 1": 0.9}


def test_a_record_with_no_field_for_the_answer_is_a_mistake(saved):
    with pytest.raises(WhosehandError, match="record 1"):
        read_answers(saved('{"id": "a", "vlaue": 0.9}'))


NAMES = st.lists(st.sampled_from([*'aY01-,;|"#{[ é', "id", "value"]), min_size=1).map("".join)


@given(
    st.dictionaries(NAMES.map(str.strip).filter(bool), st.floats(0, 1), min_size=1), st.booleans()
)
def test_any_name_survives_being_written(tmp_path_factory, answers, jsonl):
    path = tmp_path_factory.getbasetemp() / "answers.txt"
    path.write_text("\n".join(answer_line(*answer, jsonl) for answer in answers.items()), "utf-8")
    assert read_answers(path) == answers


def test_quotes_inside_a_name_are_part_of_it(saved):
    truth = read_truth([saved('the "big" one Y\n5" disk,N\n"a ""b"", c",Y\n"whole line N"')])
    assert truth == {'the "big" one': True, '5" disk': False, 'a "b", c': True, "whole line": False}


def test_names_may_hold_spaces_and_numbers(saved):
    assert read_answers(saved("case 1 0.25\nSmith, J 1")) == {"case 1": 0.25, "Smith, J": 1.0}
    assert read_truth([saved("1,0\n0,1\n10,1")]) == {"1": False, "0": True, "10": True}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("EN01 Y\nEN01 N", "line 2: EN01 contradicts"),
        ("EN01 maybe\nEN02 N", "line 1: .* not 'EN01 maybe'"),
        ("EN01\nEN02 N", "line 1: .* not 'EN01'"),
        ("EN01 Y\nEN02 0.7", "line 2: expected a problem and Y or N"),
        ('{"id": null, "same": true}', "record 1"),
        ('{"id": "a", "same": tru', "not valid JSON"),
        ("[" + '{"a":[' * 5000, "not valid JSON"),
    ],
)
def test_bad_truth(saved, content, message):
    with pytest.raises(WhosehandError, match=message):
        read_truth([saved(content)])


@pytest.mark.parametrize("score", ["1.5", "-0.1", "nan", "inf", "1e999", "high"])
@pytest.mark.parametrize("form", ["EN01 {}\nEN02 0.5", "EN00 0.5\nEN01 {}"])
def test_a_score_outside_the_range(saved, form, score):
    with pytest.raises(WhosehandError, match=rf"a score in \[0, 1\], not 'EN01 {score}'"):
        read_answers(saved(form.format(score)))


def test_files_may_not_contradict_each_other(tree):
    folder = tree({"a.txt": "EN01 Y", "b.txt": "EN02 N", "c.txt": "EN01 N"})
    assert read_truth([folder / "a.txt", folder / "b.txt"]) == {"EN01": True, "EN02": False}
    with pytest.raises(WhosehandError, match=r"c\.txt, line 1: EN01 contradicts"):
        read_truth([folder / "a.txt", folder / "c.txt"])


def test_pan20(corpora):
    truth = read_truth([corpora / "pan20-scores/truth.jsonl"])
    answers = read_answers(corpora / "pan20-scores/ordonez20-large.jsonl")
    first = "c04fdf1e-ddf5-5542-96e7-13ce18cae176"
    assert (len(truth), truth.keys()) == (14311, answers.keys())
    assert (next(iter(truth)), truth[first], answers[first]) == (first, True, 0.9959462285041809)
