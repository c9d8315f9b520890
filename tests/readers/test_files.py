import gzip
import itertools
import os

import pytest
from site_server import Reply

from whosehand.errors import WhosehandError
from whosehand.readers import limits
from whosehand.readers.texts import read_texts


def read(source):
    return list(read_texts([source]))


def test_a_missing_or_empty_source(tmp_path):
    with pytest.raises(WhosehandError, match="nowhere does not exist"):
        read(tmp_path / "nowhere")
    with pytest.raises(WhosehandError, match="holds no texts"):
        read(tmp_path)


def test_links_in_a_circle_end_and_pipes_are_refused(tree):
    root = tree({"a.txt": "text"})
    (root / "loop").symlink_to(root)
    assert len(read(root)) == 1
    os.mkfifo(root / "pipe.txt")
    with pytest.raises(WhosehandError, match="pipe or a device"):
        read(root)


def test_names_are_valid_utf8(tree, zipped):
    unmarked = zipped({"Zo__.txt": "text"}).replace(b"Zo__", "Zoë".encode())
    root = tree({os.fsdecode(b"caf\xe9.txt"): "text", "mac.zip": unmarked})
    paths = [document.path.removeprefix(f"{root}/") for document in read(root)]
    assert paths == ["caf\ufffd.txt", "mac.zip/Zoë.txt"]


def test_bad_archives(tree, zipped):
    whole = zipped({"a.txt": "some text " * 50})
    nested = whole
    for _ in range(limits.ARCHIVE_DEPTH):
        nested = zipped({"in.zip": nested})
    for content, message in [
        (whole[:-30], "damaged or encrypted"),
        (whole[:40] + b"\xff\xff" + whole[42:], "a.txt .* damaged or encrypted"),
        (zipped({"../a.txt": "text"}), "leads outside"),
        (nested, "4 archives inside one another"),
    ]:
        with pytest.raises(WhosehandError, match=message):
            read(tree({"x.zip": content}))


@pytest.mark.parametrize(
    ("limit", "value", "message"),
    [
        ("TEXT_BYTES", 9999, "a.txt is past the limit of 9,999 bytes"),
        ("ARCHIVE_ENTRIES", 1, "1 entries"),
        ("ARCHIVE_BYTES", 10**6, "unpacked bytes"),
        ("DOCUMENT_BYTES", 1, "unpacked bytes"),  # which leaves the ratio to decide
    ],
)
def test_limits(tree, zipped, monkeypatch, limit, value, message):
    source = tree({"x.zip": zipped({"a.txt": "a" * 10**6, "b.txt": "b"})})
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(WhosehandError, match=message):
        read(source)


def test_a_download_keeps_its_secrets(site, zipped):
    site.routes["/latest"] = Reply(status=302, headers={"Location": "/blob"})
    site.routes["/blob"] = Reply(zipped({"a.txt": "text"}))
    address = site.address.replace("//", "//ann:s3cret@")
    (document,) = read(f"{address}/latest?token=s3cret")
    assert (document.text, document.path) == ("text", f"{site.address}/latest/a.txt")
    assert site.visits[0].headers["Authorization"].startswith("Basic ")
    for bad in (
        f"{address}/missing",
        "http://ann:s3cret/x@127.0.0.1",
        "ftp://ann:s3cret@127.0.0.1",
    ):
        with pytest.raises(WhosehandError) as error:
            read(bad)
        assert "s3cret" not in str(error.value)


def test_a_download_takes_its_format_from_the_server(site):
    site.routes["/page.php"] = Reply("<p>a &amp; b", headers={"Content-Type": "text/html"})
    assert read(f"{site.address}/page.php")[0].text == "a & b"


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (Reply(b"x", headers={"Content-Length": 10**12}), "past the limit"),
        (Reply(itertools.repeat(b"x" * 1000)), "past the limit"),
        (
            Reply(gzip.compress(b"x" * 10**6), headers={"Content-Encoding": "gzip"}),
            "past the limit",
        ),
        (Reply(b"x", headers={"Content-Encoding": "gzip, gzip"}), "not asked for"),
        (Reply(b"cut", headers={"Content-Length": 100}), "Cannot fetch"),
        (Reply(status=500), "HTTP 500"),
    ],
)
def test_bad_downloads(site, monkeypatch, reply, message):
    monkeypatch.setattr(limits, "DOWNLOAD_BYTES", 10_000)
    site.routes["/a.txt"] = reply
    with pytest.raises(WhosehandError, match=message):
        read(f"{site.address}/a.txt")
