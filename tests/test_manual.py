"""The manual, as its reader types it.

Each page is followed from top to bottom in an empty folder. Its indented commands and its Python
are run, and the lines under a command that starts with "$" must be printed. In those lines "..."
stands for anything, and in a case's answer any number stands for any other.

These are not run, and are checked as far as they can be:

- commands that match ONLY_PARSED, and commands named within a sentence, must parse;
- a benchmark, which needs real corpora and minutes, must exist;
- a target of make must exist. Installing is left to test_installed.py.

Dask's TLS settings in database.md are not checked.
"""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typer
from postgres import PASSWORD, query
from support import EXAMPLES, ROOT, prose, write_pan, write_texts

import whosehand
from whosehand.cli.app import app

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), EXAMPLES / "README.md"])
ONLY_PARSED = {
    "needs a server": r"--searxng|--mediawiki|--scheduler|postgresql://",
    "needs a spaCy model": r"--pos ",
    "is slow": r"background train",
    "runs until it is stopped": r"whosehand serve",
}
COMMAND = re.compile(
    r"^    (?:\$ (?P<prompted>.*)\n(?P<shown>(?:\n*    [^$].*\n)*)"
    r"|(?P<plain>(?:\.venv/bin/)?(?:whosehand|python|pip|make) .*)\n)"
    r"|^```python\n(?P<python>(?s:.*?))^```",
    re.MULTILINE,
)
NUMBER = re.compile(r"(?:at least |about )?(?<![\w-])\d+(?:[,.]\d+)*")
CASE = EXAMPLES / "case"


def copy_of(source):
    return lambda path: (shutil.copytree if source.is_dir() else shutil.copy)(source, path)


def written(text):
    return lambda path: path.write_text(text)


def authors(*names):
    def write(path):
        write_texts(path, names, each=3, words=1500)
        for name in names:
            (path / f"writer-{name}").rename(path / name)

    return write


def essays(path):
    path.mkdir()
    for student in range(4):
        (path / f"writer-{student}.txt").write_text(prose(student, "essay"))


def mailbox(*senders):
    return written(
        "".join(
            f"From {sender} Fri May  3 10:15:00 2024\nFrom: {sender}\nSubject: Note {number}\n\n"
            f"{prose(sender.partition('@')[0], (len(senders), number), 200)}\n\n"
            for sender in senders
            for number in range(3)
        )
    )


# What the manual calls the reader's own files. Each is made when a command first names it.
STAND_INS = {
    "letter.txt": copy_of(CASE / "letter.txt"),
    "known": copy_of(CASE / "known"),
    "others": copy_of(CASE / "others"),
    "archive": write_texts,
    "ours.npz": copy_of(ROOT / "src/whosehand/style/english.npz"),
    "pan14-train": lambda path: write_pan(path, range(20), words=120),
    "pan15-train": lambda path: write_pan(path, range(20, 32), genre="", words=120),
    "federalist": authors("madison", "jay", "hamilton"),
    "earlier": lambda path: write_texts(path, range(4), each=2),
    "essays": essays,
    "forum": lambda path: write_texts(path, range(4), each=2),
    "50.txt": written(prose("madison", 50, 1000)),
    "novels": authors("Austen", "Dickens", "Eliot", "Gaskell", "Hardy", "Trollope"),
    "splice.txt": written(
        " ".join(
            prose(name, 9 + at, 2000) for at, name in enumerate(["Austen", "Dickens", "Austen"])
        )
    ),
    "threats.mbox": mailbox("unknown@example.org"),
    "Inbox": mailbox("sam@example.org", "sam@example.com", "ann@example.org", "bo@example.org"),
    "posts.csv": written(f'user,body\nann,"{prose(1, 1, 50)}"\nbo,"{prose(2, 1, 50)}"\n'),
    "reply.eml": written(
        "From: ann@example.org\nSubject: Re: Meeting\n\nThursday suits me.\n\n"
        "On 3 May 2024 at 10:15, Bo <bo@example.org> wrote:\n> Shall we meet?\n"
    ),
}


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def parse(arguments, *, whole=True):
    command, arguments = typer.main.get_command(app), list(arguments)
    while arguments and hasattr(command, "list_commands"):
        command = command.get_command(typer.Context(command), arguments.pop(0))
    if whole:
        command.make_context("whosehand", arguments)
    else:
        assert {word for word in arguments if word.startswith("--")} <= options_of(command)


def check_without_running(line, *, whole=True):
    match shlex.split(line.removeprefix(".venv/bin/"), comments=True):
        case ["whosehand", "COMMAND", "--help"] | ["pip", "install", *_] | ["python", "-m", *_]:
            pass
        case ["whosehand", *arguments]:
            parse(arguments, whole=whole)
        case ["python", script, *_]:
            assert (ROOT / script).is_file(), line
        case ["make", target, *_]:
            assert f"\n{target}:" in (ROOT / "Makefile").read_text(), line
        case _:
            pytest.fail(f"Nothing checks: {line}")


def make_stand_ins(words):
    for path in map(Path, words):
        if str(path) in STAND_INS and not path.exists():
            STAND_INS[str(path)](path)


