"""The workspace: every public call, and the plain function that does its work."""

import os
from collections.abc import Callable
from functools import wraps
from typing import Concatenate, Generic, ParamSpec, Self, TypeVar, cast

import whosehand.workspace as calls
from whosehand.progress import Progress, unheard
from whosehand.workspace.context import Context, check_numbers, place

P = ParamSpec("P")
R = TypeVar("R")


class _Call(Generic[P, R]):
    """A method that passes the workspace's context to a function, whose signature it takes.

    The function is found on first use, so that a command imports only what it needs.
    """

    def __init__(self, find: Callable[[], Callable[Concatenate[Context, P], R]]) -> None:
        self._find = find

    def __get__(self, workspace: "Workspace | None", owner: type) -> Callable[P, R]:
        function = self._find()

        @wraps(function)
        def method(self: "Workspace", /, *args: P.args, **kwargs: P.kwargs) -> R:
            check_numbers(kwargs)
            return function(self.context, *args, **kwargs)

        return cast(Callable[P, R], method.__get__(workspace, owner))


class Workspace:
    """A database and everything that can be done with it. Get one from `whosehand.open`."""

    def __init__(
        self, location: str | os.PathLike[str] | None = None, *, progress: Progress | None = None
    ) -> None:
        self.context = Context(os.fspath(location or ""), progress or unheard)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    def close(self) -> None:
        """Let go of the database. Leaving a `with` block does this."""
        self.context.close()

    def with_progress(self, progress: Progress) -> "Workspace":
        """The same open database, for calls that report to this function, as in another thread."""
        twin = Workspace()
        twin.context = self.context.reporting_to(progress)
        return twin

    ingest_pan = _Call(lambda: calls.ingest.ingest_pan)
    ingest_texts = _Call(lambda: calls.ingest.ingest_texts)
    ingest_impostors = _Call(lambda: calls.ingest.ingest_impostors)
    ingest_truth = _Call(lambda: calls.ingest.ingest_truth)
    ingest_answers = _Call(lambda: calls.ingest_answers)
    add_problems = _Call(lambda: calls.additions.add_problems)
    add_texts = _Call(lambda: calls.additions.add_texts)

    make_problems = _Call(lambda: calls.problems.make_problems)
    select_impostors = _Call(lambda: calls.select_impostors)
    harvest_queries = _Call(lambda: calls.harvest_queries)
    harvest_impostors = _Call(lambda: calls.harvest_impostors)
    audit = _Call(lambda: calls.audit.audit)

    run = _Call(lambda: calls.run)
    sweep = _Call(lambda: calls.sweep)
    reproduce_vebav = _Call(lambda: calls.experiments.reproduce_vebav)
    reproduce_asgalf = _Call(lambda: calls.experiments.reproduce_asgalf)

    results = _Call(lambda: calls.evaluation.results)
    evaluate = _Call(lambda: calls.evaluation.evaluate)
    matrix = _Call(lambda: calls.matrix.matrix)
    conditions = _Call(lambda: calls.evaluation.conditions)
    compare = _Call(lambda: calls.evaluation.compare)
    score = _Call(lambda: calls.evaluation.score)

    verify = _Call(lambda: calls.verify)
    attribute = _Call(lambda: calls.attribute)
    screen = _Call(lambda: calls.screen)
    link = _Call(lambda: calls.link)
    replay = _Call(lambda: calls.replay)
    case = _Call(lambda: calls.show_case)
    edit_case = _Call(lambda: calls.edit_case)
    reopen = _Call(lambda: calls.reopen)
    surroundings = _Call(lambda: calls.surroundings)
    train_background = _Call(lambda: calls.train_background)
    background = _Call(lambda: calls.show_background)
    classify = _Call(lambda: calls.classification.classify)

    match_names = _Call(lambda: calls.match_names)
    classes = _Call(lambda: calls.list_classes)
    term = _Call(lambda: calls.term)
    accept = _Call(lambda: calls.accept)
    hold_back = _Call(lambda: calls.hold_back)
    merge_students = _Call(lambda: calls.merge_students)
    separate_student = _Call(lambda: calls.separate_student)
    take_out = _Call(lambda: calls.take_out)
    weigh_again = _Call(lambda: calls.weigh_again)

    distances = _Call(lambda: calls.exploration.distances)
    cluster = _Call(lambda: calls.exploration.cluster)
    map = _Call(lambda: calls.exploration.map_texts)
    contrast = _Call(lambda: calls.exploration.contrast)
    explore = _Call(lambda: calls.exploration.explore)

    corpora = _Call(lambda: calls.catalogue.list_corpora)
    groups = _Call(lambda: calls.catalogue.list_groups)
    texts = _Call(lambda: calls.catalogue.list_texts)
    problems = _Call(lambda: calls.catalogue.list_problems)
    runs = _Call(lambda: calls.catalogue.list_runs)
    cases = _Call(lambda: calls.catalogue.list_cases)
    text = _Call(lambda: calls.display.show_text)
    text_parts = _Call(lambda: calls.display.text_parts)
    preview = _Call(lambda: calls.preview.preview)
    features = _Call(lambda: calls.catalogue.list_features)
    run_record = _Call(lambda: calls.catalogue.run_record)

    remove = _Call(lambda: calls.maintenance.remove)
    removal = _Call(lambda: calls.maintenance.removal)
    holdings = _Call(lambda: calls.holdings.holdings)
    place = _Call(lambda: place)
    info = _Call(lambda: calls.maintenance.info)
    check = _Call(lambda: calls.maintenance.check)
    prune = _Call(lambda: calls.maintenance.prune)
    copy = _Call(lambda: calls.maintenance.copy)
    upgrade = _Call(lambda: calls.maintenance.upgrade)


def open(
    location: str | os.PathLike[str] | None = None, *, progress: Progress | None = None
) -> Workspace:
    """Open a SQLite path or a PostgreSQL URL; by default WHOSEHAND_DB, else ./whosehand.db.

    Nothing is created until the first write, and ":memory:" touches no disk. `progress` is called
    during long work with what is being done, how much is done, and of how much, if that is known.
    """
    workspace = Workspace(location, progress=progress)
    _ = workspace.context.database  # fixes the place now, whatever folder the caller moves to
    return workspace
