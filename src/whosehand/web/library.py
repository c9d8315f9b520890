"""What is stored, listed so that no page waits long for a database that another process holds."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace

import whosehand
from whosehand import CaseSummary, ClassSummary, CorpusSummary, Run, Workspace
from whosehand.errors import NoDatabaseError
from whosehand.web.tasks import Task

PATIENCE = 1  # seconds


@dataclass(frozen=True)
class Listing:
    """While the database is `busy`, this is what it held when it was last read."""

    cases: Sequence[CaseSummary] = ()
    corpora: Sequence[CorpusSummary] = ()
    runs: Sequence[Run] = ()
    classes: Sequence[ClassSummary] = ()
    busy: bool = False
    error: str | None = None

    def case(self, name: str) -> CaseSummary | None:
        return next((each for each in self.cases if each.name == name), None)


class StoredCases:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._latest = workspace, Listing()
        self._task: Task[Listing] | None = None

    async def listing(self) -> Listing:
        if not (self._task and self._task.running):
            self._task = Task(lambda _: self._read())
        await (task := self._task).wait(PATIENCE)
        if task.running:
            return replace(self._latest, busy=True)
        return task.result or Listing(error=task.error)

    def _read(self) -> Listing:
        listing, workspace = Listing(), self._workspace
        with suppress(NoDatabaseError):
            listing = Listing((), workspace.corpora(), workspace.runs()[::-1])
        with suppress(NoDatabaseError), home_of(workspace, "case") as home:
            listing = replace(listing, cases=home.cases()[::-1], classes=home.classes())
        self._latest = listing
        return listing


@contextmanager
def home_of(workspace: Workspace, kind: str) -> Iterator[Workspace]:
    """Cases and classes stay in a local file if only the environment names the server."""
    if (place := workspace.place()).cases == place.database or kind not in ("case", "class"):
        yield workspace
    else:
        with whosehand.open(place.cases) as local:
            yield local
