"""Matches the authors of texts to screen with those of earlier texts, by name."""

import logging
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

from whosehand.casework.request import Role, Unread
from whosehand.readers.records import UNREAD, Document
from whosehand.readers.sources.layout import may_be_name
from whosehand.readers.sources.uploads import file_of
from whosehand.workspace.cases.people import Folders, People, Sender, spellings
from whosehand.workspace.cases.roles import Kept, SeparateTexts, no_author
from whosehand.workspace.cases.samples import Item

_log = logging.getLogger(__name__)

Roll = Mapping[str, Collection[str]]  # by author, all that their texts call them
_Texts = list[tuple[Item, str | None]]


@dataclass(frozen=True)
class Matching:
    """How the names on new texts meet those on earlier ones.

    `respelt` has the earlier name for each that is written otherwise. The `unmatched` names are
    only on new texts, and the `absent` ones only on earlier texts.
    """

    matched: Sequence[str] = ()
    respelt: Sequence[tuple[str, str]] = ()
    unmatched: Sequence[str] = ()
    absent: Sequence[str] = ()

    @property
    def warnings(self) -> list[str]:
        lists = {
            "Matched by a name that is written otherwise": [*map(" as ".join, self.respelt)],
            "No earlier text bears these names": self.unmatched,
            "No new text bears these names": self.absent if self.unmatched else (),
        }
        return [f"{what}: {', '.join(names)}." for what, names in lists.items() if names]


class ClaimedTexts(SeparateTexts):
    """Texts that each keep their author. So does a file that could not be read."""

    def __init__(self, folders: Folders) -> None:
        super().__init__(())
        self._folders, self._unread = folders, list[Item]()

    def add(self, place: int, document: Document) -> None:
        if UNREAD in document.metadata:
            self._unread.append(Item.of(0, place, 0, document))
        else:
            super().add(place, document)

    def kept(self, earlier: Mapping[Role, Kept]) -> Kept:
        keys = [self._folders.key(text.document) for _, text in self._texts]
        authors, texts = self._folders.authors(), []
        for key, (_, text) in zip(keys, self._texts, strict=True):
            if not isinstance(key, Sender):
                texts.append(text)
            elif author := authors[key]:
                texts.append(text._replace(document=replace(text.document, author=author)))
        return Kept([(text, text.document.author) for text in (*texts, *self._unread)], 0)


