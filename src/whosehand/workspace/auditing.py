"""What is wrong with a corpus, to be known before a figure on it is trusted."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING

from whosehand.errors import UsageError
from whosehand.features.copies import SHINGLES
from whosehand.features.duplicates import near_copies
from whosehand.readers.languages import detect_language
from whosehand.store import corpora, problems
from whosehand.store.statements import slices
from whosehand.workspace.base import Base

if TYPE_CHECKING:
    from whosehand.workspace.faults import Contents, Copies

_TEXTS_AT_ONCE = 500


@dataclass(frozen=True)
class Finding:
    """`items` are the problems, files or authors concerned.

    `figure` is a shortcut's AUC, the same-author share, or the number of distinct texts.
    """

    corpus: str
    group: str
    check: str
    finding: str
    items: Sequence[str]
    figure: float | None


class Auditing(Base):
    def audit(self, corpus: str, other: str | None = None) -> list[Finding]:
        """Check a corpus group by group; given another, check that too, and their overlap."""
        from whosehand.workspace import faults

        if other == corpus:
            raise UsageError(f"'{corpus}' is named twice. Name it once, or name another corpus.")
        audited = [self._contents(name) for name in (corpus, other) if name is not None]
        languages, copies = self._read_through(audited)
        findings = []
        for contents in audited:
            groups = sorted({text.group for text in contents.texts})
            for group in groups:
                texts = [text for text in contents.texts if text.group == group]
                members = [problem for problem in contents.problems if problem.group == group]
                found = chain(
                    faults.problem_faults(members, copies),
                    faults.shortcuts(members, len(groups)),
                    faults.text_faults(texts, languages, copies, contents.path_of),
                )
                if contents is not audited[-1]:
                    found = chain(found, faults.overlap_faults(texts, members, audited[-1], copies))
                findings += [Finding(contents.name, group, *fault) for fault in found]
        return findings

    def _contents(self, name: str) -> "Contents":
        from whosehand.readers.files import natural
        from whosehand.workspace.faults import Contents

        with self.database.reading() as transaction:
            corpus = corpora.find_corpus(transaction, name)
            texts = corpora.texts_in(transaction, corpus)
            stored = problems.problems_in(transaction, corpus)
        return Contents(name, texts, sorted(stored, key=lambda problem: natural(problem.name)))

    def _read_through(self, audited: Sequence["Contents"]) -> tuple[dict[str, str], "Copies"]:
        """By wording: the language that each text reads as, and its near copies."""
        wording_of = {text.digest: text.wording for each in audited for text in each.texts}
        digests = {wording: digest for digest, wording in wording_of.items()}.values()
        languages: dict[str, str] = {}
        shingles = []
        for part in slices(digests, _TEXTS_AT_ONCE):
            library = self._library(part)
            languages |= {wording_of[each]: detect_language(library.texts[each]) for each in part}
            shingles += library.counts(SHINGLES, part)
            self.progress("Reading texts", len(shingles), len(digests))
        wordings, copies = list(languages), defaultdict(set)
        for first, second in near_copies(shingles):
            copies[wordings[first]].add(wordings[second])
            copies[wordings[second]].add(wordings[first])
        return languages, copies
