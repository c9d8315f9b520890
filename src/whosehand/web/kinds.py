"""Every kind of job: its words, the texts that it takes, its options, and its call into the API.

The pages, the JSON routes and their description are all made from these declarations.
"""

from dataclasses import replace
from importlib.metadata import entry_points
from typing import Annotated, Any, ClassVar, Literal, NamedTuple

from msgspec import Meta, Struct
from msgspec.structs import asdict

from whosehand import Statement, UsageError, Workspace
from whosehand.web import answers
from whosehand.web.answers import Answer
from whosehand.web.library import home_of_cases
from whosehand.web.material import Line


def _control(title: str, hint: str | None = None, **extra: bool) -> Meta:
    """An option that the job's page has a control for."""
    return Meta(title=title, description=hint, extra=extra)


Title = Annotated[Line, _control("Title", "It heads the report, and changes no result.")]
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
KeepAll = Annotated[
    bool, _control("Keep everything", "Make no guesses at quotations, signatures or chats.")
]
Rolling = Annotated[
    bool, _control("Look for a change of hand", "Follow the evidence along a long text.")
]
Senders = Annotated[list[str], Meta(description="Whose messages count, by name or address")]
Name = Annotated[Line, _control("Name", "The library lists it under this name.", required=True)]


class Role(NamedTuple):
    """`name` is the call's argument. A role that is not `read` holds no texts to preview."""

    name: str
    title: str
    hint: str
    required: bool = True
    read: bool = True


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

    def work(self, workspace: Workspace, **texts: Any) -> Answer:
        options = asdict(self)
        text = options.pop("statement")
        statement = Statement.parse(text) if text.strip() else Statement()
        # Given as a string, a name could stand for a file on the server.
        options["examiner"] = replace(statement, name=options["examiner"] or statement.name)
        return answers.case(getattr(workspace, self.call)(**texts, **options, explain=True))


_REFERENCE = Role(
    "reference",
    "Other people's writing",
    "Texts of the same kind by several other writers, in a folder for each. They show what is "
    "usual, and make the answer firmer.",
    required=False,
)
_BY_WRITER = (
    "Bring a folder for each, files named Writer_Title, a mailbox, a chat or a table. You can also "
    "type the names in below."
)
_BY_STUDENT = (
    "Bring the zip from Moodle, Blackboard or Canvas as it came, a folder for each student, or "
    "files named Student_Title."
)


class Verify(_Casework):
    """Weigh a text against writing that you know to be by one person."""

    call, heading = "verify", "Did this person write it?"
    roles = (
        Role("questioned", "The text in question", "One text, or several by one hand."),
        Role("known", "Texts by the person", "Writing that is certainly theirs. More is better."),
        _REFERENCE,
    )

    title: Title = ""
    examiner: Examiner = ""
    statement: StatementText = ""
    rolling: Rolling = False
    keep_all: KeepAll = False
    questioned_by: Senders = []
    known_by: Senders = []


class Attribute(_Casework):
    """Rank several candidates for a text, or find that it fits none of them."""

    call, heading = "attribute", "Which of these people wrote it?"
    roles = (
        Role("questioned", "The texts in question", "Each is weighed by itself."),
        Role("candidates", "Texts by the candidates", _BY_WRITER),
        _REFERENCE,
    )

    title: Title = ""
    examiner: Examiner = ""
    statement: StatementText = ""
    closed: Annotated[
        bool, _control("The writer is one of the candidates", "Tick this only if you are certain.")
    ] = False
    together: Annotated[
        bool, _control("The texts in question are by one hand", "They are then weighed as one.")
    ] = False
    rolling: Rolling = False
    keep_all: KeepAll = False
    questioned_by: Senders = []
    top: Annotated[int | None, Meta(description="The most candidates to list")] = None


class Screen(_Casework):
    """Set each new text against its writer's earlier work, and list the worst fits first."""

    call, heading = "screen", "Does each submission fit its student?"
    roles = (
        Role("texts", "The submissions", _BY_STUDENT),
        Role(
            "known",
            "The students' earlier work",
            "It is matched by name. Without it, each text is set against its writer's others.",
            required=False,
        ),
    )

    title: Title = ""
    examiner: Examiner = ""
    statement: StatementText = ""
    keep_all: KeepAll = False


class Link(_Casework):
    """Find the pairs of accounts that one person may have written."""

    call, heading = "link", "Which accounts share a hand?"
    roles = (Role("texts", "The accounts' texts", _BY_WRITER),)

    title: Title = ""
    examiner: Examiner = ""
    statement: StatementText = ""
    keep_all: KeepAll = False
    top: Annotated[int | None, Meta(description="The most pairs to list")] = None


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
