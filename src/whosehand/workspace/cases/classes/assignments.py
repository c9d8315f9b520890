"""Which assignment some texts belong to, so that nothing is brought into a class twice."""

import logging
from collections.abc import Iterable, Sequence
from itertools import count, takewhile
from pathlib import PurePath

from whosehand.casework.classes import EARLIER_WORK, Assignment, Register
from whosehand.casework.request import Exhibit
from whosehand.errors import UsageError, WhosehandError, first_few
from whosehand.readers.sources.uploads import file_of
from whosehand.workspace.context import check_name

_log = logging.getLogger(__name__)

_FEW = 2  # students, who may all have handed in an old text again, or a new version

_Text = tuple[str | None, str]  # a student and a digest


def texts_of(register: Register, assignments: Iterable[Assignment]) -> set[_Text]:
    return {(register.student(s), s.exhibit.digest) for own in assignments for s in own.submissions}


def text_of(register: Register, exhibit: Exhibit) -> _Text:
    return register.merged.get(str(exhibit.author), exhibit.author), exhibit.digest


def placed(
    register: Register, brought: Sequence[Exhibit], name: str | None
) -> tuple[str, list[Exhibit]]:
    """The assignment's name, and all its texts: those that it has, and those that are new to it.

    Without a `name`, texts that are mostly one assignment's are that assignment again. A folder
    that has grown by a text a student gives only the new ones.
    """
    if name is not None and check_name(name) == EARLIER_WORK:
        raise UsageError(f"'{EARLIER_WORK}' is the name of the known texts. Choose another.")
    kept = texts_of(register, register.assignments)
    old = [each for each in brought if text_of(register, each) in kept]
    new = [each for each in brought if text_of(register, each) not in kept]
    students, again = ({text_of(register, e)[0] for e in own} for own in (brought, old))
    if 2 * len(again & {text_of(register, each)[0] for each in new}) > len(students):
        brought, old = new, []
    is_repeat = 2 * len(old) > len(brought)
    repeated = _repeated(register, old) if is_repeat else None
    if not (assignment := register.assignment(name) if name else repeated):
        if repeated and len(again) > _FEW:
            raise WhosehandError(
                f"The class has most of these texts already, as '{repeated.name}'. Give that as "
                "the assignment's name, or take it out of the class first."
            )
        return name or _new_name(register, brought), list(brought)
    if is_repeat:
        elsewhere = kept - texts_of(register, [assignment])
        brought = [each for each in brought if text_of(register, each) not in elsewhere]
    if not name:
        _log.warning("These are texts of '%s', which the class has already.", assignment.name)
    return assignment.name, _joined(register, assignment, brought, is_repeat)


def _repeated(register: Register, old: Sequence[Exhibit]) -> Assignment | None:
    """The assignment that these texts repeat. If they repeat several, it is the latest."""
    texts = {text_of(register, each) for each in old}
    screened = [each for each in register.assignments if each.name != EARLIER_WORK]
    shared = [len(texts & texts_of(register, [each])) for each in screened]
    fitting = (own for own, n in zip(screened, shared, strict=True) if 2 * n > max(shared))
    return next(reversed(list(fitting)), None)


def _joined(
    register: Register, assignment: Assignment, brought: Sequence[Exhibit], is_repeat: bool
) -> list[Exhibit]:
    """A student's file takes the place of their earlier one of its name, and so does the same
    text under a name that was put right."""

    def file(exhibit: Exhibit) -> tuple[str | None, str]:
        return text_of(register, exhibit)[0], PurePath(exhibit.path).name

    present = [each.exhibit for each in assignment.submissions]
    had, come = ({text_of(register, each) for each in own} for own in (present, brought))
    new = [each for each in brought if text_of(register, each) not in had]
    files, digests = set(map(file, new)), {each.digest for each in new if is_repeat}
    outdated = [
        each
        for each in present
        if text_of(register, each) not in come and (file(each) in files or each.digest in digests)
    ]
    if 2 * len(outdated) > len(present) > _FEW:
        raise WhosehandError(
            f"These texts would take the place of most of those in '{assignment.name}'. Give them "
            "an assignment of their own, or take that one out of the class first."
        )
    if outdated:
        paths = first_few([each.path for each in outdated])
        _log.warning("New texts take the place of these in '%s': %s.", assignment.name, paths)
    return [*(each for each in present if each not in outdated), *new]


def _new_name(register: Register, brought: Sequence[Exhibit]) -> str:
    """That of the folder, archive or table which holds the texts."""
    levels = zip(*(PurePath(file_of(each.path)).parts for each in brought), strict=False)
    around = [names[0] for names in takewhile(lambda names: len(set(names)) == 1, levels)]
    is_one_student = len({each.author for each in brought}) < 2
    name = "" if is_one_student or not around else PurePath(around[-1]).name
    name = PurePath(name).stem if PurePath(name).suffix[1:].isalpha() else name
    taken = {EARLIER_WORK, *(each.name for each in register.assignments)}
    if name.strip() and name.isprintable():
        names: Iterable[str] = (name + f" ({n})" * (n > 1) for n in count(1))
    else:
        names = (f"assignment {n}" for n in count(len(taken)))
    return next(each for each in names if each not in taken)
