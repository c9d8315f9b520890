"""What was read in each role of a case, and what was left out."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import get_args

from whosehand.errors import first_few
from whosehand.reports.case.exhibits import Exhibits
from whosehand.reports.case.figures import counted
from whosehand.studies.cases.records import Case, Role


@dataclass(frozen=True)
class Reading:
    """`used` counts the texts of which any word was used, and `words` those words."""

    role: Role
    texts: int
    used: int
    words: int
    authors: Sequence[str]
    left_out: Mapping[str, int]


def readings(case: Case) -> list[Reading]:
    """One for each role that has texts. A case stored by version 0.1 has none."""
    found = []
    for role in get_args(Role):
        pairs = zip(case.exhibits, case.outcome.accounts, strict=False)
        if own := [(exhibit, account) for exhibit, account in pairs if exhibit.role == role]:
            left_out = Counter[str]()
            for _, account in own:
                left_out.update(account.left_out)
            names = [exhibit.author or exhibit.writer for exhibit, account in own if account.used]
            words, authors = sum(a.used for _, a in own), sorted(set(filter(None, names)))
            lost = dict(left_out.most_common())
            found.append(Reading(role, len(own), len(names), words, authors, lost))
    return found


def sentences(case: Case, labelled: bool = False) -> Iterator[str]:
    """A paragraph for each role. It names the first few files, or else their labels."""
    for each in readings(case):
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
