"""The four questions, as the terminal and the browser offer them.

A question's names, types and defaults are those of its call in casework.py. Its words are here.
"""

from collections.abc import Callable, Sequence
from inspect import Parameter, signature
from typing import Any, NamedTuple, get_args

from whosehand.casework.case import Case
from whosehand.workspace.cases import casework


class Role(NamedTuple):
    """An argument that takes texts. `title` and `hint` are for a page, and `help` for a terminal.

    A page needs texts in a role that is `required`, and previews those of one that is `read`.
    A command takes `several` paths, or else one.
    """

    name: str
    title: str
    hint: str
    help: str = ""
    required: bool = True
    read: bool = True
    several: bool = False


class Wording(NamedTuple):
    """`metavar` stands for the value in a usage. With a `label`, a page has a control for it."""

    help: str
    metavar: str | None = None
    label: str | None = None


WORDING = {
    "background": Wording(
        "From 'background train'; else the one shipped for English.", "FILE|none"
    ),
    "closed": Wording(
        "State that the writer is one of the candidates, but only if you are certain.",
        label="The writer is one of the candidates",
    ),
    "together": Wording(
        "Weigh the questioned texts as one hand's.", label="The texts in question are by one hand"
    ),
    "top": Wording("The most candidates, or pairs, to list.", "N", "How many to list"),
    "questioned_by": Wording("Whose messages are in question, by each name or address.", "NAME"),
    "known_by": Wording("Whose messages are known, by each name or address.", "NAME"),
    "class_name": Wording(
        "Weigh the texts against this class's earlier ones, and add them to it.", "NAME", "Class"
    ),
    "assignment": Wording(
        "The texts' name in the class; else that of their folder.", "NAME", "Assignment"
    ),
    "same_person": Wording("Names, addresses or folders that are one person.", "NAME=NAME"),
    "by_sender": Wording(
        "Take each sender for a writer, whatever folder they are in.",
        label="Folders are not people",
    ),
    "text_column": Wording("A table's column of texts, if it is not 'text'.", "NAME"),
    "author_column": Wording("A table's column of authors, if it is not 'author'.", "NAME"),
    "keep_all": Wording(
        "Make no guesses at quotations, signatures or chats.", label="Keep everything"
    ),
    "rolling": Wording(
        "Find where the hand changes along the text.", label="Look for a change of hand"
    ),
    "window": Wording("The rolling window; else up to 250 words.", "WORDS", "Words in a window"),
    "title": Wording("It heads the report, and changes no result.", "T", "Title"),
    "examiner": Wording("Who examined it, or their statement, for the report.", "NAME|FILE.toml"),
}


class Input(NamedTuple):
    """`type` is the plain one that can be typed or sent: bool, int, str, or list for strings."""

    name: str
    type: type
    default: Any
    wording: Wording


class Declaration(NamedTuple):
    call: Callable[..., Case]
    help: str
    roles: tuple[Role, ...]

    @property
    def name(self) -> str:
        return self.call.__name__

    @property
    def texts(self) -> list[Input]:
        """One for each role. Where the call needs the texts, the default is `Parameter.empty`."""
        own = signature(self.call).parameters
        return [
            Input(
                role.name,
                list if role.several else str,
                own[role.name].default,
                Wording(role.help, "TEXTS"),
            )
            for role in self.roles
        ]

    @property
    def options(self) -> list[Input]:
        """All but `explain`, which a front end sets when it needs a report."""
        others = {"context", "explain", *(role.name for role in self.roles)}
        return [
            Input(name, _plain(each), each.default, WORDING[name])
            for name, each in signature(self.call).parameters.items()
            if name not in others
        ]


def _plain(parameter: Parameter) -> type:
    choices = get_args(parameter.annotation) or [parameter.annotation]
    if Sequence[str] in choices:
        return list
    return next(plain for plain in (bool, int, str) if plain in choices)


_REFERENCE = Role(
    "reference",
    "Other people's writing",
    "Texts of the same kind by several other writers, in a folder for each. They show what is "
    "usual, and make the answer firmer.",
    "Comparable writing by other authors.",
    required=False,
)
_BY_WRITER = (
    "Bring a folder for each, files named Writer_Title, a mailbox, a chat or a table. You can also "
    "type the names in below."
)

VERIFY = Declaration(
    casework.verify,
    "Weigh whether the author of the known texts wrote the questioned one.",
    (
        Role(
            "questioned",
            "The text in question",
            "One text, or several by one hand.",
            "The text in question, or a folder, mailbox or table of texts by one hand.",
        ),
        Role(
            "known",
            "Texts by the person",
            "Writing that is certainly theirs. More is better.",
            "Texts by the candidate.",
            several=True,
        ),
        _REFERENCE,
    ),
)
ATTRIBUTE = Declaration(
    casework.attribute,
    "Rank several candidates for each questioned text, or find for none of them.",
    (
        Role(
            "questioned",
            "The texts in question",
            "Each is weighed by itself.",
            "Files or folders in question.",
            several=True,
        ),
        Role(
            "candidates",
            "Texts by the candidates",
            _BY_WRITER,
            "A subfolder an author, or Author_Title files. A PAN problem holds its own.",
        ),
        _REFERENCE,
    ),
)
SCREEN = Declaration(
    casework.screen,
    "Set each text against the author who claims it, and flag those that do not fit.",
    (
        Role(
            "texts",
            "The submissions",
            "Bring the zip from Moodle, Blackboard or Canvas as it came, a folder for each "
            "student, or files named for their students.",
            "Texts, each under its claimed author.",
        ),
        Role(
            "known",
            "The students' earlier work",
            "It is matched by name. Without it, each text is set against its writer's others.",
            "Their earlier texts; else their other works.",
            required=False,
            several=True,
        ),
    ),
)
LINK = Declaration(
    casework.link,
    "Rank the pairs of authors who may be one hand, and say which of them to believe.",
    (
        Role(
            "texts",
            "The accounts' texts",
            _BY_WRITER,
            "Texts by many authors or accounts.",
            several=True,
        ),
    ),
)
DECLARATIONS = VERIFY, ATTRIBUTE, SCREEN, LINK
