"""The five questions. The four of casework take their roles and options from the declarations
that the terminal reads too."""

import dataclasses
from typing import Annotated, Any, Literal, cast

from msgspec import Meta, defstruct
from msgspec.structs import asdict

from whosehand import CorpusName, Heading, Statement, UsageError, Workspace
from whosehand.web import answers
from whosehand.web.answers import Answer
from whosehand.web.options import Kind, Line, control
from whosehand.workspace.cases import declarations
from whosehand.workspace.cases.declarations import WORDING, Declaration, Input, Role

_Text = Annotated[str, Meta(max_length=40_000)]
_PARTS = [each.name for each in dataclasses.fields(Statement) if each.name != "name"]
_OF_CLASS = "class_name", "assignment"
_PART_WORDS = {
    "same_author": ("The first proposition", "For example: The tenant wrote the letter."),
    "different_author": ("The second proposition", "For example: A neighbour wrote it."),
    "assumed": ("What you assumed", "The information that you took as given, an item a line."),
    "declaration": ("Your declaration", "The report prints it above a line for your signature."),
    "case_reference": ("Case reference", "The number under which a court or a client knows it."),
    "instructions": ("Your instructions", "Who asked for the examination, and what they asked."),
    "qualifications": ("Your qualifications", None),
}


def _declared(name: str, **extra: object) -> Meta:
    """An option with no label gets no standard control. Senders, for one, are ticked in a list."""
    return Meta(title=WORDING[name].label, description=WORDING[name].help, extra=extra)


Title = Annotated[Line, _declared("title", section="heading")]
KeepAll = Annotated[bool, _declared("keep_all")]
Background = Annotated[
    Literal["", "none", "own"],
    Meta(description="Empty for the one that is shipped, or own for the one that was uploaded"),
]


class _Headed(Kind):
    title: Title = ""
    examiner: Annotated[
        Line, control("Examiner", "Your name, for the report.", section="heading")
    ] = ""
    statement: Annotated[_Text, Meta(description="As TOML. Each key is an option too")] = ""

    @classmethod
    def options_for(cls, heading: Heading) -> dict[str, str]:
        parts = vars(heading.statement or Statement())
        parts = {**parts, "assumed": "\n".join(parts["assumed"])}
        named = {"title": heading.title or "", "examiner": heading.examiner or ""}
        return named | {name: parts[name] for name in _PARTS}

    def signed(self) -> Statement:
        """The statement, with the name inside it: a bare name could be read as a file's path."""
        given = {name: text for name in _PARTS if (text := getattr(self, name).strip())}
        given |= {"assumed": given["assumed"].splitlines()} if "assumed" in given else {}
        given |= {"name": self.examiner} if self.examiner else {}
        parsed = Statement.parse(self.statement) if self.statement.strip() else Statement()
        return dataclasses.replace(parsed, **given)

    def check(self) -> None:
        self.signed()


def _part(name: str) -> tuple[str, Any, str]:
    label, hint = _PART_WORDS.get(name, (name.replace("_", " ").capitalize(), None))
    return name, Annotated[_Text, control(label, hint, type="lines", section="statement")], ""


Headed = cast(type[_Headed], defstruct("Heading", map(_part, _PARTS), bases=(_Headed,)))
"""A case's title, its examiner, and an option for each part of the statement."""


class _Casework(Headed):  # type: ignore[valid-type, misc]
    button = "Weigh the texts"
    stores = "case"

    background: Background = ""

    def work(self, workspace: Workspace, **brought: Any) -> Answer:
        options = {k: v for k, v in asdict(self).items() if k not in ("statement", *_PARTS)}
        options |= {"examiner": self.signed(), "background": self.background or None} | brought
        options |= {key: _filled(options[key]) for key in _OF_CLASS if key in options}
        if options["background"] == "own":
            raise UsageError("No background has been brought. Bring one, or choose another.")
        return answers.case(getattr(workspace, self.call)(**options, explain=True))


def _question(declared: Declaration, heading: str, lead: str) -> type[Kind]:
    # Each table has its own columns, which go with a role's texts.
    elsewhere = {"text_column", "author_column", *_Casework.__struct_fields__}
    fields = [_field(each) for each in declared.options if each.name not in elsewhere]
    about = {"call": declared.name, "heading": heading, "roles": declared.roles, "__doc__": lead}
    kind = defstruct(declared.name.title(), fields, bases=(_Casework,), namespace=about)
    return cast(type[Kind], kind)


def _field(option: Input) -> tuple[str, Any, Any]:
    kind = {bool: bool, int: int | None, str: Line | None, list: list[str]}[option.type]
    default = list(option.default) if option.type is list else option.default
    extra = {"section": "class"} if option.name in _OF_CLASS else {}
    return option.name, Annotated[kind, _declared(option.name, **extra)], default


def _filled(typed: str | None) -> str | None:
    return (typed or "").strip() or None


def naming_of(kind: Kind) -> dict[str, Any]:
    """The options of a screen that bear on who is who."""
    options = asdict(kind)
    naming = {key: options[key] for key in ("same_person", "by_sender")}
    return naming | {"class_name": _filled(options["class_name"])}


Verify = _question(
    declarations.VERIFY,
    "Did this person write it?",
    "Weigh a text against writing that you know to be by one person.",
)
Attribute = _question(
    declarations.ATTRIBUTE,
    "Which of these people wrote it?",
    "Rank several candidates for a text, or find that it fits none of them.",
)
Screen = _question(
    declarations.SCREEN,
    "Does each submission fit its student?",
    "Set each new text against its writer's earlier work, and list the worst fits first.",
)
Link = _question(
    declarations.LINK,
    "Which accounts share a hand?",
    "Find the pairs of accounts that one person may have written.",
)

_UNITS = (
    ("auto", "Texts, with short messages joined"),
    ("text", "Single texts"),
    ("work", "Works"),
    ("author", "Whole writers"),
)


class Explore(Kind):
    """See which texts lie together, in a tree and on a map, and each writer's habits."""

    call, heading, button = "explore", "What does this collection look like?", "Draw the collection"
    roles = (Role("texts", "The collection", "At least three texts. They need no authors."),)

    title: Annotated[Line, _declared("title")] = ""
    by: Annotated[
        Literal["auto", "text", "work", "author"], control("Compare", type="choice", choices=_UNITS)
    ] = "auto"
    keep_all: KeepAll = False

    def work(self, workspace: Workspace, **brought: Any) -> Answer:
        found = workspace.explore(**brought, by=self.by, keep_all=self.keep_all)
        stored = [str(each) for each in brought["texts"] if isinstance(each, CorpusName)]
        return answers.exploration(found, self.title, stored)


QUESTIONS = Verify, Attribute, Screen, Link, Explore
