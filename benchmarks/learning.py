"""Prepares the trials' material: cleaned works, and backgrounds that each leave some authors out.

python benchmarks/learning.py CORPORA --cache FOLDER
"""

from functools import cache
from random import Random

import protocol
from corpora import FOLDS, fold_of, in_processes, parsed

from whosehand import Document
from whosehand.casework.background.authors import works_of
from whosehand.casework.background.genres import combined, learn_genre
from whosehand.casework.cleaning.material import material_of
from whosehand.casework.request import Exhibit
from whosehand.features.digests import text_digest
from whosehand.progress import unheard
from whosehand.style.background import Background, pack, unpack
from whosehand.style.population import Population
from whosehand.style.word_lists import word_list

MOST_LEARNING = 3000  # authors of a corpus
LONGEST_WORK = 30_000  # characters that a background learns from
# Words from a corpus in all, and the fewest from an author who has so many.
TRIED_WORDS, FEWEST_TRIED = 1_200_000, 12_000


def cleaned(name, authors):
    """By author, their works as `screen` cleans them. Each has its `topic` and `place`."""
    texts, exhibits, origins = {}, [], []
    for author, works in authors.items():
        for place, work in enumerate(works):
            texts[digest := text_digest(work)] = work
            about = digest, author, digest, "", protocol.language_of(name), digest
            exhibits.append(Exhibit("known", *about))
            origins.append((getattr(work, "topic", None), place))
    found = {}
    for work in material_of(exhibits, texts, unheard).works:
        found.setdefault(work.author, []).append(own := protocol.Work(work.text))
        own.topic, own.place = origins[work.parts[0].place]
    protocol.size(work for works in found.values() for work in works)
    return found


@cache
def tried(corpora, name):
    """The cleaned works of the authors who are used in the fits' trials."""

    def make():
        authors, chance = corpora.authors(name)[0], Random(name)
        names = [each for half in range(2) for each in corpora.split(name, half)[0]]
        most = 70_000 if len(names) < 60 else max(TRIED_WORDS // len(names), FEWEST_TRIED)
        works = (chance.sample(authors[each], len(authors[each])) for each in names)
        taken = (protocol.take(own, most, chance, most // 2, least=0) for own in works)
        return cleaned(name, dict(zip(names, taken, strict=True)))

    return corpora.kept(f"tried-{name}", make)


def learnt(corpora, name, half, most=MOST_LEARNING):
    """What a background learns of a corpus, without that half's authors."""
    authors, names = corpora.authors(name)[0], corpora.split(name, half)[1][:most]
    listed = word_list(protocol.language_of(name))
    if half and names == corpora.split(name, 0)[1][:most]:
        return learnt(corpora, name, 0, most)

    def middles(works):
        texts = (w[max(len(w) - LONGEST_WORK, 0) // 2 :][:LONGEST_WORK] for w in works[:48])
        return works_of([Document(listed.spelt(text)) for text in texts])

    def make():
        return learn_genre(list(filter(None, (middles(authors[n]) for n in names))), listed.kept)

    return corpora.kept(f"learnt-{name}-{half}-{most}", make)


def background_file(corpora, half=0, without=None):
    """An English background, learnt without this half's authors and the fold `without`."""
    path = corpora.cache / f"background-{half}-{without}.npz"
    if not path.exists():
        own = [learnt(corpora, n, half) for n in protocol.ENGLISH if fold_of(n) != without]
        path.write_bytes(pack(Background("english", [], combined(own, word_list("english").kept))))
    return path


@cache
def background(corpora, half=0, without=None):
    return unpack(background_file(corpora, half, without).read_bytes(), "").writers


@cache
def own_population(corpora, name, listed):
    """With a background of one corpus, as a user may train it; and perhaps with no word list."""
    language = protocol.language_of(name)
    writers = combined([learnt(corpora, name, 0, 100)], word_list(language).kept)
    return Population(language if listed else "", writers)


def _learn(corpora, name):
    tried(corpora, name)
    for half in range(2) if name in protocol.ENGLISH else ():
        learnt(corpora, name, half)


def main(corpora):
    in_processes(_learn, [(corpora, name) for name in protocol.CORPORA])
    jobs = [(0, None), (1, None), *((0, fold) for fold in range(FOLDS))]
    in_processes(background_file, [(corpora, *job) for job in jobs])


if __name__ == "__main__":
    main(parsed(__doc__)[0])
