"""What is left out of a case's reference, which has to be writing by other people."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePath

from whosehand.casework.cleaning.notes import Notes, paths
from whosehand.casework.cleaning.works import REPEATED, CaseWork, Part, by_author
from whosehand.casework.request import Exhibit
from whosehand.corpus.copies import CopyIndex
from whosehand.corpus.works import SHORTEST_WORK
from whosehand.errors import first_few

# Works by author, and those with no author.
Split = tuple[Mapping[str, Sequence[CaseWork]], Sequence[CaseWork]]


def without_namesakes(parts: Sequence[Part], notes: Notes) -> list[Part]:
    """A reference author who bears a candidate's name is no other."""
    known = (part.exhibit for part in parts if part.exhibit.role == "known")
    names = {name.casefold() for exhibit in known for name in _names(exhibit)}
    namesakes = {
        part.place: part
        for part in parts
        if part.exhibit.role == "reference" and (part.exhibit.author or "").casefold() in names
    }
    if namesakes:
        named = first_few(sorted({str(part.exhibit.author) for part in namesakes.values()}))
        notes.warnings.append(f"Left {named} out of the reference: the known texts bear that name.")
        notes.record(part.dropped("the candidate's texts") for part in namesakes.values())
    return [part for part in parts if part.place not in namesakes]


def without_suspects(
    reference: Sequence[CaseWork], known: Sequence[CaseWork], notes: Notes
) -> list[CaseWork]:
    """A reference author who holds a copy of a known work may be the candidate."""
    index = CopyIndex([work.shingles for work in reference])
    pairs = [(reference[at], work) for work in known for at in index.copies_of(work.shingles)]
    # Anyone may quote a note.
    long = {
        copy for copy, work in pairs if copy.author and min(copy.used, work.used) >= SHORTEST_WORK
    }
    if suspects := sorted({copy.author for copy in long}):
        notes.warnings.append(
            f"Left {first_few(suspects)} out of the reference, as perhaps the candidate: copies of "
            f"known texts are filed there ({paths(part for w in long for part in w.parts)})."
        )
    reference = notes.drop(
        reference, lambda work: work.author in suspects, "texts that may be the candidate's"
    )
    copies = {copy for copy, _ in pairs}
    return notes.drop(reference, copies.__contains__, REPEATED, "a copy of a known text")


def _names(known: Exhibit) -> Iterable[str]:
    """What a known text's author may be called: its label, its folder or its name's prefix."""
    if known.writer:
        return known.writer, known.author or known.writer
    path = PurePath(known.path)
    prefix = path.stem.partition("_")[0] * ("_" in path.stem)
    return filter(None, [known.author, path.parent.name, prefix])


class Reference:
    """The reference's works, ready for any number of questioned texts."""

    def __init__(self, works: Sequence[CaseWork]) -> None:
        self._works, self._whole = works, _split(works)
        self._copies = CopyIndex([work.shingles for work in works])

    def apart_from(self, questioned: Sequence[CaseWork], notes: Notes) -> Split:
        """The reference without the questioned texts' copies, and without their writer."""
        found = (at for work in questioned for at in self._copies.copies_of(work.shingles))
        copies = {self._works[at] for at in found}
        writers = {(part.exhibit.writer or "").casefold() for w in questioned for part in w.parts}
        named = sorted(author for author in self._whole[0] if author.casefold() in writers)
        if not copies and not named:
            return self._whole
        if named:
            notes.warnings.append(
                f"Left {first_few(named)} out of the reference, as the questioned texts' writer."
            )
        reference = notes.drop(
            self._works, lambda work: work.author in named, "the questioned writer's texts"
        )
        why = "a copy of the questioned text"
        return _split(notes.drop(reference, copies.__contains__, REPEATED, why))


def _split(reference: Iterable[CaseWork]) -> Split:
    authors = by_author(reference)
    return authors, authors.pop("", [])
