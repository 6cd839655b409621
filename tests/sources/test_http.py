# ruff: noqa: F811
import gzip
import logging
import socket
import ssl
import threading
from contextlib import suppress

import pytest

from openbrain.sources import SourceError, http
from openbrain.sources.http import HttpStatus, RequestRefused, Service, Unavailable, rebase
from tests.connectors.contract import connect, context
from tests.loopback import Reply, serve
from tests.services.waits import waits  # noqa: F401


def scripted(*replies):
    left = list(replies)
    return serve(lambda request: left.pop(0) if len(left) > 1 else left[0])


def service(**settings):
    return Service("Acme", context(), **settings)


def test_passing_failures_are_retried_after_the_time_asked_for(waits):
    limited = Reply(status=429, headers={"Retry-After": 7})
    past = Reply(status=503, headers={"Retry-After": "Wed, 21 Oct 2015 07:28:00 GMT"})
    garbled = Reply(status=529, headers={"Retry-After": "soon"})
    with scripted(Reply(status=500), limited, past, garbled, {"ok": 1}) as server:
        assert service().get(server.url).json() == {"ok": 1}
    assert waits == [0.5, 7, 0, 4]


def test_a_dead_service_fails_soon_and_without_its_address(waits, caplog):
    caplog.set_level(logging.INFO)
    with scripted(Reply(status=503)) as server, pytest.raises(Unavailable) as failure:
        service().get(f"{server.url}/private-123")
    assert len(server.requests) == http.TRIES
    assert sum(waits) < 20
    assert "private-123" not in f"{failure.value}{caplog.text}"


def test_a_closed_port_is_retried(waits):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        with pytest.raises(Unavailable, match="cannot be reached"):
            service().get(f"http://127.0.0.1:{unheard.getsockname()[1]}")
    assert len(waits) == http.TRIES - 1


def test_no_wait_outlasts_the_run(waits):
    limited = Reply(status=429, headers={"Retry-After": 61})
    with scripted(limited) as server, pytest.raises(Unavailable, match="limiting"):
        service().get(server.url)
    assert waits == []


@pytest.mark.parametrize("status", [401, 402, 403])
def test_a_refusal_is_final_and_names_the_repair(status):
    with scripted(Reply(status=status)) as server, pytest.raises(RequestRefused) as failure:
        service().get(server.url)
    assert (failure.value.status, len(server.requests)) == (status, 1)
    assert "openbrain source auth mine" in failure.value.remedy


def test_a_connector_classifies_its_own_exceptions_and_bugs_pass_through():
    acme = service(classify=lambda error: HttpStatus(404) if isinstance(error, KeyError) else None)
    with pytest.raises(RequestRefused, match="404"):
        acme.call(lambda: {}["page"])
    with pytest.raises(ZeroDivisionError):
        acme.call(lambda: 1 / 0)


def test_a_bad_certificate_is_not_retried(waits):
    def request():
        raise OSError from ssl.SSLCertVerificationError()

    with pytest.raises(SourceError, match="certificate"):
        service().call(request)
    assert waits == []


def test_the_size_cap_counts_unpacked_bytes():
    packed = Reply(gzip.compress(b"0" * 100_000), headers={"Content-Encoding": "gzip"})
    with scripted(packed) as server, pytest.raises(SourceError, match="more than 5,000 bytes"):
        service().get(server.url, max_bytes=5000)


@pytest.mark.parametrize("start", [b"HTTP/1.1 200 OK\r\nX: ", b"HTTP/1.1 200 OK\r\n\r\n"])
@pytest.mark.parametrize("kind", ["hackernews", "gmail", "notion", "slack", "x", "web"])
def test_a_trickling_server_is_cut_off_whatever_the_library(kind, start, monkeypatch):
    monkeypatch.setattr(http, "GRACE", 1.0)
    over = threading.Event()

    def trickle(listener):
        with listener.accept()[0] as peer, suppress(ConnectionError):
            peer.sendall(start)
            while not over.wait(0.05):
                peer.sendall(b"x")

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=trickle, args=(listener,), daemon=True).start()
        options = {"base_url": f"http://127.0.0.1:{listener.getsockname()[1]}"}
        with pytest.raises(SourceError, match="in time"):
            connect(kind, options, "token", seconds=0).test()
        over.set()


def test_not_modified_is_an_answer_and_a_login_page_is_not_json():
    with scripted(Reply(b"", status=304), b"<html>") as server:
        assert service().get(server.url).status == 304
        with pytest.raises(SourceError, match="cannot be read"):
            service().get(server.url).json()


@pytest.mark.parametrize("url", ["", "notes.example/feed", "ftp://", "http://127.0.0.1:port"])
def test_a_malformed_address_is_explained(url, waits):
    with pytest.raises(SourceError, match="not valid"):
        service().get(url)


def test_pacing_spares_this_machine(waits):
    for url, paced in [("http://127.0.0.1:1", 0), ("https://acme.example", 1)]:
        acme = service(url=url, interval=60)
        acme.call(dict)
        acme.call(dict)
        assert len(waits) == paced


def test_a_base_url_replaces_only_scheme_and_host():
    url = "https://acme.example/v1/a?b=c"
    assert rebase(url, "http://127.0.0.1:9/") == "http://127.0.0.1:9/v1/a?b=c"
    assert rebase(url, "") == url
    with pytest.raises(SourceError, match="base_url"):
        rebase(url, "localhost:9")