def run(cli, line):
    arguments = shlex.split(line, comments=True)[1:]
    if "CASE" in arguments:
        with whosehand.open() as workspace:
            arguments[arguments.index("CASE")] = workspace.cases()[-1].name
    make_stand_ins(arguments)
    redirected = arguments[-2:-1] == [">"]
    outcome = cli(*(arguments[:-2] if redirected else arguments))
    assert outcome.status == 0, f"{line}\n{outcome.err}"
    if redirected:
        Path(arguments[-1]).write_text(outcome.out)
    return outcome.out + outcome.err


def check_output(line, shown, printed):
    def plain(text):
        text = re.sub(r"case-\w{10}", "CASE", " ".join(text.split()))
        return NUMBER.sub("N", text) if re.match(r"\w+ (verify|attribute) ", line) else text

    for part in re.split(r"\.\.\.|\n|─+", shown):
        assert plain(part) in plain(printed), f"{line}\n{printed}"


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_a_page_runs_and_prints_what_it_shows(cli, page):
    shutil.copytree(EXAMPLES, "examples")
    text, names = page.read_text(encoding="utf-8"), {"__name__": "__main__"}
    for step in COMMAND.finditer(text):
        line = step["prompted"] or step["plain"]
        if step["python"]:
            make_stand_ins(re.findall(r'"(pan1\d-train)"', step["python"]))
            exec(step["python"], names)
        elif line.startswith(("cp ", "mv ", "cat ")):
            subprocess.run(line, shell=True, check=True)
        elif line.startswith("whosehand ") and not re.search("|".join(ONLY_PARSED.values()), line):
            check_output(line, step["shown"] or "", run(cli, line))
        else:
            check_without_running(line)
    for line in re.findall(r"`((?:whosehand|python|make)\s[^`]+)`", COMMAND.sub("", text)):
        check_without_running(line, whole=False)
    assert all((ROOT / script).is_file() for script in re.findall(r"benchmarks/\w+\.py", text))


def test_the_recipe_for_a_shared_server_lets_a_lab_write_and_guests_read(cli, postgres):
    recipe = (ROOT / "docs/database.md").read_text().split("```sql\n")[1].partition("```")[0]
    outside, inside = re.sub(r"--.*", "", recipe).split("\\c whosehand")
    url = postgres.url().removesuffix("postgres") + "whosehand"
    for statement in outside.split(";")[:-1]:
        postgres.execute(statement)
    query(url, inside)
    assert cli("--db", url, "db", "upgrade").status == 0
    for role, status in ("guests", 1), ("lab", 0):
        postgres.execute(f"CREATE ROLE one_of_{role} LOGIN PASSWORD '{PASSWORD}' IN ROLE {role}")
        member = "--db", url.replace("tester", f"one_of_{role}")
        assert cli(*member, "list", "corpora").status == 0
        assert cli(*member, "ingest", "pan", EXAMPLES / "pan", "--name", "a").status == status


def test_a_wrong_page_would_be_noticed():
    (step,) = COMMAND.finditer("Text\n\n    $ whosehand verify a b\n    It is 9 to 1.\n\n    Yes\n")
    check_output(step["prompted"], step["shown"], "It is at least 1,200 to 1. Yes")
    with pytest.raises(AssertionError):
        check_output(step["prompted"], step["shown"], "It is 9 to 1. No")
    with pytest.raises(AssertionError):
        check_output("whosehand cluster a", "9 groups", "10 groups")
    with pytest.raises(Exception, match="No such option"):
        check_without_running("whosehand background train a --to b --quickly")
    with pytest.raises(AssertionError):
        check_without_running("whosehand verify --quickly", whole=False)


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    for link in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"]+)', page.read_text(encoding="utf-8")):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            anchors = [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
            assert anchor in anchors, link


def options_of(command):
    names = {name for each in command.params for name in (*each.opts, *each.secondary_opts)}
    context = typer.Context(command)
    for name in command.list_commands(context) if hasattr(command, "list_commands") else ():
        names |= options_of(command.get_command(context, name))
    return names


def test_every_option_that_a_sentence_names_exists():
    text = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    benchmarks = "".join(script.read_text() for script in ROOT.glob("benchmarks/*.py"))
    named = set(re.findall(r"`(--[a-z-]+)", text)) - set(re.findall(r'"(--[a-z-]+)"', benchmarks))
    dasks = {"--tls-ca-file", "--tls-cert", "--tls-key"}
    assert named - options_of(typer.main.get_command(app)) <= {"--help", *dasks}


def test_the_readme_lists_every_page():
    listed = re.findall(r"\]\(docs/([\w-]+\.md)", (ROOT / "README.md").read_text(encoding="utf-8"))
    assert set(listed) == {page.name for page in ROOT.glob("docs/*.md")}


def test_the_page_of_commands_is_current():
    generated = subprocess.check_output([sys.executable, ROOT / "docs/generate.py"], text=True)
    assert generated == (ROOT / "docs/commands.md").read_text(), "run `make docs`"


def test_the_api_page_names_every_call():
    page = (ROOT / "docs/api.md").read_text(encoding="utf-8")
    calls = re.findall(r"`(\w+)`", "".join(re.findall(r"^\|.*?\|", page, re.MULTILINE)))
    assert {*calls, "close"} == {name for name in dir(whosehand.Workspace) if name[0] != "_"}
