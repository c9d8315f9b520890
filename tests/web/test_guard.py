"""Who may talk to the server, and what a request may make it read."""

import re
import socket
import sys
from pathlib import Path

import pytest
from processes import wait_for
from served import Served, texts_in
from support import EXAMPLES, write_texts

import whosehand
from whosehand.web.app import application

ROUTES = [
    (method, re.sub(r"{\w+}", "x", route.path))
    for route in application(whosehand.Workspace()).routes
    for method in sorted(route.methods)
] + [("GET", "/no/such/page"), ("OPTIONS", "/api/verify")]


def statuses(client, base="", **headers):
    found = [client.request(method, base + path, headers=headers) for method, path in ROUTES]
    for response in found:
        policy = response.headers["content-security-policy"]
        assert "default-src 'none'" in policy and "unsafe" not in policy
        assert response.headers["cache-control"] == "no-store"
        assert "access-control-allow-origin" not in response.headers
    return {response.status_code for response in found}


def test_every_route_needs_the_token_the_host_and_the_origin(served):
    assert len(ROUTES) > 40
    with served.visitor() as stranger:
        assert statuses(stranger) == {401}
        assert statuses(stranger, Authorization=f"Bearer {served.token[:-1]}") == {401}
        assert stranger.get("/library", params={"token": served.token}).status_code == 401
    port = served.origin.rpartition(":")[2]
    for host in (f"example.org:{port}", "127.0.0.1:1", f"127.0.0.1:{port}.example.org"):
        assert statuses(served.client, Host=host) == {403}
    for origin in ("https://example.org", "http://127.0.0.1:1", "null"):
        assert statuses(served.client, Origin=origin) == {403}
    admitted = statuses(served.client, Origin=served.origin)
    assert 200 in admitted and not admitted & {401, 403, 500}


def test_a_browser_needs_both_its_cookie_and_the_key_in_its_addresses(served):
    with served.visitor() as browser, served.visitor() as stranger:
        first = browser.get(served.address)
        base = re.search('data-base="(.*?)"', first.text)[1]
        cookie, *flags = first.headers["set-cookie"].split("; ")
        assert {f"Path={base}/", "HttpOnly"} <= {*flags} and served.token not in first.text + cookie
        assert browser.get(f"{base}/library").status_code == 200
        assert statuses(browser, base, Origin="http://127.0.0.1:1") == {403}
        assert statuses(stranger, Cookie=cookie) == {401}
        assert statuses(stranger, base) == {401}


def test_the_browser_is_opened_by_a_link_that_works_once_on_loopback_alone(tmp_path):
    opener = tmp_path / "browser"
    opener.write_text(
        f'#!/bin/sh\necho "$@" > {tmp_path}/part && mv {tmp_path}/part {tmp_path}/link'
    )
    opener.chmod(0o700)
    with Served(tmp_path / "server", BROWSER=str(opener)) as server, server.visitor() as visitor:
        wait_for(Path("link").exists)
        link = Path("link").read_text().strip()
        assert link.startswith(server.origin) and server.token not in link
        assert [visitor.get(link).status_code for _ in range(2)] == [200, 401]
        assert visitor.get("/?ticket=").status_code == 401
        if sys.platform == "linux":
            port = f":{int(server.origin.rpartition(':')[2]):04X}"
            listening = re.findall(rf"(\w+){port} \w+:0000 0A", Path("/proc/net/tcp").read_text())
            assert listening == ["0100007F"]
        assert not (server.folder / "whosehand.db").exists()


def test_a_port_that_is_taken_gets_one_message(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        outcome = cli("serve", "--no-browser", "--port", taken.getsockname()[1])
    assert (outcome.status, outcome.out) == (1, "") and "Choose another with --port" in outcome.err


def test_no_request_names_a_path_for_the_server_to_read(served, tmp_path):
    folder = str(write_texts(tmp_path / "private", range(4)))
    write_texts(served.folder / "beside", range(4))
    for name in (folder, "beside"):
        job = served.job("explore", texts={"corpus": name})
        assert job["status"] == "failed" and "stored corpus" in job["error"]
        assert "Bring files" in served.job("ingest_pan", name="a", source={"corpus": name})["error"]
    assert "do not fetch" in served.job("explore", texts={"corpus": served.origin})["error"]
    for call, body in [
        ("explore", {"texts": folder}),
        ("explore", {"texts": [folder]}),
        ("verify", {"background": folder}),
        ("run", {"corpus": "a", "scheduler": served.origin}),
        ("run", {"corpus": "a", "method": "asgalf", "settings": {" POS": folder}}),
    ]:
        assert served.call("POST", f"/{call}", 400, json=body)["error"]
    assert served.client.get("/static/..%2Fguard.py").status_code == 404


def test_an_uploaded_name_is_only_a_label(served):
    (served.folder / "namesake.txt").write_text("Another text, which lies beside the server.")
    (letter,), known = texts_in(EXAMPLES / "case/letter.txt"), texts_in(EXAMPLES / "case/known")
    known[0]["name"], known[1]["name"] = "../../outside.txt", str(served.folder / "absolute.txt")
    before = {*served.folder.parent.glob("*"), *served.folder.glob("*.txt")}
    case = served.result("verify", questioned=[letter | {"name": "namesake.txt"}], known=known)
    assert case["read"][1]["texts"] == 3
    assert {*served.folder.glob("*.txt"), *served.folder.parent.glob("*.txt")} <= before
    assert served.result("replay", name=case["case"])["notes"] == []
    with whosehand.open(served.folder / "test.db") as workspace:
        assert "outside.txt" in [each.path for each in workspace.case(case["case"]).exhibits]


@pytest.mark.parametrize(("name", "size"), [("big.pdf", 257 * 10**6), ("Inbox", 17 * 10**9)])
def test_an_upload_past_a_limit_is_refused_before_it_is_sent(served, name, size):
    job, host = served.job("explore"), served.origin.removeprefix("http://")
    with socket.create_connection(("127.0.0.1", int(host.partition(":")[2])), 30) as connection:
        connection.sendall(
            f"POST /api/jobs/{job['id']}/texts/texts?name={name} HTTP/1.1\r\nHost: {host}\r\n"
            f"Authorization: Bearer {served.token}\r\nContent-Length: {size}\r\n\r\n".encode()
        )
        assert connection.recv(100).startswith(b"HTTP/1.1 413")
    served.upload(job, "texts", name, b"small")
    served.call("DELETE", f"/jobs/{job['id']}")
