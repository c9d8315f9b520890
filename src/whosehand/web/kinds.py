"""Every kind of job: its words, the texts that it takes, its options, and its call into the API.

The pages, the JSON routes and their description are all made from these. The four questions of
casework take their roles and options from the declarations that the terminal reads too.
"""

from dataclasses import replace
from importlib.metadata import entry_points
from typing import Annotated, Any, ClassVar, Literal, cast

from msgspec import Meta, Struct, defstruct
from msgspec.structs import asdict

from whosehand import Statement, UsageError, Workspace
from whosehand.web import answers
from whosehand.web.answers import Answer
from whosehand.web.library import home_of_cases
from whosehand.web.material import Change, Line
from whosehand.workspace.cases import declarations
from whosehand.workspace.cases.declarations import WORDING, Declaration, Input, Role


def _control(title: str, hint: str | None = None, **extra: bool) -> Meta:
    """An option that the job's page has a control for."""
    return Meta(title=title, description=hint, extra=extra)


def _declared(name: str) -> Meta:
    return Meta(title=WORDING[name].label, description=WORDING[name].help, extra={})


Title = Annotated[Line, _declared("title")]
KeepAll = Annotated[bool, _declared("keep_all")]
Examiner = Annotated[Line, _control("Examiner", "Your name, for the report.")]
StatementText = Annotated[
    str,
    Meta(max_length=40_000),
    _control(
        "Examiner's statement",
        "Paste the contents of your TOML file, with any of same_author, different_author, assumed "
        "and declaration.",
        lines=True,
    ),
]
Name = Annotated[Line, _control("Name", "The library lists it under this name.", required=True)]


class Kind(Struct, forbid_unknown_fields=True, kw_only=True):
    """Its fields are the job's options, and its docstring tells users what it does."""

    call: ClassVar[str]
    heading: ClassVar[str]
    button: ClassVar[str] = "Start again"
    roles: ClassVar[tuple[Role, ...]] = ()
    stores: ClassVar[Literal["case", "corpus", None]] = None

    def work(self, workspace: Workspace, **texts: Any) -> Answer:
        raise NotImplementedError


class _Casework(Kind):
    button = "Weigh the texts"
    stores = "case"

    title: Title = ""
    examiner: Examiner = ""
    statement: StatementText = ""

    def work(self, workspace: Workspace, **texts: Any) -> Answer:
        options = asdict(self)
        text = options.pop("statement")
        statement = Statement.parse(text) if text.strip() else Statement()
        # Given as a string, a name could stand for a file on the server.
        options["examiner"] = replace(statement, name=options["examiner"] or statement.name)
        return answers.case(getattr(workspace, self.call)(**texts, **options, explain=True))


def _question(declared: Declaration, heading: str, lead: str) -> type[Kind]:
    # A background is a file on the server, and each role names its own table's columns.
    elsewhere = {"background", *Change.__struct_fields__, *_Casework.__struct_fields__}
    fields = [_field(each) for each in declared.options if each.name not in elsewhere]
    about = {"call": declared.name, "heading": heading, "roles": declared.roles, "__doc__": lead}
    kind = defstruct(declared.name.title(), fields, bases=(_Casework,), namespace=about)
    return cast(type[Kind], kind)


def _field(option: Input) -> tuple[str, Any, Any]:
    kind = {bool: bool, int: int | None, str: Line | None, list: list[str]}[option.type]
    default = list(option.default) if option.type is list else option.default
    return option.name, Annotated[kind, _declared(option.name)], default


Verify = _question(
    declarations.VERIFY,
    "Did this person write it?",
    "Weigh a text against writing that you know to be by one person.",
)
Attribute = _question(
    declarations.ATTRIBUTE,
    "Which of these people wrote it?",
    "Rank several candidates for a text, or find that it fits none of them.",
)
Screen = _question(
    declarations.SCREEN,
    "Does each submission fit its student?",
    "Set each new text against its writer's earlier work, and list the worst fits first.",
)
Link = _question(
    declarations.LINK,
    "Which accounts share a hand?",
    "Find the pairs of accounts that one person may have written.",
)


class Explore(Kind):
    """See which texts lie together, in a tree and on a map, and each writer's habits."""

    call, heading, button = "explore", "What does this collection look like?", "Draw the collection"
    roles = (Role("texts", "The collection", "At least three texts. They need no authors."),)

    title: Title = ""
    keep_all: KeepAll = False

    def work(self, workspace: Workspace, **texts: Any) -> Answer:
        found = workspace.explore(**texts, keep_all=self.keep_all)
        return answers.exploration(found, self.title)


