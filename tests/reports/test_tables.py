import csv
import io
import json

import numpy as np
import pytest

from whosehand.reports.escaping import printable
from whosehand.reports.tables import show, show_one

FORMATS = ["table", "json", "csv", "markdown", "latex"]


@pytest.fixture
def shown(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")

    def shown(*arguments, **options):
        show(*arguments, **options)
        return capsys.readouterr().out

    return shown


def test_json_is_strict_and_keeps_every_key_and_digit(shown):
    rows = [{"name": "α", "third": np.float64(1 / 3), "count": np.int64(2), "auc": float("nan")}]
    assert json.loads(shown(rows, "json", columns=["name"])) == [
        {"name": "α", "third": 1 / 3, "count": 2, "auc": None}
    ]


def test_one_record_is_an_object_in_json_and_lines_in_a_table(capsys):
    show_one({"problems": 3, "auc": 0.5}, "json")
    assert json.loads(capsys.readouterr().out) == {"problems": 3, "auc": 0.5}
    show_one({"problems": 3, "auc": 0.5}, "table")
    assert capsys.readouterr().out.split() == ["problems", "3", "auc", "0.500"]


@pytest.mark.parametrize("figures", [1, 7, 8, 9, 30])
@pytest.mark.parametrize("name", ["gi", "a very long name " * 9, "x" * 200, "漢字" * 40])
def test_a_table_fits_80_columns_and_cuts_nothing(shown, name, figures):
    from rich.cells import cell_len

    values = {f"m{i}": 0.101 + i for i in range(figures)}
    out = shown([{"run": name, "group": "english-essays", **values}], "table")
    assert max(map(cell_len, out.splitlines())) <= 80
    assert {f"{value:.3f}" for value in values.values()} <= set(out.split())
    assert "…" not in out
    assert out.count(name[0]) >= name.count(name[0])


def test_columns_pick_and_order(shown):
    out = shown([{"a": 1, "b": 2, "c": 3}], "table", columns=["c", "a"], title="T", notes=["N"])
    assert [word for word in out.split() if word.isalnum()] == ["T", "c", "a", "3", "1", "N"]


@pytest.mark.parametrize("format", FORMATS[1:])
def test_notes_stay_out_of_machine_formats(capsys, format):
    show([{"a": 1}], format, notes=["Take care."])
    captured = capsys.readouterr()
    assert "care" not in captured.out
    assert captured.err == "Take care.\n"


@pytest.mark.parametrize("format", FORMATS)
def test_no_format_steers_the_terminal(shown, format):
    text = "a\x1b[2J\x9b\u202e\r\udc80"
    out = shown([{text: text}], format, title=text, notes=[text])
    assert not set(out) & set("\x1b\x9b\u202e\r\udc80")


def test_printable_spells_out_controls_and_leaves_writing_alone():
    assert printable("a\x1b\n\u202e") == r"a\x1b\n\u202e"
    assert printable("λόγος می\u200cخواهم\n", keep="\n") == "λόγος می\u200cخواهم\n"


def test_rich_markup_stays_text(shown):
    text = "[/b][red]:smile:"
    assert shown([{text: text}], "table", title=text, notes=[text]).count(text) == 4


def test_csv_disarms_formulas_and_keeps_numbers(shown):
    row = {"=h": "=1+1", "b": " @x", "c": -0.25, "d": None, "e": 'a,"b"\nc'}
    assert list(csv.reader(io.StringIO(shown([row], "csv")))) == [
        ["'=h", "b", "c", "d", "e"],
        ["'=1+1", "' @x", "-0.25", "", 'a,"b"\nc'],
    ]


def test_markdown_and_latex_escape_their_own_marks(shown):
    rows = [{"c_at_1": 0.5, "name": r"[a|_b_ <i> \input{x} 5%"}]
    assert shown(rows, "markdown").splitlines() == [
        "| c_at_1 | name |",
        "| ---: | --- |",
        r"| 0.500 | \[a\|\_b\_ \<i\> \\input{x} 5% |",
    ]
    assert (
        r"0.500 & {[}a\textbar{}\_b\_ \textless{}i\textgreater{} \textbackslash{}input\{x\} 5\% \\"
        in shown(rows, "latex").splitlines()
    )


def test_no_rows(shown):
    assert shown([], "json") == "[]\n"
    assert shown([], "csv", columns=["a", "b"]) == "a,b\n"
    assert shown([], "table", notes=["Nothing yet."]) == "Nothing yet.\n"
