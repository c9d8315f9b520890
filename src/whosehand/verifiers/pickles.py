"""Pickles for workers, which cannot import a verifier that a script or a notebook defines."""

import pickle
import sys
from io import BytesIO
from types import MemberDescriptorType
from typing import Any

import cloudpickle
import msgspec

from whosehand.errors import WhosehandError


def pickled(thing: object) -> bytes:
    file = BytesIO()
    try:
        _Pickler(file).dump(thing)
    except (pickle.PicklingError, TypeError) as error:
        raise WhosehandError(
            f"The method's scorer cannot be sent to a worker ({error}). "
            "Have it hold plain data, or run with `jobs=1`."
        ) from error
    return file.getvalue()


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """cloudpickle sends such classes whole, but loses a Struct's fields on the way."""

    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, msgspec.Meta):
            return msgspec.Meta, ()  # it cannot be pickled, and a worker checks no settings
        if not isinstance(thing, type) or not issubclass(thing, msgspec.Struct):
            return super().reducer_override(thing)
        module = None if thing.__module__ == "__main__" else sys.modules.get(thing.__module__)
        if getattr(module, thing.__qualname__, None) is thing:
            return NotImplemented
        fields = [(f.name, f.default, f.default_factory) for f in msgspec.structs.fields(thing)]
        config = thing.__struct_config__
        options = {name: getattr(config, name) for name in ("frozen", "dict", "tag")}
        options["kw_only"] = len(thing.__match_args__) < len(fields)
        members = {k: v for k, v in vars(thing).items() if not isinstance(v, MemberDescriptorType)}
        members.pop("__msgspec_cache__", None)
        # The members come as state, after the class exists, since they may refer to it.
        return _struct, (thing.__name__, thing.__bases__, fields, options), (None, members)


def _struct(name: str, bases: tuple[type, ...], fields: Any, options: dict[str, Any]) -> type:
    field: Any = msgspec.field  # its overloads allow one argument, though both may be NODEFAULT
    declared = [(f, Any, field(default=d, default_factory=make)) for f, d, make in fields]
    return msgspec.defstruct(name, declared, bases=bases, **options)
