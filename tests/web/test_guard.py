import os
import signal
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing

import httpx
import pytest

from openbrain.web.guard import token_of
from tests.web.morning import PAGES, PLAN

DONE = f"/entries/done?id={PLAN}"


def test_nothing_is_served_without_the_token(morning, visitor):
    for path in (
        *PAGES,
        "/api/commitments",
        "/b/x/",
        "/nowhere",
        "/?token=é",
    ):
        assert visitor.get(path).status_code == 401
    assert visitor.get("/", headers={"Authorization": "Bearer"}).status_code == 401
    assert visitor.post(DONE).status_code == 401
    assert "- [x]" not in morning.page()


def test_the_cookie_is_for_one_secret_path_and_neither_opens_anything_alone(maya, visitor, address):
    page, token = visitor.get(address), token_of(maya.home)
    cookie, root = page.history[0].headers["set-cookie"], page.url.path.rstrip("/")
    assert (page.status_code, page.url.query) == (200, b"")
    assert "HttpOnly" in cookie and f"Path={root};" in cookie and "Max-Age" in cookie
    assert token not in cookie + root
    assert "cookie" not in visitor.build_request("GET", "http://127.0.0.1:1/").headers
    [value] = visitor.cookies.values()
    visitor.cookies.clear()
    for path, headers, status in (
        (root, {"Cookie": f"openbrain={value}"}, 200),
        (root, {}, 401),
        ("", {"Cookie": f"openbrain={value}"}, 401),
        ("/b/other", {"Cookie": f"openbrain={value}"}, 401),
        ("", {"Authorization": f"Bearer {value}"}, 401),
        ("", {"Authorization": f"Bearer {token}"}, 200),
    ):
        assert visitor.get(f"{path}/api/status", headers=headers).status_code == status


def test_deleting_the_token_revokes_it_at_once(maya, web, address):
    (maya.home.path / "web-token").unlink()
    assert [web.get(path).status_code for path in ("/api/status", address, "/?token=")] == [401] * 3
    assert web.get("/", headers={"Authorization": "Bearer"}).status_code == 401
    assert web.get(f"/?token={token_of(maya.home)}").status_code == 200


def test_no_redirect_leaves_the_page(morning, web, address):
    link = address.replace("/?", "//elsewhere.example/?")
    replies = [web.get(link, follow_redirects=False)]
    for path in ("//elsewhere.example", "/\\elsewhere.example", "/https://elsewhere.example"):
        referrer = {"Referer": f"http://127.0.0.1{path}"}
        replies.append(web.post(DONE, headers=referrer, follow_redirects=False))
    for reply in replies:
        assert reply.next_request.url.host == "127.0.0.1"
        assert "\\" not in reply.headers["location"]


def test_a_foreign_host_or_origin_is_refused_even_with_the_token(morning, web):
    for headers in (
        {"Host": "elsewhere.example"},
        {"Host": "127.0.0.1:1"},
        {"Origin": "https://elsewhere.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "script"},
    ):
        assert web.get("/api/commitments", headers=headers).status_code == 403
        assert web.post(DONE, headers=headers).status_code == 403
    assert "- [x]" not in morning.page()


def test_get_changes_nothing_and_every_answer_has_the_policy(morning, web):
    morning.edit("- [ ] Run", "- [x] Run")

    def state():
        with closing(sqlite3.connect(morning.home.archive)) as archive:
            rows = list(archive.iterdump())
        return morning.pages(), morning.git("rev-parse", "HEAD"), rows

    before = state()
    for paths, status in ((PAGES, 200), ((DONE, "/undo", "/api/undo"), 405), (("/no",), 404)):
        for reply in map(web.get, paths):
            assert reply.status_code == status
            assert reply.headers["content-security-policy"].startswith("default-src 'none'")
            assert "unsafe" not in reply.headers["content-security-policy"]
    assert state() == before


def test_the_token_is_kept_privately_and_a_damaged_one_is_replaced(maya):
    token, file = token_of(maya.home), maya.home.path / "web-token"
    assert token_of(maya.home) == token
    file.write_text("")
    assert len(token_of(maya.home)) >= 32 and token_of(maya.home) != token
    assert os.name != "posix" or file.stat().st_mode & 0o777 == 0o600


@pytest.mark.skipif(os.name != "posix", reason="it sends SIGINT")
def test_the_command_prints_a_working_link_and_a_second_one_repeats_it(maya):
    command = [sys.executable, "-m", "openbrain", "web", "--port", "0", "--no-open"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as server:
        try:
            link = server.stdout.readline().decode().strip()
            assert "Tuesday, 3 March" in httpx.get(link, follow_redirects=True, timeout=60).text
            again = maya.cli("web", "--port", httpx.URL(link).port, "--no-open")
            assert (again.code, again.out.strip()) == (0, link)
        finally:
            server.send_signal(signal.SIGINT)
        assert (server.communicate(), server.returncode) == ((b"", b""), 0)


def test_a_port_that_another_program_holds_gets_no_link(maya):
    with socket.create_server(("127.0.0.1", 0)) as other:
        result = maya.cli("web", "--port", other.getsockname()[1], "--no-open")
    assert (result.code, result.out) == (1, "")
    assert "--port" in result.err
