"""Every kind of job: its words, the texts that it takes, its options, and its call into the API.

The pages, the JSON routes and their description are all made from these. The questions are in
questions.py, and the library's jobs are here.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated, Any, Literal

from msgspec import Meta, field
from msgspec.structs import asdict

from whosehand import Removal, UsageError, Workspace
from whosehand.errors import Advice, NoDatabaseError
from whosehand.web import answers
from whosehand.web.answers import Answer
from whosehand.web.library import home_of
from whosehand.web.options import Kind, Line, control, taggers
from whosehand.web.questions import QUESTIONS, KeepAll
from whosehand.workspace.cases.declarations import Role
from whosehand.workspace.holdings import Thing

Name = Annotated[Line, control("Name", "The library lists it under this name.", required=True)]


class _Ingest(Kind):
    stores = "corpus"

    name: Name = ""
    ask_first: Annotated[
        bool, Meta(description="Refuse a name that is in use, rather than add to that corpus")
    ] = False

    def _check_name(self, workspace: Workspace) -> None:
        with suppress(NoDatabaseError):
            if self.ask_first and any(each.name == self.name for each in workspace.corpora()):
                raise UsageError(
                    Advice(
                        f"The library already has a corpus named '{self.name}'.",
                        "Choose another name, or add to it without ask_first.",
                        "Nothing has been stored yet.",
                    )
                )


class IngestTexts(_Ingest):
    """Keep texts in the library, to choose them for any later question."""

    call, heading, button = "ingest_texts", "Store texts", "Store the texts"
    roles = (Role("texts", "The texts", "Their writers' names are stored with them."),)

    keep_all: KeepAll = False

    def work(self, workspace: Workspace, **brought: Any) -> Answer:
        self._check_name(workspace)
        texts = _upload(brought["texts"])
        stored = workspace.ingest_texts(texts, self.name, keep_all=self.keep_all)
        return answers.record(stored, ("corpus", self.name))


class IngestPan(_Ingest):
    """Keep a corpus of verification problems in the library, to run verifiers on it."""

    call, heading, button = "ingest_pan", "Store a PAN corpus", "Store the corpus"
    roles = (Role("source", "The corpus", "A folder or a zip, in any year's layout.", read=False),)

    def work(self, workspace: Workspace, **brought: Any) -> Answer:
        self._check_name(workspace)
        stored = workspace.ingest_pan(_upload(brought["source"]), self.name)
        return answers.record(stored, ("corpus", self.name))


class IngestAnswers(Kind):
    """Keep another program's answers as a run, to measure and compare them like any other."""

    call, heading, button = "ingest_answers", "Store answers", "Store the answers"
    roles = (Role("answers", "The answers", "One file, in any year's PAN form.", read=False),)

    corpus: Annotated[Line, control("Corpus", type="corpus", required=True)] = ""
    name: Name = ""
    method: Annotated[Line, control("Method", "Its runs share a row in a table of methods.")] = ""
    trained_on: Annotated[Line, control("Trained on", "In your own words.")] = ""
    pool: Annotated[Line, control("Pool", "The texts that it compared with.")] = ""

    @property
    def uses(self) -> Sequence[Thing]:
        return [("corpus", self.corpus)]

    def work(self, workspace: Workspace, **brought: Any) -> Answer:
        stated: dict[str, Any] = {key: value or None for key, value in asdict(self).items()}
        stated |= {"corpus": self.corpus, "name": self.name}
        stored = workspace.ingest_answers(_upload(brought["answers"]), **stated)
        return answers.record(stored, ("run", self.name))


