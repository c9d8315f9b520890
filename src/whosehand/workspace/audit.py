"""What is wrong with a corpus, to be known before a figure on it is trusted."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING

from whosehand.errors import UsageError
from whosehand.readers.languages import detect_language
from whosehand.store import corpora, problems
from whosehand.store.statements import slices
from whosehand.workspace.context import Context
from whosehand.workspace.ties import TEXTS_AT_ONCE, copies_among

if TYPE_CHECKING:
    from whosehand.studies.audit import Contents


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


def audit(context: Context, corpus: str, other: str | None = None) -> list[Finding]:
    """Check a corpus group by group; given another, check that too, and their overlap."""
    from whosehand.studies import audit as audit_checks

    if other == corpus:
        raise UsageError(f"'{corpus}' is named twice. Name it once, or name another corpus.")
    audited = [_contents(context, name) for name in (corpus, other) if name is not None]
    digest_of = {text.wording: text.digest for each in audited for text in each.texts}
    languages, copies = _languages(context, digest_of), copies_among(context, digest_of)
    findings = []
    for contents in audited:
        groups = sorted({text.group for text in contents.texts})
        # A copy in the other corpus ties nothing together in this one.
        here = contents.path_of.keys()
        within = {text: here & others for text, others in copies.items()}
        for group in groups:
            texts = [text for text in contents.texts if text.group == group]
            members = [problem for problem in contents.problems if problem.group == group]
            found = chain(
                audit_checks.shared_texts(members, within),
                audit_checks.problem_faults(members, within),
                audit_checks.truth_faults(members),
                audit_checks.shortcuts(texts, members, len(groups)),
                audit_checks.text_faults(texts, languages, within, contents.path_of),
            )
            if contents is not audited[-1]:
                found = chain(
                    found, audit_checks.overlap_faults(texts, members, audited[-1], copies)
                )
            findings += [Finding(contents.name, group, *fault) for fault in found]
    return findings


def _contents(context: Context, name: str) -> "Contents":
    from whosehand.readers.files import natural
    from whosehand.studies.audit import Contents

    with context.database.reading() as transaction:
        corpus = corpora.find_corpus(transaction, name)
        texts = corpora.texts_in(transaction, corpus)
        stored = problems.problems_in(transaction, corpus)
    return Contents(name, texts, sorted(stored, key=lambda problem: natural(problem.name)))


def _languages(context: Context, digest_of: Mapping[str, str]) -> dict[str, str]:
    """By wording, the language that each text reads as."""
    languages: dict[str, str] = {}
    for part in slices(digest_of, TEXTS_AT_ONCE):
        texts = context.texts([digest_of[wording] for wording in part])
        languages |= {wording: detect_language(texts[digest_of[wording]]) for wording in part}
        context.progress("Detecting languages", len(languages), len(digest_of))
    return languages
