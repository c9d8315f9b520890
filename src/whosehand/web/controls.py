"""A job's options as the controls of a form, and messages in the words of those controls."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple, get_args

from msgspec.structs import fields

from whosehand.web.kinds import KINDS, Kind, taggers

_NAMED = re.compile(r"(?<![^\s(])`([a-z_]+)(\(\)|=[^`]+)?`(?!\.?\w)")
LABELS = {
    "text_column": "Column of texts",
    "author_column": "Column of authors",
    "known_by": "Whose messages?",
    "questioned_by": "Whose messages?",
}


class Control(NamedTuple):
    """`type` is that of an input, "lines" for a longer text, or "corpus" for a stored one."""

    name: str
    label: str
    hint: str | None
    type: str
    required: bool = False


def controls(kind: type[Kind]) -> Iterator[Control]:
    for field in fields(kind):
        meta = getattr(field.type, "__metadata__", [None])[-1]
        if meta and meta.title:
            plain = get_args(field.type)[0]
            type = "checkbox" if plain is bool else "text" if plain is str else "number"
            type = "corpus" if meta.extra.get("corpus") else type
            type = "lines" if meta.extra.get("lines") else type
            yield Control(field.name, meta.title, meta.description, type, "required" in meta.extra)


def verifiers() -> dict[str, dict[str, Any]]:
    """By name, what each does and its settings."""
    from whosehand.verifiers.registry import all_methods

    return {
        verifier.name: {
            "about": (verifier.__doc__ or "").strip().partition("\n")[0],
            "settings": [
                vars(each)
                | (
                    {"choices": ["", *taggers()], "description": "spaCy model for POS features"}
                    if each.name == "pos"
                    else {}
                )
                for each in settings
            ],
        }
        for verifier, settings in all_methods().items()
    }


def in_page_words(message: str) -> str:
    """The API's messages name its arguments and calls. A page has labels for them."""

    def labelled(named: re.Match[str]) -> str:
        if label := _labels().get(named[1] + "()" * (named[2] == "()")):
            return f"“{label}”"
        return f"“{named[1].replace('_', ' ')}” (on the command line)"

    return _NAMED.sub(labelled, message).replace("the keep-all option", "“Keep everything”")


@cache
def _labels() -> dict[str, str]:
    options = {each.name: each.label for kind in KINDS.values() for each in controls(kind)}
    return options | LABELS | {f"{call}()": kind.heading for call, kind in KINDS.items()}
