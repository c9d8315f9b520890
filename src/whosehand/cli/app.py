"""The tree of commands. A family's module is imported only when one of its commands is used."""

from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from whosehand import __version__

# Each command's module, which has a Typer `app` that holds it, and its line in the help.
COMMANDS = {
    "serve": ("serve", "Open the workbench in your browser."),
    "verify": ("cases", "Weigh whether one author wrote a questioned text."),
    "attribute": ("cases", "Rank several candidates for questioned texts."),
    "screen": ("cases", "Set each text against the author who claims it."),
    "link": ("cases", "Find the authors who may be one hand."),
    "class": ("classes", "Accept, take out or rename the texts of a class."),
    "replay": ("cases", "Work a stored case out again, and compare."),
    "edit": ("cases", "Change a stored case's title, examiner or statement."),
    "background": ("background", "Make or show a background, learnt from many authors."),
    "classify": ("classify", "Test how well a corpus's authors can be told apart."),
    "explore": ("exploration", "Show a corpus at a glance, on one page."),
    "cluster": ("exploration", "Group texts by style, in a tree."),
    "distances": ("exploration", "Measure how far texts lie from each other."),
    "map": ("exploration", "Place texts in a plane, by PCA or MDS."),
    "contrast": ("exploration", "List the words and habits that separate authors."),
    "ingest": ("ingest", "Store PAN corpora, texts, impostors or truth."),
    "run": ("run", "Score a corpus's problems with a verifier."),
    "methods": ("run", "List the verifiers and their settings."),
    "evaluate": ("evaluation", "Measure runs against the truth."),
    "compare": ("evaluation", "Test whether runs really differ."),
    "sweep": ("sweep", "Run a grid of settings, and choose the best."),
    "export": ("evaluation", "Print a run's answers in PAN's form."),
    "score": ("evaluation", "Measure any system's answers file."),
    "audit": ("audit", "Say what is wrong with a corpus."),
    "reproduce": ("reproduce", "Redo the experiments of the VEBAV or ASGALF paper."),
    "impostors": ("impostors", "Select or harvest impostors for a corpus."),
    "problems": ("problems", "Make verification problems from texts with authors."),
    "list": ("catalogue", "List corpora, impostor sets, runs, cases or classes."),
    "show": ("catalogue", "Show a corpus, a run, a problem, a case, a class or a text."),
    "features": ("catalogue", "Show a text's most frequent features."),
    "remove": ("maintenance", "Remove things, and erase their texts."),
    "db": ("maintenance", "Look after the database."),
}


class _Commands(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in COMMANDS:
            from whosehand.errors import nearest

            ctx.fail(f"No such command {cmd_name!r}. {nearest(cmd_name, COMMANDS)}")
        family = import_module(f"whosehand.cli.{COMMANDS[cmd_name][0]}").app
        family.rich_markup_mode = None
        return typer.main.get_group(family).commands[cmd_name]

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, line) for name, (_, line) in COMMANDS.items()])


app = typer.Typer(
    cls=_Commands,
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"whosehand {__version__}")
        raise typer.Exit


@app.callback()
def _start(
    context: typer.Context,
    db: Annotated[
        str | None, typer.Option(metavar="PATH_OR_URL", help="As --db after the command.")
    ] = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Did the author of these known texts write this questioned one?"""
    from whosehand.cli.session import session

    context.with_resource(session(db))
