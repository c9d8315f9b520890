"""Whose a text is, where a source has several people: a folder is one person, by any name."""

import logging
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from whosehand.errors import Advice, UsageError, WhosehandError, first_few
from whosehand.readers.records import Document
from whosehand.readers.sources.uploads import file_of

_log = logging.getLogger(__name__)

SamePerson = str | Sequence[str] | Mapping[str, str | Sequence[str]]

_MAIL_FOLDER = re.compile(r"(?i)inbox|sent( items| mail| messages)?|cur|new|\..+|.+\.(mbox|sbd)")
_MOST_SHOWN = 10


class People:
    """What the user has said of who is who. With `by_sender`, folders count for nothing."""

    def __init__(self, same_person: SamePerson | None = (), by_sender: bool = False) -> None:
        self.by_sender, self.names = by_sender, _declared(same_person or ())
        self._people: dict[tuple[str | None, ...], list[str]] = {}
        self._borne = set[str]()

    def named(self, document: Document) -> Document:
        """The document with its author and its folder under their person's main name.

        If two people use one name, the folder decides which is meant.
        """
        if not self.names:
            return document
        owners = self._people_of(document.folder) if document.folder else []
        folder = next(iter(owners), document.folder)
        # A message that was filed under its folder's name may still be somebody else's.
        author = None if document.author == document.folder else document.author
        people = self._people_of(author, *document.aliases)
        if folder in people or len(people) == 1:
            name = folder if folder in people else people[0]
            aliases = (*document.aliases, str(name)) if document.aliases else ()
            return replace(document, author=name, aliases=aliases, folder=folder)
        return replace(document, folder=folder) if owners else document

    def require_borne(self) -> None:
        """After the reading, refuses a name that no text has: a typo would split a person."""
        for person, names in self.names.items():
            if missing := [name for name in names[1:] if name not in self._borne]:
                raise WhosehandError(
                    Advice(
                        f"No text is by '{missing[0]}', who was given as one person with {person}.",
                        "Check how the texts spell the names in `same_person`.",
                        "Undo that under “One person with several names”.",
                    )
                )

    @property
    def notes(self) -> list[str]:
        return [f"Taken to be one person: {', '.join(names)}." for names in self.names.values()]

    def _people_of(self, author: str | None, *aliases: str) -> list[str]:
        if (key := (author, *aliases)) not in self._people:
            document = Document("", author=author, aliases=aliases)
            borne = {who: list(filter(document.is_by, own)) for who, own in self.names.items()}
            self._borne.update(*borne.values())
            self._people[key] = [who for who, names in borne.items() if names]
        return self._people[key]


class Sender(NamedTuple):
    """One who signs texts in a `folder`. `author` is theirs if the folder is no person's."""

    folder: str
    author: str | None
    aliases: tuple[str, ...]


