"""Jobs from the first upload to the answer. They are kept in memory only."""

import asyncio
import gc
import secrets
import time
from collections.abc import Iterable
from typing import Any, Literal

from starlette.exceptions import HTTPException

import whosehand
from whosehand import Workspace
from whosehand.progress import Progress, bind_to_finish
from whosehand.web.answers import Answer
from whosehand.web.material import Change, Reading
from whosehand.web.options import Kind
from whosehand.web.questions import naming_of
from whosehand.web.spool import Spool
from whosehand.web.tasks import Task
from whosehand.workspace.drafts.draft import Draft
from whosehand.workspace.holdings import Held, Thing

Status = Literal["draft", "running", "done", "failed", "cancelled"]

IDLE_SECONDS = 3600
_MOST_RUNNING = 8
_MOST_KEPT = 50
_PATIENCE = 3  # seconds, for a look at the store


class Job:
    """One that failed or was cancelled keeps its texts, to be mended and started again."""

    def __init__(self, kind: Kind, workspace: Workspace, draft: Draft | None = None) -> None:
        self.id, self.kind, self._workspace = secrets.token_hex(8), kind, workspace
        self.spool, self.touched = Spool(), time.monotonic()
        self.task: Task[Answer] | None = None
        self.held: dict[Thing, Held] = {}
        """The stored things that it uses, as they were last seen."""
        self.version = 0
        """It rises when the store has changed under the job, so that open pages can follow."""
        self.draft = draft or Draft(kind.roles)
        self.readings = {name: Reading() for name in self.draft.texts}
        self._matching: tuple[object, Task[whosehand.Matching]] | None = None
        self._take_ticks()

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
    def title(self) -> str:
        case = self.answer and self.answer.case
        return (
            case.heading.title if case else getattr(self.kind, "title", "")
        ) or self.kind.heading

    @property
    def uses(self) -> set[Thing]:
        return {*self.answer.about} if self.answer else {*self.kind.uses, *self.draft.uses}

    @property
    def keep_all(self) -> bool:
        return getattr(self.kind, "keep_all", False)

    def check_open(self) -> None:
        if self.status in ("running", "done"):
            raise HTTPException(409, f"This job is {self.status}, so it cannot be changed.")

    def choose(self, options: dict[str, Any]) -> None:
        """Options that are not given stay as they are."""
        self.check_open()
        keep_all, self.kind = self.keep_all, self.kind.changed(options)
        self._take_ticks()
        for reading in self.readings.values() if self.keep_all != keep_all else ():
            reading.outdate()

    def change(self, role: str, change: Change) -> None:
        self.check_open()
        change.apply(self.draft.texts[role], self.readings[role].preview)
        if not change.is_only_typing:
            self.texts_changed(role)

    def texts_changed(self, role: str) -> None:
        self.readings[role].outdate()
        ticked = self.draft.texts[role].ticked
        if getattr(self.kind, f"{role}_by", ticked) != ticked:
            self.kind = self.kind.changed({f"{role}_by": ticked})

    def reading(self, role: str) -> "Task[whosehand.Preview] | None":
        return self.readings[role].of(self.draft.texts[role], self._workspace, self.keep_all)

    def matching(self) -> "Task[whosehand.Matching] | None":
        """How a screen's names will be matched. It starts anew when texts or options change."""
        if self.kind.call != "screen":
            return None
        readings, options = [*map(self.reading, self.readings)], naming_of(self.kind)
        if self._matching and self._matching[0] == (readings, options):
            return self._matching[1]
        self._stop_matching()
        sources = {role: own.sources for role, own in self.draft.texts.items()}
        brought: dict[str, Any] = {role: own for role, own in sources.items() if own}
        if "texts" not in brought or not ("known" in brought or options["class_name"]):
            return None
        task = Task(lambda p: self._workspace.with_progress(p).match_names(**brought, **options))
        self._matching = (readings, options), task
        return task

    def start(self) -> None:
        self.check_open()
        self.kind.check()
        brought: dict[str, Any] = self.draft.ready()
        if self.draft.background and getattr(self.kind, "background", "") == "own":
            brought["background"] = self.draft.background
        for reading in self.readings.values():
            reading.outdate()
        self._stop_matching()

        def work(progress: Progress) -> Answer:
            answer = self.kind.work(self._workspace.with_progress(progress), **brought)
            bind_to_finish()
            self._let_go()
            # A case's large arrays are in reference cycles. Python would be slow to collect them,
            # since it goes by the number of objects and not their size.
            gc.collect()
            return answer

        self.task = Task(work)

    def notice(self, thing: Thing, now: Held | None) -> bool:
        """Update the job after a stored thing changed or was erased. False if it must go too."""
        then, answer = self.held.pop(thing, None), self.answer
        self.held |= {thing: now} if now else {}
        is_erased = not now or bool(then and then.identity != now.identity)
        if answer and self.task:
            if is_erased or (then and then != now and answer.template == "exploration"):
                return False
            if now and (edited := answer.headed(now.state)) is not answer:
                self.task.result, self.version = edited, self.version + 1
        elif then and then != now:
            self.version += 1
            for role in self.readings:
                self.readings[role].outdate()
            if is_erased:
                self._forget(thing)
        return True

    def close(self) -> None:
        if self.task:
            self.task.cancel()
        self._let_go()

    def _forget(self, thing: Thing) -> None:
        if self.task and (self.task.cancel() or not self.task.running):
            self.task = None  # its error and its warnings may quote the texts
        self.draft.forget(*thing)
        if thing[0] == "case" and self.kind.roles:
            self.kind = type(self.kind)()  # the title and the statement were the case's too
        self.readings = {role: Reading() for role in self.readings}
        for role in self.readings:
            self.texts_changed(role)

    def _take_ticks(self) -> None:
        for role, texts in self.draft.texts.items():
            texts.ticked = getattr(self.kind, f"{role}_by", [])

    def _stop_matching(self) -> None:
        if self._matching:
            self._matching[1].cancel()
        self._matching = None

    def _let_go(self) -> None:
        self._stop_matching()
        for reading in self.readings.values():
            reading.outdate()
        self.draft = Draft(self.kind.roles)
        self.readings = {role: Reading() for role in self.readings}
        self.spool.close()