class Run(Kind):
    """Score a corpus's problems, and measure the scores against the truth."""

    call, heading, button = "run", "Run a verifier", "Run"

    corpus: Line
    method: Line = "fusion"
    settings: dict[str, str | float | int | bool | list[str]] = field(default_factory=dict)
    name: Annotated[Line, control("Name of the run", "If it is empty, one is made up.")] = ""
    impostors: Annotated[
        Line, control("Impostors", "Without them, each group's own texts serve.", type="corpus")
    ] = ""
    train: Annotated[Line, control("Calibrate on", "A corpus with truth.", type="corpus")] = ""
    cross_validate: Annotated[
        int | None, control("Folds", "Give out-of-fold scores, from this many folds.")
    ] = None
    pool_size: Annotated[
        int, control("Pool size", "A larger pool is sampled down.", required=True)
    ] = 1000
    seed: Annotated[int, control("Seed", "It seeds every random draw.", required=True)] = 0
    groups: Annotated[list[str], control("Groups", "Score only these, one a line.")] = field(
        default_factory=list
    )

    def __post_init__(self) -> None:
        for key, value in self.settings.items():
            if key.strip().lower() == "pos" and value and value not in taggers():
                raise UsageError("The setting pos takes the name of an installed spaCy model.")

    @property
    def uses(self) -> Sequence[Thing]:
        return [("corpus", name) for name in (self.corpus, self.impostors, self.train) if name]

    def work(self, workspace: Workspace, **brought: Any) -> Answer:
        from whosehand.readers.texts import word_list

        given = {key: value for key, value in asdict(self).items() if value != ""}
        if isinstance(typed := self.settings.get("function_words"), str):
            given["settings"] = self.settings | {"function_words": word_list(typed)}
        summary = workspace.run(**given)
        if not summary.with_truth:
            return answers.record(summary, ("run", summary.run))
        return answers.evaluation(workspace, [summary.run], summary=summary)


class Evaluate(Kind):
    """Measure runs against the truth, and test whether they really differ."""

    call, heading = "evaluate", "How well the runs did"

    runs: list[Line]
    intervals: Annotated[bool, control("Add 95% intervals")] = False
    matrix: Annotated[
        Line, control("Methods against corpora", type="choice", choices=answers.MATRICES)
    ] = ""
    by: Annotated[
        Line, control("Split by", "A field of the problems, such as discourse_types.")
    ] = ""

    def __post_init__(self) -> None:
        if not self.runs:
            raise UsageError("No run is chosen. Choose at least one.")

    @property
    def uses(self) -> Sequence[Thing]:
        return [("run", name) for name in self.runs]

    def work(self, workspace: Workspace, **brought: Any) -> Answer:
        if self.matrix:
            return answers.matrix(workspace, self.runs, self.matrix, self.by or None)
        return answers.evaluation(workspace, self.runs, self.intervals, self.by or None)


class _StoredCase(Kind):
    name: Line

    @property
    def uses(self) -> Sequence[Thing]:
        return [("case", self.name)]


class Open(_StoredCase):
    """Give a stored case, as it was found."""

    call, heading = "case", "Open a case"

    def work(self, workspace: Workspace, **brought: Any) -> Answer:
        return answers.case(workspace.case(self.name, explain=True))


class Replay(_StoredCase):
    """Work a stored case out again, and compare."""

    call, heading = "replay", "Replay a case"

    def work(self, workspace: Workspace, **brought: Any) -> Answer:
        return answers.replay(workspace.replay(self.name, explain=True, check_files=False))


class WeighAgain(Kind):
    """Weigh an assignment of a class once more, as the class stands now."""

    call, heading = "weigh_again", "Weigh an assignment again"

    class_name: Line
    assignment: str | None = None

    @property
    def uses(self) -> Sequence[Thing]:
        return [("class", self.class_name)]

    def work(self, workspace: Workspace, **brought: Any) -> Answer:
        return answers.case(workspace.weigh_again(self.class_name, self.assignment, explain=True))


class Remove(Kind):
    """Remove a case, class, corpus or run, and erase each of its texts that nothing else uses."""

    call, heading, button = "remove", "Erase", "Erase"

    kind: Literal["case", "class", "corpus", "run"]
    name: Line
    with_runs: bool = False
    expected: Annotated[
        list[str] | None,
        Meta(description="All that may go, as a result lists it. Then a repeat is no error"),
    ] = None

    def work(self, workspace: Workspace, **brought: Any) -> Answer:
        if self.expected and not workspace.holdings([(self.kind, self.name)]):
            return answers.removal(Removal([], 0, 0, []))
        with home_of(workspace, self.kind) as home:
            return answers.removal(
                home.remove(self.kind, self.name, with_runs=self.with_runs, expected=self.expected)
            )


_LIBRARY = IngestTexts, IngestPan, IngestAnswers, Run, Evaluate, Open, Replay, WeighAgain, Remove
KINDS: dict[str, type[Kind]] = {kind.call: kind for kind in (*QUESTIONS, *_LIBRARY)}


def _upload(sources: list[Any]) -> Any:
    """Refuses a stored corpus's name, which an ingest would read as a path on the server."""
    if any(isinstance(source, str) for source in sources):
        raise UsageError("That corpus is stored already. Bring files instead.")
    return sources[0]
