import socket
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import httpx
import pytest

from openbrain.config.home import Home
from openbrain.config.secrets import StoredSecret
from openbrain.sources import SourceError, oauth
from openbrain.sources.http import Service
from openbrain.sources.oauth import Account, OAuthProvider, Redirect
from tests.connectors.contract import context
from tests.loopback import Reply, serve
from tests.services.oauth import TOKEN, FakeOAuth, Visitor
from tests.services.waits import waits  # noqa: F401

PROVIDER = OAuthProvider(
    consent_url="https://acme.example/authorize",
    token_url="https://acme.example/token",
    scopes=("read",),
)


@pytest.fixture
def acme(tmp_path):
    fake = FakeOAuth()
    fake.rotates = True
    fake.secret = StoredSecret(Home(tmp_path), "source:mine")
    with serve(fake) as server:
        fake.url = server.url
        yield fake


def account(acme):
    lent = replace(context(), secret=acme.secret)
    return Account(PROVIDER, Service("Acme", lent), lent, acme.url)


def call(acme, signed_in=None):
    def request(token):
        headers = {"Authorization": f"Bearer {token}"}
        return httpx.get(acme.url, headers=headers).raise_for_status().json()

    return (signed_in or account(acme)).call(request)["ok"]


@pytest.mark.parametrize("browser", [True, False])
def test_a_sign_in_works_with_or_without_a_browser(acme, browser):
    account(acme).sign_in(Visitor(browser=browser), "app-1")
    assert call(acme)
    assert acme.refreshes == 0


def test_a_refused_token_is_refreshed_and_the_new_one_kept(acme):
    account(acme).sign_in(Visitor(), "app-1")
    for _ in range(2):
        acme.access_tokens.clear()
        assert call(acme)
    assert call(acme)
    assert acme.refreshes == 2


def test_an_expired_token_is_refreshed_once_by_many_at_a_time(acme):
    acme.token_fields = {"expires_in": 0}
    account(acme).sign_in(Visitor(), "app-1")
    acme.token_fields = {"expires_in": 3600}
    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(call, [acme] * 4))
    assert acme.refreshes == 1


def test_a_failing_token_endpoint_is_retried(acme):
    failures = [None, Reply(status=503)]
    acme.fail = lambda request: failures.pop() if request.method == "POST" else None
    account(acme).sign_in(Visitor(), "app-1")
    assert failures == []


def test_a_revoked_grant_names_the_repair_and_no_token(acme):
    account(acme).sign_in(Visitor(), "app-1")
    acme.revoke()
    with pytest.raises(SourceError, match=r"invalid_grant.*openbrain source auth mine") as failure:
        call(acme)
    assert "refresh-1" not in str(failure.value)


def test_a_bare_token_works_until_it_is_refused(acme):
    acme.secret.set(f"{TOKEN}\n")
    assert call(acme)
    acme.revoke()
    with pytest.raises(SourceError, match="openbrain source auth mine"):
        call(acme)


@pytest.mark.parametrize("secret", ["", "two\nlines", "clé", '{"client_id": "a"}'])
def test_a_missing_or_mangled_secret_is_explained(acme, secret):
    acme.secret.set(secret)
    with pytest.raises(SourceError, match="openbrain source auth mine"):
        call(acme)


def test_a_declined_consent_keeps_the_old_secret(acme):
    acme.secret.set(TOKEN)
    acme.consent_error = "access_denied"
    with pytest.raises(SourceError, match="access_denied"):
        account(acme).sign_in(Visitor(), "app-1")
    assert acme.secret.get() == TOKEN


def test_an_answer_to_another_sign_in_is_not_taken(acme, monkeypatch):
    monkeypatch.setattr(oauth, "BROWSER_SECONDS", 0.01)
    with Redirect() as redirect:
        stray = f"{redirect.uri}?code=c&state=other"
        visitor = Visitor()
        visitor.browse = lambda url: httpx.get(stray).status_code == 400
        with pytest.raises(SourceError, match="in time"):
            redirect.wait(visitor, f"{acme.url}?state=ours")
    with pytest.raises(SourceError, match="not the address"):
        account(acme).sign_in(Visitor(stray, browser=False), "app-1")


def test_a_port_in_use_is_explained():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(SourceError, match="port"):
        Redirect(taken.getsockname()[1])
