"""The corpora of authors, and the backgrounds and calibrations that have not met some of them."""

import pickle
from functools import cache, lru_cache
from random import Random

import protocol

from whosehand import Document
from whosehand.casework.background.authors import works_of
from whosehand.casework.background.genres import combined, learn_genre
from whosehand.casework.cleaning.questions import screen
from whosehand.casework.request import Exhibit
from whosehand.features.digests import text_digest
from whosehand.style.word_lists import word_list

MOST_TRIED, MOST_LEARNING = 240, 3000  # authors of a corpus
LONGEST_WORK = 30_000  # characters


def language_of(name):
    return name.partition("-")[0]


def cleaned(works):
    """As a background's or a reference's works are."""
    middles = (work[max(len(work) - LONGEST_WORK, 0) // 2 :][:LONGEST_WORK] for work in works[:48])
    return works_of([Document(text) for text in middles])


def screened(known, questioned, language):
    """For each questioned text: it and the known works as `verify` cleans them, or None."""
    sides = [("known", "them", text) for text in known]
    sides += [("questioned", None, text) for text in questioned]
    exhibits = [Exhibit(role, role, by, text_digest(t), "", language) for role, by, t in sides]
    cases = screen(exhibits, {text_digest(text): text for _, _, text in sides}, False).questions
    return [
        None
        if case.fault
        else (" ".join(w.text for w in case.questioned), tuple(w.text for w in case.known["them"]))
        for case in cases
    ]


class Corpora:
    """What takes long to make is kept in the `cache` folder. Empty it when the method changes."""

    def __init__(self, folder, cache_folder):
        self.folder, self._cache = folder, cache_folder
        cache_folder.mkdir(parents=True, exist_ok=True)

    def kept(self, name, make):
        if not (path := self._cache / f"{name}.pickle").exists():
            draft = path.with_suffix(f".{id(make)}.part")
            draft.write_bytes(pickle.dumps(make()))
            draft.replace(path)
        return pickle.loads(path.read_bytes())

    @lru_cache(maxsize=14)  # noqa: B019
    def authors(self, name):
        """A corpus's authors, and its folds of authors to report on."""

        def make():
            authors = protocol.read(self.folder, name)
            folds = 1 if len(authors) >= protocol.MANY_AUTHORS else protocol.FOLDS
            return authors, [protocol.reported(authors, at) for at in range(folds)]

        return self.kept(name, make)

    def split(self, name, fold):
        """The authors of the calibration's trials in one of two folds, and those to learn from.

        In English, neither has an author who is reported on, unless there are too few for that.
        """
        authors, folds = self.authors(name)
        if len(folds) > 1:
            return folds[fold], folds[1 - fold]
        apart = set(folds[0] if name in protocol.ENGLISH else ())
        names = Random(0).sample(sorted(set(authors) - apart), len(authors) - len(apart))
        tried = min(len(names) * 2 // 3, MOST_TRIED) if len(names) > 200 else len(names)
        halves = names[: tried // 2], names[tried // 2 : tried]
        return halves[fold], names[tried:] or halves[1 - fold]

    @cache  # noqa: B019
    def learnt(self, name, fold, most=MOST_LEARNING):
        """What a background learns of a corpus, without that fold's authors."""
        authors, names = self.authors(name)[0], self.split(name, fold)[1][:most]
        listed = word_list(language_of(name))
        if fold and names == self.split(name, 0)[1][:most]:
            return self.learnt(name, 0, most)

        def make():
            works = (cleaned(list(map(listed.spelt, authors[each]))) for each in names)
            return learn_genre(list(filter(None, works)), listed.kept)

        return self.kept(f"learnt-{name}-{fold}-{most}", make)

    @lru_cache(maxsize=4)  # noqa: B019
    def background(self, fold=0, without=None):
        """An English one that has not met this fold's authors, nor the genre `without` at all."""

        def make():
            learnt = [self.learnt(name, fold) for name in protocol.ENGLISH if name != without]
            return combined(learnt, word_list("english").kept)

        return self.kept(f"background-{without or fold}", make)
