"""The main text of a web page, without its menus, headings, tables and comments."""

import warnings

from whosehand.readers.decoding import decode
from whosehand.readers.documents.markup import declared_charset, without_typesetting
from whosehand.readers.web.fetcher import Reply

with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # it asks urllib3 for SOCKS, which warns that it has none
    import trafilatura

# Headings, captions, footnote marks, and what MediaWiki puts around an article.
_WIKI_CLASSES = ("mw-jump-link", "noprint", "printfooter", "hatnote", "thumbcaption", "references")
_NOT_PROSE = [
    "//h1|//h2|//h3|//h4|//h5|//h6|//figcaption|//sup[a]",
    *(f"//body//*[contains(concat(' ', @class, ' '), ' {name} ')]" for name in _WIKI_CLASSES),
]


def main_text(page: Reply) -> str:
    """Canonical text; empty for anything but HTML and plain text."""
    kind = page.headers.get("content-type", "text/html").partition(";")[0].strip().lower()
    if kind not in ("text/html", "application/xhtml+xml", "text/plain"):
        return ""
    if kind == "text/plain":
        return decode(page.content, "The page", page.charset)
    main = trafilatura.extract(
        decode(page.content, "The page", page.charset or declared_charset(page.content)),
        favor_precision=True,
        include_comments=False,
        include_tables=False,
        prune_xpath=_NOT_PROSE,
    )
    return without_typesetting(main or "", "The page")
