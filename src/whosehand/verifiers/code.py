"""A fingerprint of a plug-in's code, under which its scores are cached.

It covers the code as it is loaded, which is all that a notebook has, and which may be older than
its file. It also covers the files of the author's packages, for their data, compiled extensions
and late imports. When in doubt it differs: that costs time, while a stale score would mislead.
"""

import copyreg
import dis
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from hashlib import file_digest, sha256
from importlib import import_module
from pathlib import Path
from types import CodeType, FunctionType, MappingProxyType, ModuleType
from typing import Any
from uuid import uuid4

import numpy as np

from whosehand import __version__

# What Python and msgspec note in a class or module for their own use.
_BOOKKEEPING = {"__dict__", "__weakref__", "__builtins__", "__spec__", "__loader__", "__cached__"}
_BOOKKEEPING |= {"__annotations__", "__slotnames__", "__firstlineno__", "__warningregistry__"}
_BOOKKEEPING |= {"_abc_impl", "__dataclass_fields__", "__dataclass_params__", "__msgspec_cache__"}
_GLOBAL_READS = "LOAD_GLOBAL", "LOAD_NAME"

# Each package's files when this process first met them. It may still hold what it read then.
_first_seen: dict[str, tuple[object, ...]] = {}


def code_fingerprint(verifier: type) -> str | None:
    """None for our own methods, which have versions instead."""
    if (package := _package(verifier.__module__)) == "whosehand":
        return None
    walk = _Walk(package)
    try:
        walk.add(verifier)
    except Exception:  # it uses something that cannot be described, such as an open connection
        return uuid4().hex[:12]
    return walk.digest.hexdigest()[:12]


class _Walk:
    """Follows what an object refers to, as far as the libraries that have a version."""

    def __init__(self, package: str) -> None:
        self.digest = sha256(__version__.encode())
        self._own = package
        self._packages: set[str] = set()
        self._seen: dict[int, tuple[int, object]] = {}  # holding an object keeps its id its own

    def add(self, thing: object) -> None:
        if thing is None or type(thing) in (str, bytes, int, float, complex, bool):
            self.digest.update(ascii(thing).encode() + b",")
        elif id(thing) in self._seen:
            self.add(self._seen[id(thing)][0])
        else:
            # Whether two equal constants are one object depends on how they were loaded.
            if type(thing) not in (tuple, frozenset, CodeType):
                self._seen[id(thing)] = len(self._seen), thing
            self.add(type(thing).__name__)
            for part in self._parts(thing):
                self.add(part)
            self.digest.update(b";")

    def _parts(self, thing: Any) -> Iterable[object]:
        if type(thing) in (tuple, list):
            return list(thing)
        if type(thing) in (set, frozenset):
            return sorted(thing, key=repr)
        if type(thing) in (dict, MappingProxyType):
            return list(thing.items())
        if isinstance(thing, np.ndarray) and not thing.dtype.hasobject:
            return str(thing.dtype), thing.shape, sha256(thing.tobytes()).digest()
        if isinstance(thing, CodeType):
            return thing.co_code, thing.co_consts, thing.co_names, thing.co_exceptiontable
        if isinstance(thing, ModuleType):
            return self._library(thing.__name__) or _members(thing)
        if isinstance(thing, FunctionType):
            return self._function(thing)
        if isinstance(thing, type):
            if library := self._library(thing.__module__):
                return *library, thing.__qualname__
            defaults = getattr(thing, "__struct_defaults__", ())
            return thing.__bases__, _members(thing), ascii(defaults)
        if isinstance(thing, property):
            return thing.fget, thing.fset
        if isinstance(thing, cached_property):
            return [thing.func]
        if hasattr(type(thing), "__get__") and hasattr(thing, "__wrapped__"):
            return [thing.__wrapped__]  # a static, class or cached function
        if hasattr(type(thing), "__objclass__"):
            return [thing.__name__]  # a slot
        reduce = copyreg.dispatch_table.get(type(thing))
        reduced = reduce(thing) if reduce else thing.__reduce_ex__(4)
        if isinstance(reduced, str):
            return [reduced]
        return [list(part) if isinstance(part, Iterator) else part for part in reduced]

    def _function(self, function: FunctionType) -> Iterator[object]:
        # A library's decorator may hold the author's function in its closure.
        yield [cell.cell_contents for cell in function.__closure__ or ()]
        if library := self._library(function.__globals__.get("__name__", self._own)):
            yield library, function.__qualname__
            return
        yield function.__code__, function.__defaults__, function.__kwdefaults__, vars(function)
        steps = list(_instructions(function.__code__))
        package, module = function.__globals__.get("__package__"), ""
        imported: list[ModuleType] = []  # all at once, since importing one adds it to its package
        for step in steps:
            if step.opname == "IMPORT_NAME":
                imported += _imported(module := step.argval, package)
            elif step.opname == "IMPORT_FROM":
                imported += _imported(f"{module}.{step.argval}".lstrip("."), package)
        yield imported
        yield [function.__globals__.get(s.argval) for s in steps if s.opname in _GLOBAL_READS]

    def _library(self, module: str) -> tuple[str, ...]:
        """A library's name and version. Other code gives nothing, but has its files added."""
        name = _package(module)
        package = sys.modules.get(name)
        place = Path(getattr(package, "__file__", None) or "")
        installed = {"site-packages", "dist-packages"} & {*place.parts}
        if name != self._own and name != "__main__":
            if name in sys.stdlib_module_names or name == "whosehand":
                return (module,)
            if installed and (version := getattr(package, "__version__", None)):
                return module, str(version)
        if name not in self._packages and name != "__main__":
            self._packages.add(name)
            files = _hashes(getattr(package, "__path__", [place] if place.name else []))
            self.add((_first_seen.setdefault(name, files), files))
        return ()


def _package(module: str) -> str:
    return module.partition(".")[0]


def _members(owner: object) -> list[tuple[str, object]]:
    return [(name, value) for name, value in vars(owner).items() if name not in _BOOKKEEPING]


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


def _imported(name: str, package: str | None) -> Iterator[ModuleType]:
    """What an import inside a function may mean: its name does not say whether it is relative."""
    for candidate in filter(None, (name, package and f"{package}.{name}".rstrip("."))):
        with suppress(ImportError):
            yield import_module(candidate)


def _hashes(places: Iterable[str | Path]) -> tuple[object, ...]:
    found: list[object] = []
    for place in sorted(map(Path, places)):
        if place.is_file():
            with place.open("rb") as file:
                found += place.name, file_digest(file, "sha256").digest()
        elif place.is_dir():
            inside = (p for p in place.iterdir() if not p.name.startswith((".", "__pycache__")))
            found += place.name, _hashes(inside)
    return tuple(found)
