"""The texts of all the roles of one question, from the first upload until they can be weighed."""

from collections.abc import Sequence

from whosehand.errors import UsageError
from whosehand.readers.sources.uploads import Upload, UploadedFile
from whosehand.workspace.cases.declarations import Role
from whosehand.workspace.cases.sources import CorpusName
from whosehand.workspace.drafts.texts import RoleTexts
from whosehand.workspace.holdings import Thing


class Draft:
    def __init__(self, roles: Sequence[Role]) -> None:
        self.roles, self.texts = roles, {role.name: RoleTexts() for role in roles}
        self.background: UploadedFile | str | None = None
        """The user's own: an upload, or the path that the earlier case used."""
        self.earlier_case = ""
        """The name of the stored case that this draft changes."""
        self.notes: list[str] = []
        """What the user should know of the texts that came from that case."""

    @property
    def lacking(self) -> list[str]:
        """The titles of the roles that need texts and have none."""
        needed = (role for role in self.roles if role.required)
        return [role.title for role in needed if not self.texts[role.name].has_texts]

    @property
    def holds_texts(self) -> bool:
        return any(each.has_texts or each.missing for each in self.texts.values())

    @property
    def uses(self) -> list[Thing]:
        """The stored things whose texts it holds."""
        corpora = [("corpus", each.corpus) for each in self.texts.values() if each.corpus]
        return corpora + [("case", self.earlier_case)] * bool(self.earlier_case)

    def ready(self) -> dict[str, list[Upload | CorpusName]]:
        """Each role's sources, with any text that was typed. Refuses a draft that is not whole."""
        for role in self.roles:
            self.texts[role.name].check_whole(role.title)
        if self.lacking:
            raise UsageError(f"Add some texts under “{self.lacking[0]}” first.")
        for each in self.texts.values():
            each.add_typed()
        return {name: sources for name, each in self.texts.items() if (sources := each.sources)}

    def forget(self, kind: str, name: str) -> None:
        """Let go of the texts of a corpus or a case that has been erased, and say so."""
        for each in self.texts.values():
            if kind == "case":
                each.forget_earlier()
            elif (kind, name) == ("corpus", each.corpus):
                each.corpus, each.ticked = "", []
        if kind == "case":
            self.earlier_case, self.background, self.notes = "", None, []
        self.notes.append(
            f"A {kind} that this work used has been erased, and is gone from here too."
        )