class IngestTexts(Kind):
    """Keep texts in the library, to choose them for any later question."""

    call, heading, button, stores = "ingest_texts", "Store texts", "Store the texts", "corpus"
    roles = (Role("texts", "The texts", "Their writers' names are stored with them."),)

    name: Name = ""
    keep_all: KeepAll = False

    def work(self, workspace: Workspace, **texts: Any) -> Answer:
        return answers.record(workspace.ingest_texts(_upload(texts["texts"]), **asdict(self)))


class IngestPan(Kind):
    """Keep a corpus of verification problems in the library, to run verifiers on it."""

    call, heading, button, stores = "ingest_pan", "Store a PAN corpus", "Store the corpus", "corpus"
    roles = (Role("source", "The corpus", "A folder or a zip, in any year's layout.", read=False),)

    name: Name = ""

    def work(self, workspace: Workspace, **texts: Any) -> Answer:
        return answers.record(workspace.ingest_pan(_upload(texts["source"]), self.name))


class Run(Kind):
    """Score a corpus's problems, and measure the scores against the truth."""

    call, heading, button = "run", "Run a verifier", "Run"

    corpus: Line
    method: Line = "fusion"
    settings: dict[str, str | float | int | bool | list[str]] = {}
    name: Annotated[Line, _control("Name of the run", "If it is empty, one is made up.")] = ""
    impostors: Annotated[
        Line, _control("Impostors", "Without them, each group's own texts serve.", corpus=True)
    ] = ""
    train: Annotated[Line, _control("Calibrate on", "A corpus with truth.", corpus=True)] = ""
    cross_validate: Annotated[
        int | None, _control("Folds", "Give out-of-fold scores, from this many folds.")
    ] = None
    pool_size: Annotated[int, _control("Pool size", "A larger pool is sampled down.")] = 1000
    seed: Annotated[int, _control("Seed", "It seeds every random draw.")] = 0

    def __post_init__(self) -> None:
        for key, value in self.settings.items():
            if key.strip().lower() == "pos" and value and value not in taggers():
                raise ValueError("The setting pos takes the name of an installed spaCy model")

    def work(self, workspace: Workspace, **texts: Any) -> Answer:
        given = {key: value for key, value in asdict(self).items() if value != ""}
        summary = workspace.run(**given)
        if not summary.with_truth:
            return answers.record(summary)
        return answers.evaluation(workspace, [summary.run], summary=summary)


class Evaluate(Kind):
    """Measure runs against the truth, and test whether they really differ."""

    call, heading = "evaluate", "How well the runs did"

    runs: list[Line]
    intervals: Annotated[bool, _control("Add 95% intervals")] = False

    def __post_init__(self) -> None:
        if not self.runs:
            raise ValueError("No run is chosen. Choose at least one")

    def work(self, workspace: Workspace, **texts: Any) -> Answer:
        return answers.evaluation(workspace, self.runs, intervals=self.intervals)


class Open(Kind):
    """Give a stored case, as it was found."""

    call, heading = "case", "Open a case"

    name: Line

    def work(self, workspace: Workspace, **texts: Any) -> Answer:
        return answers.case(workspace.case(self.name, explain=True))


class Replay(Kind):
    """Work a stored case out again, and compare."""

    call, heading = "replay", "Replay a case"

    name: Line

    def work(self, workspace: Workspace, **texts: Any) -> Answer:
        return answers.replay(workspace.replay(self.name, explain=True, check_files=False))


class Remove(Kind):
    """Remove a case, a corpus or a run, and erase each of its texts that nothing else uses."""

    call, heading = "remove", "Erase"

    kind: Literal["case", "corpus", "run"]
    name: Line
    with_runs: bool = False

    def work(self, workspace: Workspace, **texts: Any) -> Answer:
        if self.kind != "case":
            return answers.removal(workspace.remove(self.kind, self.name, with_runs=self.with_runs))
        with home_of_cases(workspace) as home:
            return answers.removal(home.remove("case", self.name))


QUESTIONS = Verify, Attribute, Screen, Link, Explore
KINDS: dict[str, type[Kind]] = {
    kind.call: kind
    for kind in (*QUESTIONS, IngestTexts, IngestPan, Run, Evaluate, Open, Replay, Remove)
}


def taggers() -> list[str]:
    """The installed spaCy models. A request may not name a model's folder."""
    return sorted(entry_points(group="spacy_models").names)


def _upload(sources: list[Any]) -> Any:
    """To an ingest, a name would be a path."""
    if any(isinstance(source, str) for source in sources):
        raise UsageError("That corpus is stored already. Bring files instead.")
    return sources[0]