class Jobs:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._jobs = workspace, dict[str, Job]()

    def all(self) -> list[Job]:
        """The newest first."""
        return [*self._jobs.values()][::-1]

    def new(self, kind: Kind, draft: Draft | None = None) -> Job:
        spare = [job for job in self.all() if job.status != "running" and not job.draft.holds_texts]
        for job in spare[_MOST_KEPT:]:
            self.discard(job)
        job = Job(kind, self._workspace, draft)
        return self._jobs.setdefault(job.id, job)

    def find(self, id: str) -> Job:
        if not (job := self._jobs.get(id)):
            raise HTTPException(
                404,
                "This work is no longer here. It was erased or discarded, or whosehand has been "
                "started again. The library has all that is stored.",
            )
        job.touched = time.monotonic()
        return job

    async def follow_store(self, jobs: Iterable[Job]) -> None:
        """An answer quotes its texts, so it goes when they do, whoever has erased them."""
        asked = {job: job.uses for job in jobs}
        if not (things := set[Thing]().union(*asked.values())):
            return
        task = Task(lambda _: self._workspace.holdings(things), patient=False)
        await task.wait(_PATIENCE)
        if task.running or task.result is None:
            return
        for job, used in asked.items():
            if job.uses == used:  # else the job changed while the store was being read
                job.held = {thing: job.held[thing] for thing in used & job.held.keys()}
                if not all(job.notice(thing, task.result.get(thing)) for thing in used):
                    self.discard(job)

    def start(self, job: Job) -> None:
        if sum(each.status == "running" for each in self.all()) >= _MOST_RUNNING:
            raise HTTPException(429, "Too many jobs are running. Wait for one, or cancel it.")
        job.start()

    def discard(self, job: Job) -> None:
        self._jobs.pop(job.id, None)
        job.close()

    async def discard_abandoned(self) -> None:
        """While the server runs, discard the jobs that are idle or whose texts were erased."""
        while True:
            await asyncio.sleep(IDLE_SECONDS / 720)
            await self.follow_store(self.all())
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
        await asyncio.gather(*(asyncio.to_thread(task.thread.join, 2) for task in tasks))
