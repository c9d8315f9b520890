"""A background: what was learnt once from many authors, and its file of plain arrays."""

import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from hashlib import sha256
from importlib.resources import files
from io import BytesIO
from typing import Any, NamedTuple

import msgspec
import numpy as np

from whosehand.errors import Advice, WhosehandError
from whosehand.features import archives
from whosehand.features.arrays import Floats
from whosehand.features.vocabulary import Vocabulary
from whosehand.style.conversion import from_first_format
from whosehand.style.metric import Metric
from whosehand.style.rates import Rates
from whosehand.style.word_lists import word_list
from whosehand.style.writers import FACTS, Writers

FORMAT = 2
MARK = "whosehand-background"
LARGEST = 25_000_000  # bytes
SHIPPED = {"english": files(__package__) / "english.npz"}

_LARGEST_NUMBER = 1e9
# What NumPy, zipfile and msgspec raise on bytes that are not what they expect.
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, MemoryError),
    *(LookupError, ValueError, TypeError, ArithmeticError, msgspec.DecodeError),
)


class GenreSource(NamedTuple):
    """A genre's authors: those who were learnt from, and those who were held back for trials.

    The figures are of those trials. They are None for a file of the first format, whose trials used
    an older method.
    """

    genre: str
    learning_authors: int
    calibration_authors: int
    words: int
    cllr: float | None = None
    found: float | None = None
    false_same: float | None = None
    false_different: float | None = None


class _About(msgspec.Struct):
    format: int
    language: str
    sources: list[GenreSource]


@dataclass(frozen=True)
class Background:
    language: str
    sources: Sequence[GenreSource]
    writers: Writers
    fingerprint: str = ""
    format: int = FORMAT


@cache
def shipped(language: str) -> Background | None:
    return unpack(SHIPPED[language].read_bytes(), language) if language in SHIPPED else None


def pack(background: Background) -> bytes:
    writers, metric = background.writers, background.writers.metric
    about = _About(FORMAT, background.language, list(background.sources))
    arrays: dict[str, Any] = {
        MARK: archives.json_array(about),
        "kept": writers.kept.keys,
        "facts": writers.facts,
    }
    arrays |= {
        "columns": metric.columns.astype("i4"),
        "mean": metric.mean,
        "weights": metric.weights,
    }
    for name, directions in (("damping", metric.damping), ("projection", metric.projection)):
        scales = np.abs(directions).max(axis=0, initial=1e-12) / 127
        arrays |= {name: np.rint(directions / scales).astype("i1"), f"{name} scales": scales}
    return archives.pack({**arrays, **writers.rates.arrays()})


def unpack(content: bytes, name: str) -> Background:
    """`name` is what to call the file in a message."""
    try:
        with zipfile.ZipFile(BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > LARGEST:
                raise ValueError("too large")
        arrays = dict(archives.unpack(content))
        about = msgspec.json.decode(arrays[MARK].tobytes(), type=_About)
        if about.format > FORMAT:
            raise WhosehandError(
                f"The background {name} is from a later release of whosehand. Upgrade to use it."
            )
        floats = (each for each in arrays.values() if each.dtype.kind not in "iu")
        if not all((np.abs(each, dtype=float) < _LARGEST_NUMBER).all() for each in floats):
            raise ValueError("not a number")
        with np.errstate(all="raise", under="ignore"):
            listed = word_list(about.language)
            writers = (
                _writers(arrays) if about.format == FORMAT else from_first_format(arrays, listed)
            )
    except _DAMAGE:
        raise WhosehandError(
            Advice(
                f"{name} is no background, or is damaged.",
                "Make one with `train_background()`.",
                "Choose another.",
            )
        ) from None
    fingerprint = sha256(content).hexdigest()[:32]
    return Background(about.language, about.sources, writers, fingerprint, about.format)


def _writers(arrays: archives.Arrays) -> Writers:
    def directions(name: str) -> Floats:
        return np.multiply(arrays[name], arrays[f"{name} scales"], dtype=np.float32)

    rates, facts = Rates.from_arrays(arrays), arrays["facts"]
    if facts.shape != (len(rates.values), FACTS) or not rates.values.any(axis=1).all():
        raise ValueError("the genres do not agree")
    metric = Metric.of(rates, arrays["columns"], arrays["mean"], arrays["weights"])
    metric = replace(metric, damping=directions("damping"), projection=directions("projection"))
    return Writers(Vocabulary.checked(arrays["kept"]), rates, facts, metric.checked())
