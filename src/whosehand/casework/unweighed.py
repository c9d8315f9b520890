"""The rows of a screen that have no ratio, each with its reason and its counts.

A reason names no other author, since it may be shown to the row's own.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from whosehand.calibration.verdicts import Reason
from whosehand.casework.cleaning.material import HELD_BACK, Material
from whosehand.casework.cleaning.overlap import PARALLEL
from whosehand.casework.cleaning.parallels import one_source
from whosehand.casework.cleaning.works import CaseWork, Part
from whosehand.casework.examination import FEWEST_WORDS
from whosehand.casework.findings import Claim
from whosehand.casework.request import Request

NOT_HANDED_IN = "No new text bears the author's name."
_HELD_BACK = "The author's earlier texts are held back until they are accepted."


class Unweighed:
    def __init__(self, request: Request, material: Material) -> None:
        self._request, self._material = request, material
        self._parts = list(material.notes.parts.values())
        self._has_known = any(part.exhibit.role == "known" for part in self._parts)
        self._writing = defaultdict[str | None, list[Part]](list)  # by author
        for part in self._parts:
            if part.exhibit.role == "known" or not self._has_known:
                self._writing[part.exhibit.author].append(part)

    def claim(self, work: CaseWork, known: Sequence[CaseWork]) -> Claim | None:
        """None if the work can be weighed against these `known` ones."""
        if not work.author:
            fault = "The text has no author."
        elif work.used < FEWEST_WORDS:
            fault = f"The text has fewer than {FEWEST_WORDS} words of its own"
            fault += f"{_once_left_out(work.parts)}."
        elif sum(each.used for each in known) < FEWEST_WORDS:
            fault = self._lacking(work)
        else:
            return None
        return self._row(work.name, work.author, work.used, work.parts, fault)

    def lost(self, submitted: Sequence[CaseWork]) -> Iterator[Claim]:
        """The texts of which nothing is left. A stray short message is only in the accounts."""
        present = {work.author for work in submitted}
        copies = {p for each in self._material.parallels if each.is_copy for p in each.exhibits}
        for part in self._parts:
            place, exhibit, text, (words, _, left_out) = part
            is_missed = words >= FEWEST_WORDS or exhibit.author not in present
            if exhibit.role != "questioned" or text or not is_missed:
                continue
            fault, code = f"Nothing is left of the text{_once_left_out([part])}.", Reason.UNFIT_TEXT
            if PARALLEL in left_out:
                fault, code = one_source("The text"), Reason.ONE_SOURCE
            elif place in copies:
                fault = "The text is largely the same as another, so its style shows nothing."
            yield self._row(exhibit.path, exhibit.author, words, [part], fault, code)
        for path, author, fault in self._request.unread:
            yield self._row(path, author, 0, (), f"The file could not be read. {fault}")

    def missing(self) -> Iterator[Claim]:
        """The authors of earlier texts who have no new one."""
        names = {*filter(None, self._writing), *self._request.students}
        names -= {part.exhibit.author for part in self._parts if part.exhibit.role != "known"}
        for name in sorted(names - {each.author for each in self._request.unread}):
            yield self._row("", name, 0, (), NOT_HANDED_IN)

    def _lacking(self, work: CaseWork) -> str:
        if others := self._others(work.author, work.parts):
            if all(HELD_BACK in part.account.left_out for part in others):
                return _HELD_BACK
            fault = f"The author has fewer than {FEWEST_WORDS} words of other writing"
            return f"{fault}{_once_left_out(others)}."
        if work.author in self._request.students:
            return _HELD_BACK
        if self._request.class_name:
            return "The class has no earlier text in the author's name."
        if self._has_known:
            return "No known text bears the author's name."
        return "The author has no other text."

    def _others(self, author: str | None, own: Sequence[Part]) -> list[Part]:
        places = {part.place for part in own}
        return [p for p in self._writing.get(author, ()) if author and p.place not in places]

    def _row(
        self,
        text: str,
        author: str | None,
        words: int,
        parts: Sequence[Part],
        fault: str,
        code: Reason = Reason.UNFIT_TEXT,
    ) -> Claim:
        return Claim(
            text,
            author or None,
            words=words,
            known_words=sum(part.account.used for part in self._others(author, parts)),
            reasons=[fault],
            reason_codes=[code.value],
            exhibits=sorted(part.place for part in parts),
        )


def _once_left_out(parts: Sequence[Part]) -> str:
    """A clause that gives the main reason why words were left out."""
    lost = sum((Counter(part.account.left_out) for part in parts), Counter[str]())
    return "".join(f", once {why} are left out" for why, _ in lost.most_common(1))
