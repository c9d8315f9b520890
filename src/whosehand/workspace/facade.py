"""The workspace: every public call, and the plain function that does its work."""

import os
from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, Self, TypeVar

from whosehand.progress import Progress
from whosehand.store.database import Database
from whosehand.workspace import (
    additions,
    catalogue,
    display,
    evaluation,
    experiments,
    exploration,
    ingest,
    maintenance,
)
from whosehand.workspace.audit import audit
from whosehand.workspace.cases import casework
from whosehand.workspace.classification import classify
from whosehand.workspace.context import DEFAULT_DATABASE, Context, check_numbers
from whosehand.workspace.impostors import harvest, selection
from whosehand.workspace.problems import make_problems
from whosehand.workspace.runs.run import run
from whosehand.workspace.runs.sweep import sweep

P = ParamSpec("P")
R = TypeVar("R")


def _method(
    function: Callable[Concatenate[Context, P], R],
) -> Callable[Concatenate["Workspace", P], R]:
    """The function as a method that passes the workspace's context. Its signature carries over."""

    @wraps(function)
    def method(self: "Workspace", /, *args: P.args, **kwargs: P.kwargs) -> R:
        check_numbers(kwargs)
        return function(self.context, *args, **kwargs)

    return method


class Workspace:
    """A database and everything that can be done with it. Get one from `whosehand.open`."""

    def __init__(
        self, location: str | os.PathLike[str] | None = None, *, progress: Progress | None = None
    ) -> None:
        database = Database(
            os.fspath(location or os.environ.get("WHOSEHAND_DB") or DEFAULT_DATABASE)
        )
        self.context = Context(database, progress or (lambda *_: None), named=bool(location))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    def close(self) -> None:
        """Let go of the database. Leaving a `with` block does this."""
        self.context.database.close()

    ingest_pan = _method(ingest.ingest_pan)
    ingest_texts = _method(ingest.ingest_texts)
    ingest_impostors = _method(ingest.ingest_impostors)
    ingest_truth = _method(ingest.ingest_truth)
    add_problems = _method(additions.add_problems)
    add_texts = _method(additions.add_texts)

    make_problems = _method(make_problems)
    select_impostors = _method(selection.select_impostors)
    harvest_queries = _method(harvest.harvest_queries)
    harvest_impostors = _method(harvest.harvest_impostors)
    audit = _method(audit)

    run = _method(run)
    sweep = _method(sweep)
    reproduce_vebav = _method(experiments.reproduce_vebav)
    reproduce_asgalf = _method(experiments.reproduce_asgalf)

    results = _method(evaluation.results)
    evaluate = _method(evaluation.evaluate)
    compare = _method(evaluation.compare)
    score = staticmethod(evaluation.score)

    verify = _method(casework.verify)
    attribute = _method(casework.attribute)
    replay = _method(casework.replay)
    classify = _method(classify)

    distances = _method(exploration.distances)
    cluster = _method(exploration.cluster)
    map = _method(exploration.map_texts)
    contrast = _method(exploration.contrast)
    explore = _method(exploration.explore)

    corpora = _method(catalogue.list_corpora)
    groups = _method(catalogue.list_groups)
    texts = _method(catalogue.list_texts)
    problems = _method(catalogue.list_problems)
    runs = _method(catalogue.list_runs)
    cases = _method(catalogue.list_cases)
    text = _method(display.show_text)
    text_parts = _method(display.text_parts)
    features = _method(catalogue.list_features)
    run_record = _method(catalogue.run_record)

    remove = _method(maintenance.remove)
    info = _method(maintenance.info)
    check = _method(maintenance.check)
    prune = _method(maintenance.prune)
    copy = _method(maintenance.copy)
    upgrade = _method(maintenance.upgrade)


def open(
    location: str | os.PathLike[str] | None = None, *, progress: Progress | None = None
) -> Workspace:
    """Open a SQLite path or a PostgreSQL URL; by default WHOSEHAND_DB, else ./whosehand.db.

    Nothing is created until the first write, and ":memory:" touches no disk. `progress` is called
    during long work with what is being done, how much is done, and of how much, if that is known.
    """
    return Workspace(location, progress=progress)
