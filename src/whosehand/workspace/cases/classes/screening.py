"""Weighs an assignment against a class's earlier work, and adds it to the class."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import cast

from whosehand.calibration import model
from whosehand.casework.case import METHOD_VERSION, Case, Heading
from whosehand.casework.classes import EARLIER_WORK, Assignment, Register, Submission
from whosehand.casework.cleaning.copied import drawn_on
from whosehand.casework.crowd_cases import Screen
from whosehand.casework.request import Exhibit, Request
from whosehand.errors import WhosehandError, nearest
from whosehand.features.digests import fingerprint
from whosehand.features.words import count_words
from whosehand.store import cases, documents
from whosehand.store.database import Transaction
from whosehand.workspace.cases.claimants import Matching
from whosehand.workspace.cases.classes import registers
from whosehand.workspace.cases.classes.assignments import placed, text_of, texts_of
from whosehand.workspace.cases.filing import file_case, home_of, stored_case
from whosehand.workspace.cases.intake import Intake
from whosehand.workspace.cases.people import People, SamePerson
from whosehand.workspace.cases.sources import Texts
from whosehand.workspace.context import Context


def screen_in_class(
    context: Context,
    request: Request,
    intake: Intake,
    stored: Register,
    heading: Heading,
    explain: bool,
) -> Screen:
    """The `intake` has matched its names with those of the `stored` register."""
    known, new = ([e for e in intake.exhibits if e.role == r] for r in ("known", "questioned"))
    register = _with_names(stored, intake)
    kept, same_files = texts_of(register, register.assignments), {(e.path, e.digest) for e in new}
    known = [each for each in known if (each.path, each.digest) not in same_files]
    earlier = register.assignment(EARLIER_WORK) or Assignment(EARLIER_WORK, ())
    more = {text_of(register, e): e for e in known if text_of(register, e) not in kept}
    added = [Submission(each, count_words(intake.texts[each.digest])) for each in more.values()]
    register = register.with_assignment(
        replace(earlier, submissions=[*earlier.submissions, *added])
    )
    name, texts = placed(register, [each for each in new if each.author], request.assignment)
    texts += [each for each in new if not each.author]
    request = replace(intake.recorded_in(request), assignment=name)
    return _weighed(context, request, stored, register, texts, intake.texts, heading, explain)


def match_names(
    context: Context,
    texts: Texts,
    known: Texts | None = None,
    *,
    class_name: str | None = None,
    same_person: SamePerson = (),
    by_sender: bool = False,
    text_column: str | None = None,
    author_column: str | None = None,
) -> Matching:
    """How `screen` would match the names on these texts. Nothing is weighed or stored."""
    with home_of(context) as home:
        roll = None if class_name is None else registers.begun(home, class_name).roll
    intake = Intake(context, text_column, author_column, people=People(same_person, by_sender))
    intake.claimed(texts, known, roll)
    _ = intake.exhibits
    assert intake.claimants
    return intake.claimants.matching


def weigh_again(
    context: Context, class_name: str, assignment: str | None = None, *, explain: bool = False
) -> Screen:
    """Weigh an assignment of a class once more, by default the latest, from the texts it keeps.

    Do so after two names were made one student's, or an earlier text was accepted or taken out.
    """
    with home_of(context) as home, home.database.reading() as transaction:
        register = registers.register_of(transaction, class_name)
        screened = {each.name: each for each in register.assignments if each.name != EARLIER_WORK}
        if not (own := screened.get(assignment or next(reversed(screened), ""))):
            hint = nearest(assignment or "", screened)
            raise WhosehandError(f"The class '{class_name}' has no such assignment. {hint}")
        is_stored = cases.headings(transaction, [own.case or ""])
    request, heading = Request("screen", class_name=class_name, assignment=own.name), Heading()
    if is_stored:
        then = stored_case(context, str(own.case), explain=False)
        request, heading = replace(then.request, warnings=()), then.heading
    texts = [each.exhibit for each in own.submissions]
    return _weighed(context, request, register, register, texts, {}, heading, explain)


def _weighed(
    context: Context,
    request: Request,
    stored: Register,
    register: Register,
    handed_in: Sequence[Exhibit],
    brought: Mapping[str, str],
    heading: Heading,
    explain: bool,
) -> Screen:
    """If all is as it was at the assignment's latest screen, that screen is the answer."""
    class_name, name = str(request.class_name), str(request.assignment)
    new = [replace(each, author=text_of(register, each)[0]) for each in handed_in]
    serving, rest = register.before(name)
    students = sorted({str(each.author) for each in (*serving, *rest)})
    unread = [
        each._replace(author=register.merged.get(str(each.author), each.author))
        for each in request.unread
    ]
    request = replace(request, students=students, unread=unread)
    given = [(e.role, e.author, e.digest, e.held_back, e.keep_all) for e in (*new, *serving, *rest)]
    method = METHOD_VERSION, model.fingerprint(), request.background, len(unread)
    key, before = fingerprint(given, method), register.assignment(name)
    with home_of(context) as home:
        if before and before.key == key and register == stored:
            with home.database.reading() as transaction:
                is_stored = cases.headings(transaction, [str(before.case)])
            if is_stored:
                case = stored_case(context, str(before.case), explain)
                if not any(heading) or heading == case.heading:
                    return cast(Screen, case)
        digests = {each.digest for each in (*new, *serving, *rest)} - brought.keys()
        texts = {**brought, **(home.texts(digests) if digests else {})}
    context.progress("Looking through the earlier assignments", 0, None)
    sources = drawn_on(*([texts[each.digest] for each in own] for own in (new, rest)))
    exhibits = [*new, *serving, *(rest[at] for at in sorted(sources))]

    def keep(transaction: Transaction, case: Case) -> None:
        if registers.begun_in(transaction, class_name) != stored:
            raise WhosehandError(
                f"The class '{class_name}' was changed while these texts were weighed, so nothing "
                "was stored. Weigh them again."
            )
        submissions = _submissions(cast(Screen, case), handed_in, before)
        now = register.with_assignment(Assignment(name, submissions, "", case.name, key))
        now = replace(
            now,
            assignments=[
                replace(each, language=each.language or case.outcome.language)
                for each in now.assignments
            ],
            screens=list(dict.fromkeys([*now.screens, (name, case.name)])),
        )
        kept = (each.exhibit.digest for own in now.assignments for each in own.submissions)
        documents.add_documents(transaction, {d: texts[d] for d in kept if d in texts})
        registers.save(transaction, class_name, now)

    used = {each.digest: texts[each.digest] for each in exhibits}
    return cast(Screen, file_case(context, request, exhibits, used, heading, explain, keep))


