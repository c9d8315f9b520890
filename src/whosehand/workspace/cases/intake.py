"""Takes in a case's documents, role by role."""

from collections.abc import Iterable, Sequence

from whosehand.errors import WhosehandError, first_few
from whosehand.features.digests import text_digest
from whosehand.features.words import count_words
from whosehand.readers.layout import Authors
from whosehand.readers.records import Document
from whosehand.studies.cases.records import Exhibit, Role
from whosehand.workspace.cases.sources import Texts, listed, read_documents
from whosehand.workspace.cases.writers import Names, by_one_writer, picked, writer_of
from whosehand.workspace.context import Context

CANDIDATE = "the candidate"


class Intake:
    """The database is only ever read. A source that serves in several roles is read once."""

    def __init__(
        self, context: Context, text_column: str | None = None, author_column: str | None = None
    ) -> None:
        self._context, self._text_column, self._author_column = context, text_column, author_column
        self._read_before: dict[object, list[Document]] = {}
        self._writers: dict[str, str] = {}
        self.exhibits: list[Exhibit] = []
        self.texts: dict[str, str] = {}

    def questioned(self, texts: Texts, by: Names = (), *, together: bool) -> None:
        read = picked(self._read(texts, "auto" if by else "none"), by, "questioned")
        if together:
            self._note_writer(read if by else by_one_writer(read, "questioned"), by)
        else:
            read = [document for document in read if document.text]
        for document in read:
            self._add("questioned", document, None, writer_of(document))

    def known(self, texts: Texts, by: Names = ()) -> None:
        read = picked(self._read(texts), by, "known")
        self._note_writer(read if by else by_one_writer(read, "known"), by)
        names = {document.author for document in read}
        name = (len(names) == 1 and names.pop()) or next(iter(by), CANDIDATE)
        for document in read:
            self._add("known", document, name, writer_of(document))

    def candidates(self, texts: Texts) -> None:
        read = self._read(texts)
        if nameless := [each.path for each in read if each.text and not each.author]:
            raise WhosehandError(
                f"No author for {first_few(nameless)}. Give each candidate a subfolder, name the "
                "files Author_Title, or give a table an author column. For a single "
                "candidate, use verify."
            )
        writers = {document.author for document in read if document.text}
        for document in read:
            if document.author in writers:
                self._add("known", document, document.author, writer_of(document))

    def reference(self, texts: Texts | None) -> None:
        """The case's own writers get the names that they have there, by which they are left out."""
        for document in self._read(texts) if texts is not None else ():
            aliases = (alias.casefold() for alias in document.aliases)
            own = (self._writers[alias] for alias in aliases if alias in self._writers)
            self._add("reference", document, next(own, document.author), None)

    def _note_writer(self, documents: Iterable[Document], by: Names) -> None:
        for document in documents:
            if writer := writer_of(document):
                self._writers |= {name.casefold(): writer for name in (*by, *document.aliases)}

    def _read(self, texts: Texts, authors: Authors = "auto") -> Sequence[Document]:
        sources = listed(texts)
        key = authors, *(source if isinstance(source, str) else id(source) for source in sources)
        if key not in self._read_before:
            self._read_before[key] = read_documents(
                self._context,
                sources,
                authors=authors,
                text_column=self._text_column,
                author_column=self._author_column,
                keep_empty=True,
            )
        return self._read_before[key]

    def _add(self, role: Role, document: Document, author: str | None, writer: str | None) -> None:
        self.texts[digest := text_digest(document.text)] = document.text
        left_out: dict[str, int] = {}
        for reason, text, _ in document.left_out:
            if words := count_words(text):
                left_out[reason] = left_out.get(reason, 0) + words
        origin = document.path, author, digest, document.original, document.metadata.get("language")
        self.exhibits.append(Exhibit(role, *origin, document.work, writer, left_out))
