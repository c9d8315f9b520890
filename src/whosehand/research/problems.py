"""From stored texts to works, from authors to splits, and from drawn passages to problems."""

import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, islice, pairwise
from typing import NamedTuple

from whosehand.corpus.copies import redundant
from whosehand.corpus.passages import Lengths, Oeuvre, Pairing, Passage, Work, balanced
from whosehand.errors import WhosehandError, first_few
from whosehand.features.counts import Counts
from whosehand.features.digests import fingerprint, text_digest
from whosehand.readers.records import Document, Problem
from whosehand.results import StoredText

_log = logging.getLogger(__name__)

_USUAL_NUMBER = 200


class AuthorGroup(NamedTuple):
    name: str
    language: str


def works_of(
    texts: Sequence[StoredText], strings: Mapping[str, str], shingles: Sequence[Counts]
) -> dict[tuple[AuthorGroup, str], list[Work]]:
    """By group and author. Texts with the same `work` in their metadata are parts of one."""
    copies = redundant(shingles, [t.wording for t in texts], [t.author for t in texts])
    if copies:
        paths = sorted(texts[copy].path for copy in copies)
        _log.warning("Left out as copies or near copies of other texts: %s.", first_few(paths))
    parts = defaultdict(list)
    for text in (text for place, text in enumerate(texts) if place not in copies):
        whole = (text.details or {}).get("work") or text.digest
        parts[AuthorGroup(text.group, text.language), str(text.author), whole].append(text)
    works = defaultdict(list)
    for (group, author, whole), members in parts.items():
        joined = "\n\n".join(strings[member.digest] for member in members)
        works[group, author].append(Work(author, whole if members[1:] else members[0].path, joined))
    return works


@dataclass(frozen=True)
class Drawing:
    source: str
    lengths: Lengths
    number: int | None
    seed: int

    def corpora(
        self, works: Mapping[tuple[AuthorGroup, str], Sequence[Work]], shares: Mapping[str, float]
    ) -> dict[str, dict[str, list[Problem]]]:
        """The problems of each corpus, by group."""
        oeuvres = {key: Oeuvre(own, self.lengths, self.seed) for key, own in works.items()}
        able = {key: oeuvre for key, oeuvre in oeuvres.items() if oeuvre.can_draw}
        by_lot = sorted(able.values(), key=lambda oeuvre: oeuvre.lot)
        authors = list(dict.fromkeys(oeuvre.author for oeuvre in by_lot))
        if len(authors) < 2 * len(shares):
            raise WhosehandError(
                f"Each corpus of problems needs two authors, each with {self._enough}, and "
                f"'{self.source}' has {len(authors)} such. Ask for fewer words"
                f"{' or splits' * (len(shares) > 1)}, or add works."
            )
        if unable := sorted({author for _, author in oeuvres.keys() - able.keys()}):
            _log.warning("Left out for want of %s: %s.", self._enough, first_few(unable))
        drawn = {}
        for corpus, own in _deal(authors, shares).items():
            by_group = defaultdict(list)
            for group, author in sorted(key for key in able if key[1] in own):
                by_group[group].append(able[group, author])
            groups = {g.name: self._problems(corpus, g, each) for g, each in by_group.items()}
            drawn[corpus] = {name: problems for name, problems in groups.items() if problems}
            if not drawn[corpus]:
                raise WhosehandError(
                    f"No group of '{corpus}' would have two authors with passages that differ. "
                    f"Add works in one language and genre to '{self.source}'."
                )
        return drawn

    @property
    def _enough(self) -> str:
        questioned, known, _ = self.lengths
        return f"{questioned:,} words in some works and {known:,} in others"

    def _problems(
        self, corpus: str, group: AuthorGroup, oeuvres: Sequence[Oeuvre]
    ) -> list[Problem]:
        if len(oeuvres) < 2:
            _log.warning("'%s' gets no group %s, which has one author.", corpus, group.name)
            return []
        samples = list(islice(balanced(oeuvres, self.seed), self.number or _USUAL_NUMBER))
        if self.number and len(samples) < self.number:
            raise WhosehandError(
                f"'{self.source}' gives {group.name} in '{corpus}' only {len(samples):,} problems "
                f"of these lengths, not {self.number:,}. Ask for fewer problems or fewer words."
            )
        # Numbered in an order drawn from content, so that a name says nothing about the truth.
        samples.sort(key=lambda s: fingerprint([each.text for each in (s.questioned, *s.known)]))
        return [_problem(group, number, sample) for number, sample in enumerate(samples, 1)]


def _deal(authors: Sequence[str], shares: Mapping[str, float]) -> dict[str, set[str]]:
    """Authors in proportion to the shares."""
    names = sorted(shares)
    bounds = [0, *accumulate(shares[name] / max(shares.values()) for name in names)]
    edges = pairwise(round(len(authors) * bound / bounds[-1]) for bound in bounds)
    dealt = {
        name: set(authors[start:stop]) for name, (start, stop) in zip(names, edges, strict=True)
    }
    for name, own in dealt.items():
        if len(own) < 2:
            raise WhosehandError(
                f"'{name}' would get {len(own)} of the {len(authors)} authors, and needs two. "
                "Give it a larger share."
            )
    return {name: dealt[name] for name in shares}


def _problem(group: AuthorGroup, number: int, sample: Pairing) -> Problem:
    genre = group.name.removeprefix(group.language).removeprefix("-") or None
    questioned, *known = map(_document, (sample.questioned, *sample.known))
    name = f"{'-'.join(group.name.split())}-{number:04}"
    return Problem(name, questioned, tuple(known), group.language, genre, sample.same_author)


def _document(passage: Passage) -> Document:
    """The author is a note, not a label.

    Labels bar the known author's texts from a problem's impostors. A questioned text would then
    meet its own author's other passages just when the truth is "different", and so give it away.
    """
    path = " + ".join(work.name for work in passage.works)
    writer = {"writer": passage.works[0].author}
    return Document(passage.text, path, text_digest(passage.text), metadata=writer)
