"""How large an input may be. Each limit lies well above real use."""

from whosehand.errors import WhosehandError

MB = 10**6
GB = 10**9

TEXT_BYTES = 32 * MB  # ten times War and Peace
DOCUMENT_BYTES = 256 * MB  # a .docx, PDF or e-mail, which may hold pictures
MARKUP_BYTES = 64 * MB  # the XML inside a .docx
PDF_PAGES = 10_000
TABLE_BYTES = 256 * MB  # truth, answers or metadata
LINE_CHARACTERS = 32_000_000  # one line of a table, a chat or a pairs.jsonl, which are streamed
ARCHIVE_BYTES = 64 * GB  # unpacked, over all the archives of one source
ARCHIVE_RATIO = 200  # unpacked over packed size, once past DOCUMENT_BYTES; prose gives about 3
ARCHIVE_DEPTH = 4
ARCHIVE_ENTRIES = 1_000_000
DOWNLOAD_BYTES = 16 * GB
UPLOAD_BYTES = 16 * GB  # all the files of one job in the browser
UPLOAD_FILES = 100_000  # for one role of it
PAGE_BYTES = 5 * MB  # a harvested page, a page of search results or a robots.txt
PAGE_SECONDS = 30


def check(path: str, what: str, amount: int, limit: int) -> None:
    """Refuse `path` if it has more than `limit` of `what`, a plural such as "bytes"."""
    if amount > limit:
        raise WhosehandError(
            f"{path} is past the limit of {limit:,} {what}. Split it, or leave it out."
        )


def check_unpacked(path: str, unpacked: int, packed: int) -> None:
    plausible = max(DOCUMENT_BYTES, ARCHIVE_RATIO * packed)
    check(path, "unpacked bytes", unpacked, min(plausible, ARCHIVE_BYTES))
