"""Looking at a class, and the teacher's word on its texts and its names."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import PurePath

import msgspec

from whosehand.casework.classes import Assignment, ClassSummary, Register, Submission, Term
from whosehand.errors import Advice, UsageError, WhosehandError, first_few, nearest
from whosehand.store import cases, classes, erasure
from whosehand.store.engines import Access
from whosehand.tabular import Table
from whosehand.workspace.cases.claimants import matched
from whosehand.workspace.cases.classes import registers
from whosehand.workspace.cases.filing import home_of
from whosehand.workspace.context import Context, check_name
from whosehand.workspace.maintenance import Removal, labels

_Chosen = list[tuple[Assignment, Submission]]


def list_classes(context: Context) -> Table[ClassSummary]:
    """Every class, oldest first."""
    with home_of(context) as home, home.database.reading() as transaction:
        stored = classes.registers(transaction)
    return Table(Term(n, msgspec.convert(each, Register), "").summary for n, each in stored.items())


def term(context: Context, class_name: str) -> Term:
    """A class as it stands: each student's ratios over the term, and the texts held back."""
    with home_of(context) as home, home.database.reading() as transaction:
        register = registers.register_of(transaction, class_name)
        stored = cases.headings(transaction, [str(each.case) for each in register.assignments])
    assignments = [a if a.case in stored else replace(a, case=None) for a in register.assignments]
    return Term(class_name, replace(register, assignments=assignments), home.database.shown)


def accept(
    context: Context,
    class_name: str,
    student: str,
    *,
    assignment: str | None = None,
    text: str | None = None,
) -> Term:
    """Say that a text which is held back is the student's own, so that it serves as earlier work.

    If they have several, `assignment` says which, and then `text`, by its file's name.
    """
    return _judged(context, class_name, student, assignment, text, is_own=True)


def hold_back(
    context: Context,
    class_name: str,
    student: str,
    *,
    assignment: str | None = None,
    text: str | None = None,
) -> Term:
    """Keep a text from serving as the student's earlier work. The arguments are as for `accept`."""
    return _judged(context, class_name, student, assignment, text, is_own=False)


def merge_students(context: Context, class_name: str, student: str, *others: str) -> Term:
    """Say that the `others` are further names of one student, who goes by the first from now on."""

    def merged(register: Register) -> Register:
        names = [_student(register, name) for name in others]
        return register.with_one_student(check_name(student), [*_named(register, student), *names])

    if not others:
        raise UsageError("Give two names or more that are one student's.")
    return _changed(context, class_name, merged)


def separate_student(context: Context, class_name: str, name: str) -> Term:
    """Take back that this name is another student's."""

    def separated(register: Register) -> Register:
        if name not in register.merged:
            hint = nearest(name, register.merged)
            raise WhosehandError(f"'{name}' was not given as another student's name. {hint}")
        return replace(register, merged={k: v for k, v in register.merged.items() if k != name})

    return _changed(context, class_name, separated)


def take_out(
    context: Context,
    class_name: str,
    student: str | None = None,
    *,
    assignment: str | None = None,
    text: str | None = None,
) -> Removal:
    """Take a student's text out of a class, or a whole assignment with its screens.

    A text is erased unless something else has it, as does each screen that it was used in.
    """
    if not student and not assignment:
        raise UsageError("Name a student whose text is to go, or an assignment.")
    with home_of(context) as home:
        with home.database.writing(Access.ALONE) as transaction:
            register = registers.register_of(transaction, class_name)
            chosen = _chosen(register, student, assignment, text)
            if student:
                _require_one_assignment(chosen, student)
            own, gone = chosen[0][0], [each for _, each in chosen]
            rest = [each for each in own.submissions if each not in gone]
            register = register.with_assignment(replace(own, submissions=rest))
            screens = [case for name, case in register.screens if name == own.name and not rest]
            screens = list(cases.headings(transaction, screens))
            registers.save(transaction, class_name, _tidied(register))
            for case in screens:
                erasure.remove(transaction, "case", case)
            kept, users = erasure.used_elsewhere(transaction, {s.exhibit.digest for s in gone}, ())
            erased = erasure.erase_unused(transaction)
        home.database.compact()
    removed = [f"text {each.exhibit.path}" for each in gone] if rest else [f"assignment {own.name}"]
    return Removal(
        [*removed, *(f"case {n}" for n in screens)], len(erased), len(kept), labels(users)
    )


def _judged(
    context: Context,
    class_name: str,
    student: str,
    assignment: str | None,
    text: str | None,
    is_own: bool,
) -> Term:
    def judged(register: Register) -> Register:
        chosen = _chosen(register, student, assignment, text)
        if not (chosen := [pair for pair in chosen if pair[1].held_back == is_own]):
            return register
        _require_one_assignment(chosen, student)
        own, meant = chosen[0][0], [each for _, each in chosen]
        texts = [
            replace(each, is_own=is_own) if each in meant else each for each in own.submissions
        ]
        return register.with_assignment(replace(own, submissions=texts))

    return _changed(context, class_name, judged)


def _changed(context: Context, class_name: str, change: Callable[[Register], Register]) -> Term:
    with home_of(context) as home, home.database.writing(Access.NAME) as transaction:
        registers.save(
            transaction, class_name, change(registers.register_of(transaction, class_name))
        )
    return term(context, class_name)


def _chosen(
    register: Register, student: str | None, assignment: str | None, text: str | None
) -> _Chosen:
    names = [each.name for each in register.assignments]
    if assignment and assignment not in names:
        raise WhosehandError(f"There is no assignment '{assignment}'. {nearest(assignment, names)}")
    student = student and _student(register, student)
    chosen = [
        (own, each)
        for own in register.assignments
        for each in own.submissions
        if assignment in (None, own.name) and student in (None, register.student(each))
        if text in (None, each.exhibit.path, PurePath(each.exhibit.path).name)
    ]
    if not chosen:
        raise WhosehandError("The class has no such text. Check the student and the assignment.")
    return chosen


def _require_one_assignment(chosen: _Chosen, student: str) -> None:
    if (names := list(dict.fromkeys(own.name for own, _ in chosen)))[1:]:
        cause = f"{student} has such texts in several assignments: {first_few(names)}."
        raise UsageError(Advice(cause, "Say which with `assignment`."))


def _named(register: Register, name: str) -> Sequence[str]:
    """The student who has this name, however it is spelt, if there is one."""
    if name in register.merged:
        return [register.merged[name]]
    return list(matched({name: {name}}, register.roll).values())


def _student(register: Register, name: str) -> str:
    if found := _named(register, name):
        return found[0]
    raise WhosehandError(f"The class has no student '{name}'. {nearest(name, register.students)}")


def _tidied(register: Register) -> Register:
    """Without the names of those who have no text left, or the screens of what is gone."""
    students, names = set(register.students), {each.name for each in register.assignments}
    merged = {one: whose for one, whose in register.merged.items() if whose in students}
    return replace(
        register,
        aliases={n: own for n, own in register.aliases.items() if merged.get(n, n) in students},
        merged=merged,
        screens=[each for each in register.screens if each[0] in names],
    )
