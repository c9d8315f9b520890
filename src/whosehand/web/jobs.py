"""Jobs from the first upload to the answer. They are kept in memory only."""

import asyncio
import secrets
import time
from collections.abc import Callable, Collection
from typing import Any, Literal

import msgspec
from starlette.exceptions import HTTPException

from whosehand import UsageError, Workspace
from whosehand.progress import Progress
from whosehand.web.answers import Answer
from whosehand.web.kinds import Kind
from whosehand.web.material import RoleTexts
from whosehand.web.spool import Spool
from whosehand.web.tasks import Task

Status = Literal["draft", "running", "done", "failed", "cancelled"]

IDLE_SECONDS = 3600
_MOST_RUNNING = 8
_MOST_KEPT = 50


class Job:
    """One that failed or was cancelled keeps its texts, to be mended and started again."""

    def __init__(self, kind: Kind, workspace: Workspace) -> None:
        self.id, self.kind, self._workspace = secrets.token_hex(8), kind, workspace
        self.material = {role.name: RoleTexts() for role in kind.roles}
        self.spool, self.touched = Spool(), time.monotonic()
        self.task: Task[Answer] | None = None

    @property
    def status(self) -> Status:
        if self.task is None:
            return "draft"
        if self.task.running:
            return "running"
        return "done" if self.task.result else "failed" if self.task.error else "cancelled"

    @property
    def answer(self) -> Answer | None:
        return self.task.result if self.task and not self.task.running else None

    @property
    def lacking(self) -> list[str]:
        """The titles of the roles that need texts and have none."""
        needed = (role for role in self.kind.roles if role.required)
        return [role.title for role in needed if not self.material[role.name].sources]

    @property
    def holds_texts(self) -> bool:
        return any(each.files or each.corpus for each in self.material.values())

    def check_open(self) -> None:
        if self.status in ("running", "done"):
            raise HTTPException(409, f"This job is {self.status}, so it cannot be changed.")

    def choose(self, options: dict[str, Any]) -> None:
        """Options that are not given stay as they are."""
        self.check_open()
        keep_all = self.keep_all
        self.kind = msgspec.convert(msgspec.structs.asdict(self.kind) | options, type(self.kind))
        for material in self.material.values() if self.keep_all != keep_all else ():
            material.forget_reading()

    @property
    def keep_all(self) -> bool:
        return getattr(self.kind, "keep_all", False)

    def start(self, forget: Callable[[Collection[str]], None]) -> None:
        self.check_open()
        if self.lacking:
            raise UsageError(f"Add some texts under “{self.lacking[0]}” first.")
        texts = {name: sources for name, m in self.material.items() if (sources := m.sources)}

        def work(progress: Progress) -> Answer:
            answer = self.kind.work(self._workspace.with_progress(progress), **texts)
            self._let_go()
            forget(answer.erased)
            return answer

        self.task = Task(work)

    def close(self) -> None:
        if self.task:
            self.task.cancel()
        self._let_go()

    def _let_go(self) -> None:
        for material in self.material.values():
            material.forget_reading()
        self.material = {name: RoleTexts() for name in self.material}
        self.spool.close()


class Jobs:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._jobs = workspace, dict[str, Job]()

    def all(self) -> list[Job]:
        """The newest first."""
        return [*self._jobs.values()][::-1]

    def new(self, kind: Kind) -> Job:
        spare = [job for job in self.all() if job.status != "running" and not job.holds_texts]
        for job in spare[_MOST_KEPT:]:
            self.discard(job)
        job = Job(kind, self._workspace)
        return self._jobs.setdefault(job.id, job)

    def find(self, id: str) -> Job:
        if not (job := self._jobs.get(id)):
            raise HTTPException(
                404, "This job is no longer here. If it was stored, the library has it."
            )
        job.touched = time.monotonic()
        return job

    def start(self, job: Job) -> None:
        if sum(each.status == "running" for each in self.all()) >= _MOST_RUNNING:
            raise HTTPException(429, "Too many jobs are running. Wait for one, or cancel it.")
        job.start(self._forget)

    def discard(self, job: Job) -> None:
        self._jobs.pop(job.id, None)
        job.close()

    async def discard_abandoned(self) -> None:
        """For as long as the server runs."""
        while True:
            await asyncio.sleep(IDLE_SECONDS / 60)
            for job in self.all():
                if job.status == "running":
                    job.touched = time.monotonic()
                elif time.monotonic() - job.touched > IDLE_SECONDS:
                    self.discard(job)

    async def close(self) -> None:
        """Work gets a moment to stop, so that the database is left tidy."""
        tasks = [job.task for job in self.all() if job.task]
        for job in self.all():
            self.discard(job)
        await asyncio.gather(*(task.wait(2) for task in tasks))

    def _forget(self, erased: Collection[str]) -> None:
        """An answer quotes its texts, so it goes when they do."""
        for job in self.all():
            if job.answer and not {*job.answer.about}.isdisjoint(erased):
                self.discard(job)
