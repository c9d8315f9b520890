"""A stored case as a new draft. The case itself stays as it is."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from whosehand.casework.case import Case, Heading
from whosehand.casework.request import Exhibit, Role
from whosehand.readers.records import Document
from whosehand.readers.sources.uploads import EarlierTexts
from whosehand.workspace.cases.backgrounds import NONE
from whosehand.workspace.cases.declarations import DECLARATIONS
from whosehand.workspace.cases.filing import home_of, stored_case
from whosehand.workspace.cases.roles import CANDIDATE
from whosehand.workspace.context import Context
from whosehand.workspace.drafts.draft import Draft
from whosehand.workspace.drafts.texts import RoleTexts, in_memory

# The argument that took a role's texts, where it has not the role's name.
_ARGUMENTS = {
    ("attribute", "known"): "candidates",
    ("screen", "questioned"): "texts",
    ("link", "known"): "texts",
}
_AS_KEPT = (
    "These are the texts as the earlier case keeps them. For a sender, a column or a quotation "
    "that it left out, remove that file here and bring it again."
)
_SEARCHED = (
    "That case searched many candidates, and kept only the nearest. To weigh those alone would "
    "overstate the evidence, so bring all the candidates again."
)


class Reopened(NamedTuple):
    """`options` are the case's own, by the names that its question gives them."""

    kind: str
    draft: Draft
    options: dict[str, Any]
    heading: Heading


def reopen(context: Context, name: str) -> Reopened:
    """The texts and options of a stored case, to be changed and weighed as a new one."""
    case = stored_case(context, name, explain=False)
    with home_of(context) as home:
        request, texts = case.request, home.texts({each.digest for each in case.exhibits})
    declared = next(each for each in DECLARATIONS if each.name == request.kind)
    draft = Draft(declared.roles)
    draft.earlier_case, draft.notes = name, [_AS_KEPT]
    for role in dict.fromkeys(each.role for each in case.exhibits):
        if role == "known" and request.shortlists:
            draft.notes.append(_SEARCHED)
        else:
            draft.texts[_ARGUMENTS.get((request.kind, role), role)] = _texts_of(case, role, texts)
    if request.background_content is not None:
        draft.background = in_memory(str(request.background), request.background_content)
    elif request.background != NONE:
        draft.background = request.background
    options = {
        "rolling": request.window is not None,
        "window": request.window or None,
        "together": request.together,
        "closed": request.closed,
        "top": request.top,
        "keep_all": case.exhibits[0].keep_all,
        "background": draft.background or request.background,
    }
    offered = {each.name for each in declared.options}
    options = {key: value for key, value in options.items() if key in offered}
    return Reopened(request.kind, draft, options, case.heading)


def _texts_of(case: Case, role: Role, texts: Mapping[str, str]) -> RoleTexts:
    own = [each for each in case.exhibits if each.role == role and not each.held_back]
    is_one_writer = role != "reference" and case.request.kind == "verify"
    is_one_writer |= role == "questioned" and case.request.together
    earlier = EarlierTexts(
        [_document(each, texts[each.digest], is_one_writer) for each in own],
        {each.path: each.left_out for each in own if each.left_out},
        [(each.path, each.size, each.sha256) for each in case.request.files],
        case.request.warnings,
    )
    kept = RoleTexts(earlier, case.request.corrections.get(role, ()))
    writers = list(dict.fromkeys(each.writer for each in own if each.writer))
    kept.ticked = writers if is_one_writer and writers[1:] else []
    return kept


def _document(exhibit: Exhibit, text: str, is_one_writer: bool) -> Document:
    """One writer's texts keep their senders' names, which keep that writer out of a reference."""
    author = None if exhibit.author == CANDIDATE else exhibit.author
    author = exhibit.writer or author if is_one_writer else author or exhibit.writer
    aliases = tuple(dict.fromkeys((author, exhibit.writer))) if exhibit.writer and author else ()
    details = {"language": exhibit.language, "work": exhibit.work}
    metadata = {key: value for key, value in details.items() if value}
    origin = exhibit.path, exhibit.original, author
    return Document(text, *origin, metadata, aliases, divisions=tuple(exhibit.divisions))
