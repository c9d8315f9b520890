"""Prints commands.md from the command line's own help. `make docs` runs it; a test checks it."""

import textwrap
from collections.abc import Iterator
from typing import Any

import typer

from whosehand.cli.app import app

OPENING = """# Commands

Generated from the help by `make docs`. `whosehand COMMAND --help` explains each option.

- The database is `--db PATH_OR_URL`, else `WHOSEHAND_DB`, else `./whosehand.db`.
- Tables take `--format table|json|csv|markdown|latex`.
- Results go to standard output; warnings and progress go to standard error.
- The exit status is 0 when done, 1 for bad data or a failed job, and 2 for bad usage.

```text"""


def usages(command: Any, path: str) -> Iterator[str]:
    context = typer.Context(command)
    if hasattr(command, "list_commands"):
        for name in command.list_commands(context):
            yield from usages(command.get_command(context, name), f"{path} {name}")
        return
    words = [path]
    for parameter in command.params:
        if parameter.param_type_name == "argument":
            words.append(parameter.metavar or parameter.name.upper())
        elif parameter.name not in ("db", "format"):
            words.append(parameter.opts[0] if parameter.required else f"[{parameter.opts[0]}]")
    yield textwrap.fill(" ".join(words), 96, subsequent_indent="    ", break_on_hyphens=False)


print(OPENING, *usages(typer.main.get_command(app), "whosehand"), "```", sep="\n")
