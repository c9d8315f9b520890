"""What was read in each role of a case, and what was left out."""

from collections.abc import Iterator

from whosehand.casework.case import Case
from whosehand.errors import first_few
from whosehand.reports.case.exhibits import Exhibits
from whosehand.reports.case.figures import counted


def sentences(case: Case, labelled: bool = False) -> Iterator[str]:
    """A paragraph for each role. It names the first few files, or else their labels."""
    for each in case.read:
        texts = counted(each.texts, "text")
        said = f"{each.used:,} of {texts}" if each.used < each.texts else texts
        if each.authors:
            many = each.role == "reference" or len(each.authors) > 3
            who = counted(len(each.authors), "author") if many else first_few(each.authors)
            # Who wrote the questioned texts is the very question.
            said += f" {'in the name of' if each.role == 'questioned' else 'by'} {who}"
        if labelled:
            said += f" ({Exhibits(case).of(each.role)})"
        elif each.role != "reference":
            said += f" ({first_few([one.path for one in case.exhibits if one.role == each.role])})"
        said = f"{each.role.title()}: {said}, {counted(each.words, 'word')}."
        if lost := [f"{counted(words, 'word')} of {why}" for why, words in each.left_out.items()]:
            said += f" Left out: {'; '.join(lost)}."
        if each.role == "reference":
            for why in dict.fromkeys(case.outcome.absent.values()):
                names = [name for name, reason in case.outcome.absent.items() if reason == why]
                said += f" Nothing was used of {first_few(names)} ({why})."
        yield said