def _submissions(
    screen: Screen, handed_in: Sequence[Exhibit], before: Assignment | None
) -> list[Submission]:
    """The texts are the screen's first exhibits. The teacher's word on one of them stands."""
    claims = {place: claim for claim in screen.claims for place in claim.exhibits}
    doubted = {claim.author for claim in screen.claims if claim.flagged or claim.copied}
    earlier = before.submissions if before else ()
    said = {(each.exhibit.author, each.exhibit.digest): each.is_own for each in earlier}
    submissions = []
    for place, exhibit in (each for each in enumerate(handed_in) if each[1].author):
        is_own = said.get((exhibit.author, exhibit.digest))
        found = Submission(exhibit, screen.outcome.accounts[place].words, is_own=is_own)
        if claim := claims.get(place):
            found = replace(found, log10_lr=claim.log10_lr, bounded=claim.bounded)
            found = replace(found, flagged=claim.flagged, copied=claim.copied)
        # Such as the same essay once more as a PDF.
        is_beside = found.log10_lr is None and screen.exhibits[place].author in doubted
        submissions.append(replace(found, in_doubt=found.flagged or found.copied or is_beside))
    return submissions


def _with_names(register: Register, intake: Intake) -> Register:
    """The class remembers what was said of who is who, and what the files call each student."""
    for name, *others in intake.people.names.values():
        register = register.with_one_student(name, others)
    known, aliases = register.roll, dict(register.aliases)
    for name, own in intake.claimants.roll.items() if intake.claimants else ():
        if more := own - known.get(name, {name}):
            aliases[name] = sorted({*aliases.get(name, ()), *more})
    return replace(register, aliases=aliases)
