"""Answers from outside, fields, training by language, and tables for a paper."""

import json
from pathlib import Path

import pytest
from support import prose, typeset, write_pan, write_texts

import whosehand
from whosehand import UsageError

CONDITIONS = {"run", "trained_on", "training_groups", "pool", "own_pool", "outside"}
QUICK = "--method", "gi", "--set", "rounds=10"


def figures(rows):
    return [{key: row[key] for key in row.keys() - CONDITIONS} for row in rows]


@pytest.fixture
def ran(cli, tmp_path):
    write_pan(tmp_path / "pan" / "essays", range(24), words=60)
    write_pan(tmp_path / "pan" / "letters", range(24, 36), genre="letters", words=60)
    cli("ingest", "pan", "pan", "--name", "c")
    cli("run", "c", *QUICK, "--name", "gi")
    return cli


@pytest.mark.parametrize("form", [[], ["--jsonl"]])
@pytest.mark.parametrize("part", [[], ["--group", "english-letters"]])
def test_exported_answers_come_back_with_the_same_figures_and_intervals(database, ran, form, part):
    ran("run", "c", *QUICK, *part, "--name", "ours")
    Path("answers").write_text(ran("export", "ours", *form).out)
    assert ran("ingest", "answers", "answers", "--corpus", "c", "--name", "back").status == 0
    ours, back = (
        ran("evaluate", r, "--intervals", "--format", "json").json for r in ("ours", "back")
    )
    assert figures(back) == figures(ours) and ours[0]["brier_low"] < ours[0]["brier"]
    assert {(row["outside"], row["pool"], row["own_pool"]) for row in back} == {
        (True, "not stated", None)
    }
    compared = ran("compare", "ours", "back", "--format", "json")
    assert {row["difference"] for row in compared.json} == {0}
    assert "back came from outside" in compared.err
    assert ran("export", "back", *form).out == Path("answers").read_text()
    assert ran("show", "run", "back").status == ran("db", "check").status == 0
    assert ran("remove", "corpus", "c", "--with-runs").status == 0
    assert ran("list", "runs", "--format", "json").json == []


def test_unknown_repeated_and_missing_problems_are_told(ran):
    lines = [f"P{number:03} 0.9" for number in (*range(2, 24), 5, 99)]
    Path("answers").write_text("\n".join(lines))
    ingest = "ingest", "answers", "answers", "--corpus", "c", "--name", "theirs"
    outcome = ran(*ingest, "--format", "json")
    assert outcome.json == {
        **{"run": "theirs", "corpus": "c", "problems": 24, "missing": ["P000", "P001"]},
        **{"unknown": ["P099"], "repeated": ["P005"], "groups_left_out": ["english-letters"]},
    }
    assert all(name in outcome.err for name in ("P000", "P099", "P005", "english-letters"))
    assert ran("evaluate", "theirs", "--format", "json").json[0]["unanswered"] == 2
    assert ran(*ingest).status == 0 and len(ran("list", "runs", "--format", "json").json) == 2
    Path("answers").write_text("P000 0.1\nP000 0.2\n")
    assert "P000 contradicts" in ran(*ingest).err
    Path("answers").write_text("X 0.1\n")
    assert "answers none of the problems in 'c'" in ran(*ingest).err
    Path("answers").write_text("P000 0.1\n")
    assert "with other answers" in ran(*ingest).err
    assert "The old run is now" in ran(*ingest, "--replace").err


def test_answers_in_memory_share_a_row_under_their_method(ran):
    ran("ingest", "pan", write_pan(Path("more"), range(40, 46), words=60), "--name", "d")
    with whosehand.open() as workspace:
        for corpus in "cd":
            right = {each.name: float(each.truth) for each in workspace.problems(corpus)}
            workspace.ingest_answers(right, corpus, f"on {corpus}", method="oracle", pool="none")
        cells = workspace.matrix("on c", "on d")
        with pytest.raises(UsageError, match="P000 must be a score"):
            workspace.ingest_answers({"P000": float("nan")}, "c", "bad")
    assert [(c.method, c.corpus, c.value, c["own_pool"]) for c in cells] == [
        ("oracle", corpus, 1, False) for corpus in "cd"
    ]


