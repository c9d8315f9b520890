"""A background as plain arrays in NumPy's .npz format. It holds no text, and no text's counts."""

import zipfile
from dataclasses import fields, replace
from functools import cache
from hashlib import sha256
from importlib.resources import files
from io import BytesIO
from typing import Any

import msgspec
import numpy as np

from whosehand.calibration.genres import Genres
from whosehand.calibration.network import Network
from whosehand.calibration.trials import Trials
from whosehand.errors import WhosehandError
from whosehand.features.masks import Masked
from whosehand.features.vocabulary import Vocabulary
from whosehand.style.background import Background, Record, Source
from whosehand.style.likeness import Space
from whosehand.style.model import StyleModel
from whosehand.style.novelty import Novelty
from whosehand.style.views import STEP, WORDS, View, case_outlines

FORMAT = 1
MARK = "whosehand-background"
LARGEST = 25_000_000  # bytes
SHIPPED = {"english": files(__package__) / "english.npz"}

_OF_A_VIEW = {"holders": "i4", "rates": "f4", "mean": "f4", "weights": "f4"}


class _About(msgspec.Struct):
    format: int
    counting: int
    language: str
    sources: list[Source]
    novel: float


@cache
def shipped(language: str) -> Background | None:
    return unpack(SHIPPED[language].read_bytes(), language) if language in SHIPPED else None


def pack(background: Background) -> bytes:
    space, record = background.space, background.record
    about = FORMAT, WORDS.version, background.language, list(background.sources), background.novel
    arrays: dict[str, Any] = {MARK: np.frombuffer(msgspec.json.encode(_About(*about)), np.uint8)}
    for at, view in enumerate(space.model.views.values()):
        if isinstance(view.features.stream, Masked):
            arrays["kept"] = view.features.stream.kept.keys
        arrays[f"keys{at}"] = view.vocabulary.keys
        arrays |= {
            f"{name}{at}": getattr(view, name).astype(_OF_A_VIEW[name]) for name in _OF_A_VIEW
        }
        columns, matrix = space.projection[at]
        arrays |= {f"columns{at}": columns.astype("i4"), f"projection{at}": matrix.astype("i1")}
    arrays |= {f"anchors{at}": (each / STEP).astype("i2") for at, each in enumerate(space.anchors)}
    for part in (space.novelty, background.network, background.genres):
        arrays |= {f"{type(part).__name__}.{name}": array for name, array in vars(part).items()}
    arrays |= {"lines": background.lines, "registers": background.registers}
    numbers = [*record.trials[:3], record.genres, *record.lengths.T]
    arrays |= {"trials": np.array(numbers, "i4"), "ratios": record.trials.ratios.astype("f2")}
    content = BytesIO()
    # Unlike numpy.savez, this gives the same bytes whenever it is run.
    with zipfile.ZipFile(content, "w") as archive:
        for name, array in arrays.items():
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w") as member:
                np.lib.format.write_array(member, array)
    return content.getvalue()


def unpack(content: bytes, name: str) -> Background:
    """`name` is what to call the file in a message."""
    try:
        with zipfile.ZipFile(BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > LARGEST:
                raise ValueError
        with np.load(BytesIO(content)) as arrays:
            about = msgspec.json.decode(arrays[MARK].tobytes(), type=_About)
            if (about.format, about.counting) != (FORMAT, WORDS.version):
                raise WhosehandError(
                    f"The background {name} is from another release of whosehand. "
                    "Make it again with `train_background()`."
                )
            background = _background(arrays, about)
    except (zipfile.BadZipFile, KeyError, ValueError, EOFError, msgspec.DecodeError):
        raise WhosehandError(
            f"{name} is no background, or is damaged. Make one with `train_background()`."
        ) from None
    return replace(background, fingerprint=sha256(content).hexdigest()[:32])


def _background(arrays: Any, about: _About) -> Background:
    def part(kind: Any) -> Any:
        return kind(*(arrays[f"{kind.__name__}.{field.name}"] for field in fields(kind)))

    views, projection = {}, []
    for at, (name, outline) in enumerate(case_outlines(Vocabulary(arrays["kept"])).items()):
        by_feature = (arrays[f"{field}{at}"] for field in _OF_A_VIEW)
        views[name] = View(outline.features, Vocabulary(arrays[f"keys{at}"]), *by_feature)
        projection.append((arrays[f"columns{at}"], arrays[f"projection{at}"].astype("f4")))
    anchors = [arrays[f"anchors{at}"] * np.float32(STEP) for at in range(len(views) + 1)]
    kinds, known, asked, genres, *lengths = arrays["trials"].astype(int)
    trials = Trials(kinds, known, asked, arrays["ratios"].astype(float))
    return Background(
        about.language,
        about.sources,
        Space(StyleModel(views), part(Novelty), anchors, projection=projection),
        part(Network),
        part(Genres),
        arrays["lines"],
        arrays["registers"],
        about.novel,
        Record(trials, genres, np.column_stack(lengths)),
    )
