"""An example for each question, made of the model-written texts that ship with whosehand."""

from collections.abc import Iterator
from pathlib import Path

from whosehand import UsageError
from whosehand.web.jobs import Job
from whosehand.workspace.drafts.texts import in_memory

# In a wheel the texts lie beside this file; in a checkout, at its top.
_PACKAGED = Path(__file__).with_name("example_texts")
_FOLDER = _PACKAGED if _PACKAGED.is_dir() else Path(__file__).parents[3] / "examples"

_Files = dict[str, Path]  # by the name that each is given


def fill(job: Job) -> None:
    """Give a new job its example."""
    if job.kind.call not in (examples := dict(_examples())):
        raise UsageError("This kind of job has no example.")
    options, roles = examples[job.kind.call]
    job.choose(options)
    for role, files in roles.items():
        for name, path in files.items():
            job.draft.texts[role].add(in_memory(name, path.read_bytes()))


def _examples() -> Iterator[tuple[str, tuple[dict[str, str], dict[str, _Files]]]]:
    letter = {"letter.txt": _FOLDER / "case/letter.txt"}
    known, others = _below("case/known"), _below("case/others")
    writers = others | {f"writer-11/{name}": path for name, path in known.items()}
    title = {"title": "Example: an unsigned letter, among model-written texts"}
    yield "verify", (title, {"questioned": letter, "known": known, "reference": others})
    yield "attribute", (title, {"questioned": letter, "candidates": writers})
    handed_in, earlier = _class(writers)
    handed_in["writer-04/essay.txt"] = letter["letter.txt"]
    title = {"title": "Example: a model-written class, with one borrowed essay"}
    yield "screen", (title, {"texts": handed_in, "known": earlier})
    second = {
        "writer-12/letter.txt": letter["letter.txt"],
        "writer-12/train.txt": known["train.txt"],
    }
    accounts = {name: path for name, path in writers.items() if name != "writer-11/train.txt"}
    title = {"title": "Example: model-written accounts, of which two share a style"}
    yield "link", (title, {"texts": accounts | second})
    yield "explore", ({"title": "Eleven model-written styles"}, {"texts": writers})
    yield "ingest_pan", ({"name": "example-letters"}, {"source": _below("pan")})


def _class(writers: _Files) -> tuple[_Files, _Files]:
    """Each writer hands in their last text, and the others are their earlier work."""
    last = {f"{name.partition('/')[0]}/essay.txt": path for name, path in writers.items()}
    return last, {name: path for name, path in writers.items() if path not in last.values()}


def _below(folder: str) -> _Files:
    paths = sorted(path for path in (_FOLDER / folder).rglob("*") if path.is_file())
    return {path.relative_to(_FOLDER / folder).as_posix(): path for path in paths}
