"""The corpora of authors, how they are split, and a cache for slow results.

This file needs nothing of whosehand, so that any release can be measured on the same cases.
"""

import argparse
import os
import pickle
from concurrent.futures import ProcessPoolExecutor
from functools import lru_cache
from multiprocessing import get_context
from pathlib import Path
from random import Random

import protocol

FOLDS = 6  # of corpora, each left out of all fitting in turn
MOST_TRIED = 240  # authors of a corpus


def _unit(name):
    """What is left out together: an English family of corpora, or another language."""
    language = protocol.language_of(name)
    return protocol.family_of(name) if language == "english" else language


_UNITS = list(dict.fromkeys(map(_unit, [*protocol.ENGLISH, *protocol.SCHOOLS, *protocol.CORPORA])))


def fold_of(name):
    return _UNITS.index(_unit(name)) % FOLDS


class Corpora:
    """Empty the `cache` folder when the method changes."""

    def __init__(self, folder, cache):
        self.folder, self.cache = folder, cache
        cache.mkdir(parents=True, exist_ok=True)

    def __eq__(self, other):
        return self.cache == other.cache

    def __hash__(self):
        return hash(self.cache)

    def kept(self, name, make):
        if not (path := self.cache / f"{name}.pickle").exists():
            draft = path.with_suffix(f".{os.getpid()}.part")
            draft.write_bytes(pickle.dumps(make()))
            draft.replace(path)
        return pickle.loads(path.read_bytes())

    @lru_cache(maxsize=20)  # noqa: B019
    def authors(self, name):
        """A corpus's authors, and the sets of them on whom figures are reported.

        A corpus of many authors has one such set. A small one has two halves, which take turns.
        """

        def make():
            authors = protocol.read(self.folder, name)
            protocol.size(work for works in authors.values() for work in works)
            halves = 1 if len(authors) >= protocol.MANY_AUTHORS else protocol.FOLDS
            return authors, [protocol.reported(authors, at) for at in range(halves)]

        return self.kept(name, make)

    def split(self, name, half):
        """One half of the authors who are used in the fits' trials, and authors to learn from.

        In a large genre of the background, both lists leave out the authors who are reported on.
        """
        authors, halves = self.authors(name)
        if len(halves) > 1:
            return halves[half], halves[1 - half]
        apart = set(halves[0] if name in protocol.ENGLISH else ())
        names = Random(0).sample(sorted(set(authors) - apart), len(authors) - len(apart))
        tried = min(len(names) * 2 // 3, MOST_TRIED) if len(names) > 200 else len(names)
        halves = names[: tried // 2], names[tried // 2 : tried]
        return halves[half], names[tried:] or halves[1 - half]


def in_processes(function, jobs):
    """Each job is a tuple of arguments. A process has one thread of BLAS."""
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        return list(pool.map(function, *zip(*jobs, strict=True)))


def parsed(description, parts=()):
    parser = argparse.ArgumentParser(description=description.partition("\n")[0])
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--cache", type=Path, required=True)
    if parts:
        parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    arguments = parser.parse_args()
    return Corpora(arguments.corpora, arguments.cache), getattr(arguments, "only", ())
