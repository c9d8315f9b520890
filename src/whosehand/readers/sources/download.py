"""Downloading a source that the user named."""

import mimetypes
import re
from collections.abc import Iterator
from contextlib import contextmanager
from email.message import Message
from pathlib import Path

import httpx

from whosehand import __version__
from whosehand.errors import WhosehandError
from whosehand.readers import limits
from whosehand.readers.decoding import well_formed
from whosehand.readers.sources.locations import describe

# Other encodings, or gzip within gzip, could unpack one piece of a response past any limit.
HEADERS = {"User-Agent": f"whosehand/{__version__}", "Accept-Encoding": "gzip"}
_PACKAGES = {".docx", ".odt", ".epub", ".xlsx"}  # zips that are one document


@contextmanager
def explained(address: str) -> Iterator[None]:
    """Turn httpx's errors, which may quote a password, into one message."""
    try:
        yield
    except (httpx.InvalidURL, ValueError, OverflowError):
        raise WhosehandError(f"{describe(address)} is not a valid address. Check it.") from None
    except httpx.HTTPStatusError as error:
        raise WhosehandError(
            f"{describe(address)} answered with HTTP {error.response.status_code}. "
            "Check the address, or try again later."
        ) from None
    except httpx.HTTPError as error:
        raise WhosehandError(
            f"Cannot fetch {describe(address)}: {str(error).rstrip('.') or type(error).__name__}. "
            "Check the address and the connection."
        ) from None


def body(response: httpx.Response, limit: int) -> Iterator[bytes]:
    """A response in pieces, refused as soon as it is known to be over `limit` bytes."""
    address = describe(str(response.url))
    limits.check(address, "bytes", int(response.headers.get("content-length", 0)), limit)
    if re.search(",|br|zstd", response.headers.get("content-encoding", ""), re.IGNORECASE):
        raise WhosehandError(f"{address} is compressed in a way that was not asked for.")
    size = 0
    for piece in response.iter_bytes():
        size += len(piece)
        limits.check(address, "bytes", size, limit)
        yield piece


def download(address: str, target: Path) -> tuple[str, str | None]:
    """Save `address` as `target`. Gives a file name that tells the format, and any charset."""
    with (
        explained(address),
        httpx.stream(
            "GET", address, headers=HEADERS, follow_redirects=True, timeout=60
        ) as response,
        target.open("wb") as file,
    ):
        response.raise_for_status()
        file.writelines(body(response, limits.DOWNLOAD_BYTES))
    return _file_name(response, target), response.charset_encoding


def _file_name(response: httpx.Response, saved: Path) -> str:
    headers = Message()
    for key in ("content-disposition", "content-type"):
        headers[key] = response.headers.get(key, "")
    first = response.history[0] if response.history else response
    names = [headers.get_filename(), first.url.path, response.url.path]
    paths = [Path(well_formed(name).replace("\0", "")) for name in names if name]
    path = next((path for path in paths if path.suffix), paths[0])
    with saved.open("rb") as file:
        zipped = file.read(4) == b"PK\x03\x04"
    suffix = mimetypes.guess_extension(headers.get_content_type()) or ""
    if zipped and not _PACKAGES & {path.suffix.lower(), suffix}:
        return f"{path.stem or 'download'}.zip"
    # Servers call much that they do not know plain text, so only these types overrule a name.
    if suffix in {".html", ".pdf", *_PACKAGES}:
        return f"{path.stem or 'download'}{suffix}"
    return path.name or "download"
