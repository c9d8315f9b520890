"""Where a case is kept, and its way into and out of the store."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import replace

import msgspec

from whosehand.calibration import model
from whosehand.casework import examination
from whosehand.casework.case import METHOD_VERSION, Case, Heading, Replay
from whosehand.casework.claims import screen_claims
from whosehand.casework.crowd_cases import Links, Screen
from whosehand.casework.findings import Outcome
from whosehand.casework.habits.records import Explanation
from whosehand.casework.links import link_authors
from whosehand.casework.request import Exhibit, Request
from whosehand.errors import Advice, WhosehandError, first_few, on_page
from whosehand.features.digests import fingerprint
from whosehand.progress import Progress
from whosehand.readers.sources.uploads import file_of
from whosehand.store import cases, documents
from whosehand.store.cases import StoredCase
from whosehand.store.database import Transaction
from whosehand.store.engines import Access
from whosehand.workspace.cases.backgrounds import Backgrounds
from whosehand.workspace.cases.changes import (
    altered_texts,
    changed_files,
    changed_versions,
    differences,
)
from whosehand.workspace.cases.intake import Intake
from whosehand.workspace.context import DEFAULT_DATABASE, READERS, Context, versions

_log = logging.getLogger(__name__)

_DETAILS = "work", "writer", "left_out", "keep_all", "divisions", "held_back"
_RESULTS: dict[str, type[Case]] = {"screen": Screen, "link": Links}


def open_case(
    context: Context, request: Request, intake: Intake, heading: Heading, explain: bool
) -> Case:
    request = intake.recorded_in(request)
    return file_case(context, request, intake.exhibits, intake.texts, heading, explain)


def file_case(
    context: Context,
    request: Request,
    exhibits: Sequence[Exhibit],
    texts: Mapping[str, str],
    heading: Heading,
    explain: bool,
    store_too: Callable[[Transaction, Case], None] | None = None,
) -> Case:
    """Work it out and store it. `store_too` is called in the same transaction."""
    with home_of(context) as home:
        home.database.revision()  # an unusable database is refused before the work
        case = replace(_examine(home, request, exhibits, texts, explain), heading=heading)
        context.progress("Storing the case", 0, None)
        _say_where(context, home)
        with home.database.writing(Access.NAME, create=True) as transaction:
            name, is_stored = _name_for(transaction, case)
            if not is_stored:
                documents.add_documents(transaction, texts)
                cases.add_case(transaction, name, encoded(case))
            if store_too:
                store_too(transaction, replace(case, name=name))
    return replace(case, name=name)


def _name_for(transaction: Transaction, case: Case) -> tuple[str, bool]:
    """A name for the case, and whether it is stored already.

    The same texts under another heading are another case, and get another name.
    """
    name = case.name
    while stored := cases.headings(transaction, [name]):
        if msgspec.convert(stored[name], Heading) == case.heading:
            return name, True
        name = f"case-{fingerprint(name)[:10]}"
    return name, False


def change_heading(context: Context, name: str, change: Callable[[Heading], Heading]) -> Heading:
    with home_of(context) as home, home.database.writing(Access.NAME) as transaction:
        stored = cases.find_case(transaction, name).request
        heading = change(msgspec.convert(list(map(stored.get, Heading._fields)), Heading))
        cases.set_heading(transaction, name, msgspec.to_builtins(heading))
    return heading


def stored_case(context: Context, name: str, explain: bool) -> Case:
    with home_of(context) as home:
        stored = _find(context, home, name)
        case = as_found(name, stored, home.database.shown)
        if explain and case.versions.get("casework") == str(METHOD_VERSION):
            with suppress(WhosehandError):  # such as a background's file that is gone
                if (again := _replay(home, case, stored, explain)).same:
                    return replace(case, explanations=again.case.explanations)
    return case


def replay_case(context: Context, name: str, explain: bool, check_files: bool) -> Replay:
    with home_of(context) as home:
        stored = _find(context, home, name)
        again = _replay(home, as_found(name, stored, home.database.shown), stored, explain)
    files = changed_files(again.stored) if check_files else ()
    return replace(again, notes=[*again.notes, *files])


def _find(context: Context, home: Context, name: str) -> StoredCase:
    try:
        with home.database.reading() as transaction:
            return cases.find_case(transaction, name)
    except WhosehandError as error:
        if home is context:
            raise
        hint = "A case on a server needs its URL as `location`."
        raise WhosehandError(Advice("", f"{error} {hint}", on_page(str(error)))) from None


def as_found(name: str, stored: StoredCase, stored_in: str) -> Case:
    """What an earlier version did not record has its default."""
    request, exhibits = decoded(stored)
    return _RESULTS.get(request.kind, Case)(
        name,
        request,
        exhibits,
        msgspec.convert(stored.outcome, Outcome),
        stored.versions,
        stored_in,
        heading=msgspec.convert(list(map(stored.request.get, Heading._fields)), Heading),
        found_at=stored.created_at,
    )


def _replay(home: Context, then: Case, stored: StoredCase, explain: bool) -> Replay:
    texts = home.texts({exhibit.digest for exhibit in then.exhibits})
    now = _examine(home, then.request, then.exhibits, texts, explain, then.name)
    changes = [*altered_texts(then.exhibits, texts), *differences(stored.outcome, now.outcome)]
    notes = list(changed_versions(then.versions, now.versions))
    return Replay(replace(now, revised=bool(changes)).headed(then.heading), changes, notes, then)


def encoded(case: Case) -> StoredCase:
    """Details that the table of members has no column for are stored with the request."""
    members = msgspec.to_builtins(case.exhibits)
    details = [{key: each[key] for key in _DETAILS if each[key]} for each in members]
    request = msgspec.to_builtins(case.request) | {"exhibits": details}
    request |= dict(zip(Heading._fields, msgspec.to_builtins(case.heading), strict=True))
    request["summary"] = summary_of(case)
    return StoredCase(request, members, msgspec.to_builtins(case.outcome), dict(case.versions))


def summary_of(case: Case) -> dict[str, str]:
    """What a list of cases says of it."""
    asked = [each for each in case.exhibits if each.role == "questioned"] or case.exhibits
    files = dict.fromkeys(file_of(each.path) for each in asked)
    return {"finding": case.finding_in_brief, "texts": first_few(list(files))}


def decoded(stored: StoredCase) -> tuple[Request, list[Exhibit]]:
    details = stored.request.get("exhibits") or [{}] * len(stored.members)
    members = [{**member, **more} for member, more in zip(stored.members, details, strict=True)]
    return msgspec.convert(stored.request, Request), msgspec.convert(members, list[Exhibit])


@contextmanager
def home_of(context: Context) -> Iterator[Context]:
    """Where cases are kept, which is not always the workspace's database.

    A server that only the environment names may lend a corpus. It is told nothing of the case,
    not even a hash.
    """
    if not context.only_lends:
        yield context
    else:
        with closing(Context(DEFAULT_DATABASE, context.progress)) as local:
            yield local


def _examine(
    home: Context,
    request: Request,
    exhibits: Sequence[Exhibit],
    texts: Mapping[str, str],
    explain: bool,
    name: str | None = None,
) -> Case:
    backgrounds = Backgrounds(request.background, request.background_content)
    work = {"screen": screen_claims, "link": link_authors}.get(request.kind, _weigh)
    outcome, explanations = work(request, exhibits, texts, backgrounds, home.progress, explain)
    made_with = versions() | {"casework": str(METHOD_VERSION), "calibration": model.fingerprint()}
    made_with |= backgrounds.used
    name = name or f"case-{fingerprint(request, exhibits, outcome, made_with)[:10]}"
    result = _RESULTS.get(request.kind, Case)
    return result(name, request, exhibits, outcome, made_with, home.database.shown, explanations)


def _weigh(
    request: Request,
    exhibits: Sequence[Exhibit],
    texts: Mapping[str, str],
    backgrounds: examination.Backgrounds,
    progress: Progress,
    explain: bool,
) -> tuple[Outcome, list[Explanation]]:
    outcome, weighed = examination.examine(request, exhibits, texts, backgrounds, progress)
    if not explain:
        return outcome, []
    from whosehand.casework.habits import explanation

    return outcome, explanation.explain(weighed, progress)


def _say_where(context: Context, home: Context) -> None:
    if home is not context:
        shown = home.database.shown
        stays = f"WHOSEHAND_DB names a server, so this case stays in the local file {shown}."
        _log.warning(Advice(stays, f"Give `location={shown}` to list or remove it."))
    elif home.database.backend.is_server:
        _log.warning(
            "This case, with the full text of its documents, is stored on %s. %s",
            home.database.shown,
            READERS,
        )