def test_every_row_says_what_it_was_trained_on_and_what_its_pool_was(ran):
    ran("ingest", "impostors", write_texts(Path("others"), words=60), "--name", "others")
    ran("ingest", "pan", "pan", "--name", "twin")
    options = {
        ("none", "own texts", True): QUICK,
        ("none", "others", False): (*QUICK, "--impostors", "others"),
        ("none", "twin (has own texts)", True): (*QUICK, "--impostors", "twin"),
        ("twin", "own texts", True): (*QUICK, "--train", "twin"),
        ("own problems, 3 folds", "none", False): ("--method", "vebav", "--cross-validate", 3),
        ("built-in", "own texts", True): (),
    }
    for number, (expected, given) in enumerate(options.items()):
        ran("run", "c", *given, "--name", number)
        rows = ran("evaluate", number, "--format", "json").json
        assert {(row["trained_on"], row["pool"], row["own_pool"]) for row in rows} == {expected}
    assert "Not like with like" in ran("evaluate", 0, 1).out
    assert "Not like with like" not in ran("evaluate", 0, 2).out


def test_training_goes_by_name_and_else_by_language(ran):
    ran("ingest", "pan", write_pan(Path("plain"), range(50, 62), genre="", words=60), "--name", "p")
    summary = ran("run", "p", *QUICK, "--train", "c", "--name", "both", "--format", "json").json
    assert "english on english-essays and english-letters" in summary["calibration"]
    row = ran("evaluate", "both", "--format", "json").json[0]
    assert (row["trained_on"], row["training_groups"]) == ("c", "english-essays, english-letters")
    assert ran("run", "c", *QUICK, "--train", "p").status == 0

    def parameters(*options):
        name = ran("run", *options, *QUICK, "--format", "json").json["run"]
        return next(iter(ran("show", "run", name, "--format", "json").json["groups"].values()))

    ran("ingest", "pan", write_pan(Path("new"), range(70, 76), words=60), "--name", "essays")
    ran("ingest", "pan", "pan/essays", "--name", "part")
    by_name = parameters("essays", "--train", "c")
    assert by_name["parameters"] == parameters("essays", "--train", "part")["parameters"]
    assert by_name["parameters"] != parameters("p", "--train", "c")["parameters"]
    Path("new/contents.json").write_text('{"language": "dutch"}')
    ran("ingest", "pan", "new", "--name", "dutch")
    assert "has nothing in dutch" in ran("run", "dutch", *QUICK, "--train", "c").err


def write_pairs(folder, fields=True):
    kinds = [["email", "essay"], ["essay", "email"], ["memo", "email"]]
    pairs, truth = [], []
    for n in range(24):
        authors = [f"a{n // 2}", f"b{n}" if n % 2 else f"a{n // 2}"]
        extra = {"fandoms": [f"f{n}", f"f{n + (n >= 8)}"], "discourse_types": kinds[n % 3]}
        texts = [prose(author, (n, side), 60) for side, author in enumerate(authors)]
        pairs.append({"id": f"p{n}", "pair": texts, **(extra if fields else {})})
        truth.append({"id": f"p{n}", "same": n % 2 == 0} | ({"authors": authors} if fields else {}))
    folder.mkdir(exist_ok=True)
    for name, records in ("pairs", pairs), ("truth", truth):
        (folder / f"{name}.jsonl").write_text("\n".join(map(json.dumps, records)))
    return folder


def test_figures_split_by_the_fields_of_pan(database, cli):
    def split(field):
        rows = cli("evaluate", "r", "--by", field, "--format", "json").json
        return {row["group"]: row["problems"] for row in rows[:-2]}

    def clusters():
        return cli("evaluate", "r", "--intervals", "--format", "json").json[0]["clusters"]

    cli("ingest", "pan", write_pairs(Path("pan"), fields=False), "--name", "c")
    cli("run", "c", "--method", "vebav", "--name", "r")
    assert "no field 'fandoms'. Choose from: group" in cli("evaluate", "r", "--by", "fandoms").err
    assert clusters() == 24
    cli("ingest", "truth", write_pairs(Path("pan")) / "truth.jsonl", "--corpus", "c")
    assert clusters() == 12 and split("authors") == {"same": 12, "different": 12}
    assert cli("ingest", "pan", "pan", "--name", "c", "--format", "json").json["changed"] == 24
    assert split("fandoms") == {"same": 8, "different": 16}
    assert split("Discourse-Types") == {"email and essay": 16, "email and memo": 8}
    assert split("same_discourse_types") == {"different": 24}
    Path("answers").write_text("\n".join(cli("export", "r").out.splitlines()[:8]))
    Path("truth").write_text("".join(f"p{n} {'YN'[n % 2]}\n" for n in range(8)))
    alone = cli("score", "answers", "truth", "--format", "json").json
    same = cli("evaluate", "r", "--by", "fandoms", "--format", "json").json[1]
    assert {key: same[key] for key in alone} == pytest.approx(alone)


