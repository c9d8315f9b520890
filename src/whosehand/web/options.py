"""A kind of job, whose fields are its options, and those options as the controls of a form."""

from collections.abc import Iterator, Mapping, Sequence
from importlib.metadata import entry_points
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Self, get_args

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import asdict, fields

from whosehand import UsageError, Workspace
from whosehand.errors import Advice
from whosehand.web.answers import Answer
from whosehand.workspace.cases.declarations import Role
from whosehand.workspace.holdings import Thing

Line = Annotated[str, Meta(max_length=200, pattern=r"\A[^\x00-\x1f]*\Z")]

_TYPES = {bool: "checkbox", int: "number", int | None: "number", list[str]: "list"}
_TAKES = {
    "number": "a whole number",
    "text": "one line of at most 200 characters",
    "lines": "less text than that",
}


def control(label: str, hint: str | None = None, **extra: object) -> Meta:
    """Marks an option that the job's page has a control for. `extra` has more of its `Control`."""
    return Meta(title=label, description=hint, extra=extra)


class Control(NamedTuple):
    """`type` is that of an input, "lines" for a longer text, "list" for an item on each line,
    "choice" for one of the `choices`, or "corpus" for a stored one."""

    name: str
    label: str
    hint: str | None
    type: str
    required: bool = False
    choices: Sequence[tuple[str, str]] = ()
    section: Literal["options", "class", "heading", "statement"] = "options"


class Kind(Struct, forbid_unknown_fields=True, kw_only=True):
    """Its fields are the job's options, and its docstring tells users what it does."""

    call: ClassVar[str]
    heading: ClassVar[str]
    button: ClassVar[str] = "Start again"
    roles: ClassVar[tuple[Role, ...]] = ()
    stores: ClassVar[Literal["case", "corpus", None]] = None

    @property
    def uses(self) -> Sequence[Thing]:
        """The stored things that its options name."""
        return ()

    def check(self) -> None:
        """Refuses, before the work starts, options that do not go together."""

    def work(self, workspace: Workspace, **brought: Any) -> Answer:
        """`brought` has each role's texts, and any background of the user's own."""
        raise NotImplementedError

    def changed(self, options: Mapping[str, Any]) -> Self:
        """Options that are not given stay as they are."""
        types = {field.name: field.type for field in fields(self)}
        for each in (each for each in self.controls() if each.name in options):
            try:
                msgspec.convert(options[each.name], types[each.name])
            except msgspec.ValidationError as error:
                takes = f"“{each.label}” takes {_TAKES.get(each.type, 'another value')}."
                raise UsageError(Advice("", f"{error} in {each.name}.", takes)) from None
        return msgspec.convert(asdict(self) | dict(options), type(self))

    @classmethod
    def controls(cls) -> Iterator[Control]:
        for field in fields(cls):
            meta = getattr(field.type, "__metadata__", [None])[-1]
            if meta and meta.title:
                extra = {"type": _TYPES.get(get_args(field.type)[0], "text")} | meta.extra
                yield Control(field.name, meta.title, meta.description, **extra)


def verifiers() -> dict[str, dict[str, Any]]:
    """By name, what each does and its settings."""
    from whosehand.verifiers.registry import all_methods

    # A page names no file on the server.
    on_page: dict[str, dict[str, Any]] = {
        "pos": {"choices": ["", *taggers()], "description": "spaCy model for POS features"},
        "function_words": {"description": "Paste your own list; else the pool's commonest"},
    }
    return {
        verifier.name: {
            "about": (verifier.__doc__ or "").strip().partition("\n")[0],
            "settings": [vars(each) | on_page.get(each.name, {}) for each in settings],
        }
        for verifier, settings in all_methods().items()
    }


def taggers() -> list[str]:
    """The installed spaCy models. A request may not name a model's folder."""
    return sorted(entry_points(group="spacy_models").names)
