"""The manual, as its reader types it."""

import re
import shlex
import shutil

from support import EXAMPLES, ROOT


def test_the_tutorial_runs_and_prints_what_it_shows(cli):
    shutil.copytree(EXAMPLES, "examples")
    tutorial = (ROOT / "docs" / "tutorial.md").read_text()
    steps = re.findall(r"^    \$ (.*)\n((?:    [^$].*\n)*)", tutorial, re.M)
    assert len(steps) >= 5
    case = ""
    for command, shown in steps:
        program, *arguments = shlex.split(command.replace("CASE", case))
        outcome = cli(*arguments)
        assert (program, outcome.status) == ("whosehand", 0), outcome.err
        printed = " ".join((outcome.out + outcome.err).split())
        for line in shown.replace("CASE", "...").splitlines():
            assert all(" ".join(part.split()) in printed for part in line.split("...")), printed
        case = re.findall(r"case-\w{10}", printed)[0] if "--report" in arguments else case
