import io
import zipfile

import pytest
from site_server import serve

from whosehand.readers.texts import read_texts


@pytest.fixture
def tree(tmp_path):
    """Write {relative path: text or bytes} below a fresh folder, and return the folder."""

    def write(files, name="source"):
        for path, content in files.items():
            target = tmp_path / name / path
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


@pytest.fixture(scope="session")
def zipped():
    """The bytes of a zip that holds {name: text or bytes}."""

    def pack(files):
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
        return buffer.getvalue()

    return pack


@pytest.fixture
def site():
    with serve() as running:
        yield running


@pytest.fixture
def documents(tree):
    """All that is read of one file with this name and content."""
    return lambda name, content, **options: list(
        read_texts([tree({name: content}) / name], **options)
    )


@pytest.fixture
def read(documents):
    """The text of a file that holds one."""

    def text(name, content):
        (document,) = documents(name, content)
        return document.text

    return text
