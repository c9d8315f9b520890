"""Nothing here opens a connection or asks a name server: both are replaced."""

import socket

import httpx
import pytest

from whosehand.errors import WhosehandError
from whosehand.readers.web.fetcher import Fetcher
from whosehand.readers.web.guard import PrivateAddress, is_public

PUBLIC = "93.184.215.14"
ROBOTS = "/robots.txt"


class Network:
    def __init__(self):
        self.answers = {}  # by name: the addresses of each look-up in turn; the last repeats
        self.redirects = {}
        self.requests = []

    def resolve(self, host, *_, **__):
        if b"%" in host:
            raise socket.gaierror("no such name")
        turns = self.answers.get(host.decode(), [[host.decode()]])
        return [(0, 0, 0, "", (ip, 0)) for ip in (turns.pop(0) if len(turns) > 1 else turns[0])]

    def handle(self, request):
        self.requests.append(request)
        if request.url.host.startswith("2606:"):
            raise httpx.ConnectError("no route")
        if target := self.redirects.get(request.url.path):
            return httpx.Response(302, headers={"Location": target})
        return httpx.Response(404 if request.url.path == ROBOTS else 200, text="page")

    @property
    def reached(self):
        return {request.url.host for request in self.requests}


@pytest.fixture
def network(monkeypatch):
    network = Network()
    network.answers["news.example"] = [[PUBLIC]]
    monkeypatch.setattr(socket, "getaddrinfo", network.resolve)
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("connected"))
    return network


@pytest.fixture
def fetcher(network):
    return Fetcher("http://ann:s3cret@search.example:8888", 0, httpx.MockTransport(network.handle))


def test_which_addresses_are_public():
    private = """127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1
    255.255.255.255 :: ::1 fe80::1 fe80::1%eth0 fec0::1 fd00::1 ff0e::1 ::ffff:127.0.0.1 ::10.0.0.1
    64:ff9b::10.0.0.1 2002:a00:1:: 2001::1"""
    assert [address for address in private.split() if is_public(address)] == []
    assert all(map(is_public, [PUBLIC, f"::ffff:{PUBLIC}", f"64:ff9b::{PUBLIC}", "2606:2800::1"]))


@pytest.mark.parametrize("host", ["10.0.0.1", "[::1]", "inside.example", "mixed.example"])
def test_a_link_to_a_private_address(network, fetcher, host):
    network.answers |= {"inside.example": [["10.0.0.1"]], "mixed.example": [[PUBLIC, "::1"]]}
    with pytest.raises(PrivateAddress):
        fetcher.page(f"http://{host}/")
    assert network.requests == []


@pytest.mark.parametrize("path", ["/story", ROBOTS])
def test_a_redirect_to_a_private_address(network, fetcher, path):
    network.redirects[path] = "http://10.0.0.1/admin"
    with pytest.raises(PrivateAddress):
        fetcher.page("http://news.example/story")
    assert network.reached == {PUBLIC}


def test_a_name_that_changes_its_address(network, fetcher):
    network.answers["news.example"] = [[PUBLIC], ["10.0.0.1"]]
    with pytest.raises(PrivateAddress):
        fetcher.page("http://news.example/story")
    assert network.reached == {PUBLIC}


def test_the_checked_address_is_used_under_the_links_name(network, fetcher):
    network.answers["news.example"] = [["2606:2800::1", PUBLIC]]
    assert fetcher.page("https://news.example/story").content == b"page"
    request = network.requests[-1]
    assert (request.url.host, request.headers["Host"]) == (PUBLIC, "news.example")
    assert request.extensions["sni_hostname"] == "news.example"


def test_the_named_host_may_be_private_and_alone_gets_the_password(network, fetcher):
    network.answers["search.example"] = [["10.0.0.1"]]
    network.redirects["/away"] = "http://news.example/story"
    for link in ("search.example:8888/away", "search.example/other", "bob:pw@news.example/x"):
        fetcher.page(f"http://{link}")
    signed = {r.headers["Host"] for r in network.requests if "Authorization" in r.headers}
    assert signed == {"search.example:8888"}


@pytest.mark.parametrize("link", ["file:///x", "ftp://news.example/", "http://[x", "mailto:a@b"])
def test_only_web_addresses_are_followed(network, fetcher, link):
    with pytest.raises(WhosehandError):
        fetcher.page(link)
    assert network.requests == []
    network.redirects["/story"] = link
    with pytest.raises(WhosehandError):
        fetcher.page("http://news.example/story")
    assert network.reached == {PUBLIC}
