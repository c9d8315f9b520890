"""The wheel, and the manual's promises about it."""

import os
import re
import subprocess
import sys
import venv
from pathlib import Path

import numpy
from support import EXAMPLES, ROOT


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_wheel_runs_the_main_job_from_another_folder(tmp_path):
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", "dist", ROOT)
    venv.create("env")
    python, (wheel,) = tmp_path / "env/bin/python", Path("dist").glob("*.whl")
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", wheel)
    # The libraries are borrowed from this environment; its link to the checkout is not followed.
    (site,) = Path("env").glob("lib/*/site-packages")
    (site / "libraries.pth").write_text(str(Path(numpy.__file__).parents[1]))
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    assert str(site) in run(python, "-c", "import whosehand; print(whosehand)", env=environment)

    def whosehand(*arguments):
        return run(tmp_path / "env/bin/whosehand", *arguments, env=environment)

    whosehand("ingest", "pan", EXAMPLES / "pan", "--name", "letters")
    whosehand("run", "letters", "--name", "default")
    assert "english-letters" in whosehand("evaluate", "default")
    case = EXAMPLES / "case"
    reference = "--reference", case / "others"
    whosehand("verify", case / "letter.txt", case / "known", *reference, "--report", "case.html")
    assert "likelihood ratio" in Path("case.html").read_text().lower()


def test_the_command_reference_is_current():
    generated = run(sys.executable, ROOT / "docs/generate.py")
    assert generated == (ROOT / "docs/commands.md").read_text(), "run `make docs`"


def test_the_api_page_runs_and_names_real_calls(capsys):
    from whosehand import Workspace

    page = (ROOT / "docs/api.md").read_text()
    Path("examples").symlink_to(EXAMPLES)
    examples = re.findall(r"```python\n(.*?)```", page.partition("## Adding")[0], re.DOTALL)
    exec("\n".join(examples), {})
    assert Path("case.html").exists()
    assert "20 scored, 0 reused" in capsys.readouterr().out
    calls = re.findall(r"`(\w+)`", "".join(re.findall(r"^\|.*?\|", page, re.MULTILINE)))
    assert {*calls, "close"} == {name for name in dir(Workspace) if name[0] != "_"}