class Folders:
    """Counts who wrote what in each folder, and then picks each folder's own person.

    Unless it `is_sure` that folders are people, one of them must show it: by a text that names no
    writer, or by a sender of its name.
    """

    def __init__(self, people: People, is_sure: bool) -> None:
        self._people, self._is_sure, self._unsigned = people, is_sure, set[str | None]()
        # By folder and file. A folder's loose messages count as one file, which has no name.
        self._files = defaultdict[str, dict[str, Counter[Sender]]](lambda: defaultdict(Counter))

    def key(self, document: Document) -> Sender | str | None:
        """The text's key in `authors`, or just its author if its folder plays no part."""
        if not document.aliases:
            self._unsigned.add(document.author)
        if not document.folder or self._people.by_sender:
            return document.author
        sender, file = (
            Sender(document.folder, document.author, document.aliases),
            file_of(document.path),
        )
        self._files[sender.folder][file * (file != document.path)][sender] += 1
        return sender

    def authors(self) -> dict[Sender, str | None]:
        """None for the other people in somebody's folder."""
        senders = {name: sum(own.values(), Counter[Sender]()) for name, own in self._files.items()}
        bearers = {name: _bearers(name, own) for name, own in senders.items()}
        is_shown = any(bearers.values()) or not self._unsigned.isdisjoint(senders)
        if not is_shown and (not self._is_sure or any(map(_MAIL_FOLDER.fullmatch, senders))):
            return {sender: sender.author for own in senders.values() for sender in own}
        chosen = {name: self._own(name, senders[name], bearers[name]) for name in senders}
        if others := [_label(s) for n, own in senders.items() for s in own if s not in chosen[n]]:
            names = first_few(list(dict.fromkeys(others)))
            _log.warning(
                "A folder is one person, so these others in them were left out: %s.", names
            )
        return {s: n if s in chosen[n] else None for n, own in senders.items() for s in own}

    def _own(self, folder: str, senders: Counter[Sender], bearers: set[Sender]) -> set[Sender]:
        if len(everyone := _with_aliases({next(iter(senders))}, senders)) == len(senders):
            return everyone
        own = _with_aliases(bearers, senders)
        unsettled = [file for file, found in self._files[folder].items() if own.isdisjoint(found)]
        if own and (not unsettled or folder in self._people.names):
            return own
        texts = Counter[str]()
        for file in unsettled:
            for sender, number in self._files[folder][file].items():
                texts[_label(sender)] += number
        shown = ", ".join(f"{name} ({number:,})" for name, number in texts.most_common(_MOST_SHOWN))
        more = f" and {len(texts) - _MOST_SHOWN:,} more" * (len(texts) > _MOST_SHOWN)
        where = first_few([file or "its messages" for file in unsettled])
        raise WhosehandError(
            Advice(
                f"The folder {folder} is one person's, but holds several writers, and its name "
                f"does not say which is meant in {where}: {shown}{more}.",
                f"Give `same_person` as '{folder}=NAME', with one more =NAME for each name or "
                "address that this person has. If the folders are not people, give `by_sender`.",
                f"Under “One person with several names”, tick “{folder}” and each name that this "
                "person has. If the folders are not people, tick “Folders are not people”.",
            )
        )


def spellings(names: Iterable[str]) -> set[str]:
    """Without case, accents or spaces, and with the surname first or last, as "leeann"."""
    found = set()
    for name in names:
        words = _words(name)
        if re.search(r"[\d@]", name):  # in a number or an address, the order matters
            found.add(" ".join(words))
        else:
            found |= {"".join(words[at:] + words[:at]) for at in range(len(words))}
    return found


def _words(name: str) -> list[str]:
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name.casefold()))
    return "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in bare).split()


def _bearers(folder: str, senders: Iterable[Sender]) -> set[Sender]:
    """The senders with the folder's name. Else those of the one longer name that contains it."""
    own, words = spellings([folder]), set(_words(folder))
    fuller = defaultdict(set)
    for sender in senders:
        for name in (name for name in sender.aliases if "@" not in name):
            if words and words < set(_words(name)):
                fuller[frozenset(_words(name))].add(sender)
    exact = {s for s in senders if folder in s.aliases or own & spellings(s.aliases)}
    is_sole = len(fuller) == 1
    return exact or (fuller.popitem()[1] if is_sole else set())


def _with_aliases(chosen: set[Sender], senders: Iterable[Sender]) -> set[Sender]:
    """With all who share a name or an address with them, directly or through another."""
    names = {name.casefold() for sender in chosen for name in sender.aliases}
    found = {s for s in senders if not names.isdisjoint(map(str.casefold, s.aliases))}
    return found if found == chosen else _with_aliases(found, senders)


def _label(sender: Sender) -> str:
    first, *others = sender.aliases
    return f"{others[0]} <{first}>" if others else first


def _declared(same_person: SamePerson) -> dict[str, list[str]]:
    """By person, all their names. The first is the one that results use."""
    if isinstance(same_person, Mapping):
        pairs = same_person.items()
        groups = [[who, *([own] if isinstance(own, str) else own)] for who, own in pairs]
    else:
        lines = [same_person] if isinstance(same_person, str) else same_person
        groups = [line.split("=") for line in lines]
    people: dict[str, list[str]] = {}
    for group in groups:
        who, *others = names = [name.strip() for name in group]
        if not others or not all(names):
            raise UsageError(
                "`same_person` takes two names or more, as 'Ann Lee=annie', not "
                f"'{'='.join(names)}'."
            )
        # Ann=annie and annie=al99 are one person.
        who = next((person for person, own in people.items() if who in own), who)
        joined = [name for other in others for name in people.pop(other, [other])]
        people[who] = list(dict.fromkeys([*people.get(who, [who]), *joined]))
    return people
