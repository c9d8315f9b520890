"""Part-of-speech tags from spaCy."""

import zlib
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Self

import msgspec
import numpy as np

from whosehand.errors import WhosehandError
from whosehand.features.arrays import Integers
from whosehand.features.blobs import seal, unseal
from whosehand.features.spans import Spans

if TYPE_CHECKING:
    from spacy.language import Language

_PIECE = 100_000  # characters tagged at once; spaCy refuses more than a million
_UNNEEDED = ["parser", "ner", "lemmatizer", "senter"]


class Tags(msgspec.Struct, frozen=True):
    """Each token's span in the text and its tag."""

    starts: list[int]
    ends: list[int]
    tags: list[str]

    @property
    def spans(self) -> Spans:
        return Spans(np.array(self.starts, int), np.array(self.ends, int))

    @property
    def numbers(self) -> Integers:
        names, places = np.unique(np.array(self.tags, str), return_inverse=True)
        return np.array([zlib.crc32(name.encode()) for name in names], np.uint64)[places]

    def pack(self) -> bytes:
        # Steps between places are small and repeat, so they compress well.
        edges = np.diff(np.stack(self.spans, axis=1).ravel(), prepend=0)
        return seal(zlib.compress(msgspec.msgpack.encode((edges.tolist(), self.tags)), 1))

    @classmethod
    def unpack(cls, blob: bytes) -> Self:
        steps, tags = msgspec.msgpack.decode(zlib.decompress(unseal(blob)))
        edges = np.cumsum(steps, dtype=int).tolist()
        return cls(edges[::2], edges[1::2], tags)


class Tagger(msgspec.Struct, frozen=True):
    """A spaCy model, by package name or folder, and the release of it that gave the tags."""

    model: str
    language: str
    release: str

    @classmethod
    def find(cls, model: str) -> Self:
        """Identify a model without loading it, so that cached tags need no spaCy start-up."""
        folder = _folder_of(model)
        meta = msgspec.json.decode((folder / "meta.json").read_bytes())
        release = f"{meta['lang']}_{meta['name']} {meta['version']}"
        if Path(model).is_dir():
            # People retrain a folder without changing its version.
            files = sorted(path for path in folder.rglob("*") if path.is_file())
            states = (
                (path.absolute(), path.stat().st_ctime_ns, path.stat().st_mtime_ns)
                for path in files
            )
            release += " " + _digest(*states)
        return cls(model, meta["lang"], release)

    @property
    def description(self) -> str:
        return f"Tags of {self.release}"

    def tag(self, text: str) -> Tags:
        tags = Tags([], [], [])
        for offset in range(0, len(text), _PIECE):
            for token in _load(self)(text[offset : offset + _PIECE]):
                if not token.is_space:
                    tags.starts.append(offset + token.idx)
                    tags.ends.append(offset + token.idx + len(token))
                    tags.tags.append(token.tag_ or token.pos_)
        if tags.tags and not any(tags.tags):
            raise WhosehandError(f"The spaCy model '{self.model}' has no tagger. Use another.")
        return tags


@cache
def _digest(*files: tuple[Path, int, int]) -> str:
    """Each file comes with its times, so that a folder is read again only once it has changed."""
    return sha256(b"".join(path.read_bytes() for path, *_ in files)).hexdigest()[:12]


def _folder_of(model: str) -> Path:
    from importlib.util import find_spec

    if (Path(model) / "meta.json").is_file():
        return Path(model)
    package = find_spec(model) if model.isidentifier() else None
    if package and package.origin and Path(package.origin).with_name("meta.json").is_file():
        return Path(package.origin).parent
    raise WhosehandError(
        f"No spaCy model '{model}' is installed. Install whosehand's pos extra and run "
        f"'python -m spacy download {model}', or give a model's folder."
    )


@cache
def _load(tagger: Tagger) -> "Language":
    try:
        import spacy
    except ImportError:
        raise WhosehandError("POS features need spaCy. Install whosehand's pos extra.") from None
    try:
        return spacy.load(tagger.model, exclude=_UNNEEDED)
    except (OSError, ValueError) as error:
        raise WhosehandError(f"spaCy cannot load the model '{tagger.model}': {error}") from error
