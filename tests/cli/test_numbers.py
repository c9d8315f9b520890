"""No whole number, however large, gets as far as an overflow."""

import pytest
import typer
from support import write_pan

from whosehand.cli.app import app

HUGE = 10**22


def commands(group, words=()):
    context = typer.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if hasattr(command, "list_commands"):
            yield from commands(command, (*words, name))
        else:
            yield (*words, name), command


def test_every_whole_number_option_is_bounded(cli):
    """The other arguments name nothing, so a command that went on would fail for another cause."""
    refused = {}
    for words, command in commands(typer.main.get_group(app)):
        required = [
            word
            for each in command.params
            if each.required
            for word in (*each.opts[:1] * (each.param_type_name == "option"), "n=1")
        ]
        numbers = [each for each in command.params if each.type_descriptor.annotation is int]
        for option in (each.opts[0] for each in numbers):
            outcome = cli(*words, *required, option, HUGE)
            refused[*words, option] = outcome.status == 2 and "range" in outcome.err
    refused.pop(("distances", "--nearest"))  # it only cuts the printed list short
    assert refused["verify", "--window"] and refused["run", "--seed"]
    assert [option for option in refused if not refused[option]] == []


@pytest.mark.parametrize(("command", "flag"), [("run", "--set"), ("sweep", "--grid")])
def test_so_is_every_setting(cli, tmp_path, command, flag):
    cli("ingest", "pan", write_pan(tmp_path / "pan", range(2)), "--name", "pan")
    assert cli(command, "pan", "--method", "vebav", flag, f"k={HUGE}").status == 2