def test_a_matrix_has_the_figures_and_intervals_of_evaluate_and_marks_the_best(ran):
    ran("run", "c", "--method", "vebav", "--name", "vebav")
    rows = ran("evaluate", "gi", "vebav", "--intervals", "--format", "json").json
    for measure, best_of in ("brier", max), ("cllr", min):
        cells = ran("evaluate", "gi", "vebav", "--matrix", measure, "--format", "json").json
        assert [(c["method"], c["group"], c["value"], c["low"], c["high"]) for c in cells] == [
            (r["run"], r["group"], r[measure], r[f"{measure}_low"], r[f"{measure}_high"])
            for r in rows
        ]
        for pair in zip(cells[:4], cells[4:], strict=True):
            assert [c for c in pair if c["best"]] == [best_of(pair, key=lambda c: c["value"])]
    table = ran("evaluate", "gi", "vebav", "--matrix", "Brier", "--format", "markdown").out
    assert table.startswith("| Method (Brier) | Trained on | Pool | english-essays |")
    assert table.count("**") == 8


def test_runs_of_one_setup_on_several_corpora_share_a_row(ran):
    ran("ingest", "pan", write_pan(Path("more"), range(40, 50), words=60), "--name", "d")
    ran("run", "d", *QUICK, "--name", "gi on d")
    other = ran("run", "d", "--method", "gi", "--set", "rounds=5", "--format", "json").json["run"]
    cells = ran("evaluate", "gi", "gi on d", other, "--matrix", "auc", "--format", "json").json
    assert [(cell["method"], cell["corpus"], cell["group"]) for cell in cells] == [
        ("gi rounds=10", "c", "macro"),
        ("gi rounds=10", "d", "macro"),
        ("gi rounds=5", "d", "macro"),
    ]
    ran("run", "c", *QUICK, "--group", "english-letters", "--name", "part")
    unlike = "evaluate", "gi", "gi on d", "part", "--matrix", "auc"
    assert "part has no answers in english-essays" in ran(*unlike).err
    cells = ran(*unlike, "--by", "group", "--format", "json").json
    assert [cell["group"] for cell in cells if cell["run"] == "part"] == ["english-letters"]


@pytest.mark.parametrize("odd", ["my_model", "[Ząb] 5% & λόγος_漢字 $^~\\"])
def test_latex_compiles_in_a_bare_article_and_fits_its_page(ran, tmp_path, odd):
    Path("answers").write_text(ran("export", "gi").out)
    ran("ingest", "answers", "answers", "--corpus", "c", "--name", odd)
    commands = [
        ("evaluate", "gi", odd, "--matrix", "c@1"),
        ("evaluate", "gi", odd),
        ("evaluate", "gi", odd, "--intervals"),
        ("compare", "gi", odd),
        ("score", "answers", "pan/essays/truth.txt"),
    ]
    tables = "\n\n".join(ran(*command, "--format", "latex").out for command in commands)
    text, overrun = typeset(tables, tmp_path)
    assert overrun == 0 if odd.isascii() else "U+6F22" in text
    assert all(words in text for words in ("c@1", "F0.5u", "Trained on", "(outside)"))
    assert "c_at_1" not in tables.replace("\\", "") and "low" not in text


@pytest.mark.parametrize("format", ["latex", "markdown"])
def test_one_group_has_one_row_in_a_paper(ran, format):
    ran("run", "c", *QUICK, "--group", "english-letters", "--name", "part")
    table = ran("evaluate", "part", "--format", format).out
    assert "english-letters" in table and "macro" not in table and "micro" not in table


def test_an_attribution_compiles_without_paths(cli, tmp_path):
    candidates = write_texts(tmp_path / "writers", range(3), each=2)
    (letter := tmp_path / "my_letter.txt").write_text(prose(1, "letter"))
    table = cli("attribute", letter, "--candidates", candidates, "--format", "latex").out
    text, overrun = typeset(table, tmp_path)
    assert overrun == 0 and table.count("\\hline") == 3 and "/" not in table
    assert all(f"writer-{number}" in text for number in range(3)) and "letter.txt" in text