class Claimants:
    """Settles whose each text is, once all are read. A class brings the `roll` of its students."""

    def __init__(self, people: People, roll: Roll | None = None) -> None:
        self._people, self._is_class = people, roll is not None
        self.roll = defaultdict[str, set[str]](set)
        for name, others in (roll or {}).items():
            self.roll[self._person(name)] |= {name, *others}
        self.matching, self.unread = Matching(), list[Unread]()

    def settled(self, kept: Mapping[Role, Kept]) -> dict[Role, Kept]:
        known = self._by_student(kept["known"].texts if "known" in kept else ())
        new = self._by_student(kept["questioned"].texts if "questioned" in kept else ())
        known = self._by_file(known, self._spellings([*self.roll.values(), *_names(new).values()]))
        if nameless := [text.document.path for text, author in known if not author]:
            raise no_author(nameless)
        known = self._enrolled(known)[0]
        before, earlier = set(self.roll), self._spellings(self.roll.values())
        new, matches = self._enrolled(self._by_file(new, earlier))
        if before and new:
            present = {author for _, author in new if author}
            respelt = sorted(pair for pair in matches.items() if pair[0] != pair[1])
            lists = sorted(present & before), respelt, sorted(present - before)
            self.matching = Matching(*lists, sorted(before - present))
        for warning in self.matching.warnings:
            _log.warning("%s", warning)
        self.unread = [
            Unread(text.document.path, author, fault)
            for text, author in new
            if (fault := text.document.metadata.get(UNREAD))
        ]
        texts = {"known": known, "questioned": [each for each in new if each[0].document.text]}
        return {role: own._replace(texts=texts[role]) for role, own in kept.items()}

    def _enrolled(self, texts: _Texts) -> tuple[_Texts, dict[str, str]]:
        """The texts under their authors' names on the roll. New names are added to the roll."""
        names = _names(each for each in texts if each[1])
        matches = matched(names, self.roll)
        for name, own in names.items():
            self.roll[matches.get(name, name)] |= own
        return [(text, author and matches.get(author, author)) for text, author in texts], matches

    def _by_student(self, texts: Iterable[tuple[Item, str | None]]) -> _Texts:
        """Where each folder has Ann Lee.docx, Bo Chen.docx and so on, folders are assignments."""
        texts = list(texts)
        filed = [(author, _stem(text)) for text, author in texts if author and _is_guess(text)]
        folders, stems = {folder for folder, _ in filed}, Counter(s for _, s in set(filed))
        recurring = [stem for stem, times in stems.items() if times > 1 and _is_full_name(stem)]
        if len(recurring) <= max(len(folders), len(stems) / 2) or any(map(_is_full_name, folders)):
            return texts
        return self._renamed(texts, folders)

    def _by_file(self, texts: _Texts, others: set[str]) -> _Texts:
        """A file's own name gives its author if its folder or prefix matches none of `others`."""
        stems, chosen = defaultdict[str | None, list[str]](list), set[str | None]()
        for text, author in (each for each in texts if _is_guess(each[0])):
            stems[author].append(_stem(text))
        for author, own in stems.items():
            fitting = [stem for stem in own if self._spellings([[stem]]) & others]
            if author is None:
                is_chosen = bool(fitting) or self._is_class
            else:
                is_prefix = all(stem.startswith(author) for stem in own)
                is_chosen = 2 * len(fitting) > len(own) and (is_prefix or len(set(fitting)) > 1)
                is_chosen &= not spellings([author]) & others
            chosen |= {author} if is_chosen else set()
        return self._renamed(texts, chosen)

    def _renamed(self, texts: _Texts, authors: Collection[str | None]) -> _Texts:
        if labels := sorted(filter(None, authors)):
            said = "Files are taken to be named for their writers, so these are not people: %s."
            _log.warning(said, ", ".join(labels))
        return [
            (text, self._person(stem))
            if author in authors and _is_guess(text) and may_be_name(stem := _stem(text))
            else (text, author)
            for text, author in texts
        ]

    def _spellings(self, names: Iterable[Iterable[str]]) -> set[str]:
        return spellings(each for own in names for n in own for each in (n, self._person(n)))

    def _person(self, name: str) -> str:
        if not self._people.names:
            return name
        return self._people.named(Document("", author=name)).author or name


def matched(claimed: Roll, known: Roll) -> dict[str, str]:
    """The known author of each claimed one. Where a name would fit two people, there is none."""
    matches = {name: name for name in claimed if name in known}
    bearers = defaultdict(set)
    for author in known.keys() - matches.keys():
        for spelling in spellings(known[author]):
            bearers[spelling].add(author)
    fitting = {
        name: {author for spelling in spellings(own) for author in bearers[spelling]}
        for name, own in claimed.items()
        if name not in matches
    }
    claims = Counter(author for authors in fitting.values() for author in authors)
    sole = {name: min(authors) for name, authors in fitting.items() if len(authors) == 1}
    return matches | {name: author for name, author in sole.items() if claims[author] == 1}


def _stem(text: Item) -> str:
    return PurePath(text.document.path).stem


def _is_guess(text: Item) -> bool:
    """Whether it is a whole file, and nothing but the layout names its writer."""
    document = text.document
    is_laid_out = document.author is None or document.author in document.path
    return is_laid_out and not document.aliases and file_of(document.path) == document.path


def _is_full_name(name: str) -> bool:
    words = name.replace(",", " ").replace("-", " ").replace("'", "").split()
    is_spelt = all(word.isalpha() for word in words) and 2 <= len(words) <= 5
    return is_spelt and not words[0].islower() and not words[-1].islower() and may_be_name(words[0])


def _names(texts: Iterable[tuple[Item, str | None]]) -> dict[str, set[str]]:
    """A text that has no author goes by its file's name."""
    names = defaultdict[str, set[str]](set)
    for text, author in texts:
        label = author or _stem(text)
        names[label] |= {label, *text.document.aliases}
    return names
