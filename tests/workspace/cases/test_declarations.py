"""The terminal and the browser offer all that the API's four questions take."""

from inspect import signature

import msgspec
import pytest
import typer

import whosehand
from whosehand.cli.app import app
from whosehand.web.kinds import KINDS
from whosehand.web.material import Change

pytestmark = pytest.mark.parametrize("question", ["verify", "attribute", "screen", "link"])


def defaults_of(question):
    """Less `explain`, which follows from whether a report is wanted."""
    parameters = signature(getattr(whosehand.Workspace(), question)).parameters
    return {name: each.default for name, each in parameters.items() if name != "explain"}


def test_the_terminal_has_every_argument(question):
    commands = typer.main.get_command(app)
    parameters = commands.get_command(typer.Context(commands), question).params
    defaults = defaults_of(question)
    assert {each.name for each in parameters} - {"plot"} == {*defaults, "report", "db", "format"}
    for each in parameters:
        assert each.help
        if each.name in defaults and not each.required:
            assert (each.default or None) == (defaults[each.name] or None)


def test_the_browser_has_every_argument(question):
    kind, defaults = KINDS[question], defaults_of(question)
    options = msgspec.structs.asdict(kind())
    columns = {"text_column", "author_column"}.intersection(Change.__struct_fields__)
    offered = {*options, *columns, *(role.name for role in kind.roles)}
    assert offered == {*defaults, "statement", *vars(whosehand.Statement())} - {"name"}
    shown = {each.name for each in kind.controls()} | {
        "background",
        "known_by",
        "questioned_by",
        "same_person",
    }
    assert options.keys() - shown == {"statement"}
    assert all((value or None) == (defaults.get(name) or None) for name, value in options.items())
