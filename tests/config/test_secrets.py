import stat
import threading
from concurrent.futures import ThreadPoolExecutor

import keyring
import pytest
from keyring.backend import KeyringBackend
from keyring.backends import fail, null
from keyring.errors import KeyringLocked, PasswordSetError

from openbrain.config import secrets
from openbrain.config.home import Home
from openbrain.config.secrets import StoredSecret, secret_store
from openbrain.errors import OpenBrainError


class Ring(KeyringBackend):
    priority = 1

    def __init__(self):
        self.kept = {}

    def get_password(self, service, username):
        return self.kept.get((service, username))

    def set_password(self, service, username, password):
        self.kept[service, username] = password

    def delete_password(self, service, username):
        del self.kept[service, username]


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path / "brain")


@pytest.fixture
def use(monkeypatch):
    return lambda ring: monkeypatch.setattr(keyring, "get_keyring", lambda: ring)


@pytest.mark.parametrize("backend", [fail.Keyring, null.Keyring])
def test_without_a_keyring_secrets_go_to_a_private_file(home, use, backend):
    use(backend())
    StoredSecret(home, "model").set("sk-1")
    home.secrets.chmod(0o644)
    StoredSecret(home, "source:work").set("line one\nline two")
    StoredSecret(home, "model").delete()
    assert StoredSecret(home, "source:work").get() == "line one\nline two"
    assert StoredSecret(home, "model").get() is None
    assert stat.S_IMODE(home.secrets.stat().st_mode) == 0o600
    assert str(home.secrets) in secret_store(home)


def test_a_keyring_keeps_homes_apart_and_leaves_no_file(home, use, tmp_path):
    use(Ring())
    StoredSecret(home, "model").set("sk-1")
    assert StoredSecret(home, "model").get() == "sk-1"
    assert StoredSecret(Home(tmp_path / "other"), "model").get() is None
    assert not home.secrets.exists()
    assert "keyring" in secret_store(home)
    for _ in range(2):
        StoredSecret(home, "model").delete()
    assert StoredSecret(home, "model").get() is None


def test_a_filed_secret_is_found_and_replaced_once_there_is_a_keyring(home, use):
    secret = StoredSecret(home, "model")
    secret.set("sk-old")
    use(Ring())
    assert secret.get() == "sk-old"
    secret.set("sk-new")
    assert secret.get() == "sk-new"
    assert "sk-" not in home.secrets.read_text()


def test_writers_at_the_same_time_lose_nothing(home):
    names = [f"source:{number}" for number in range(6)]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda name: StoredSecret(home, name).set(name), names))
    assert [StoredSecret(home, name).get() for name in names] == names


def test_a_keyring_that_hangs_is_an_error(home, use, monkeypatch):
    ring, release = Ring(), threading.Event()
    ring.get_password = lambda *_: release.wait()
    use(ring)
    monkeypatch.setattr(secrets, "KEYRING_SECONDS", 0.05)
    with pytest.raises(OpenBrainError, match="Unlock it"):
        StoredSecret(home, "model").get()
    release.set()


def test_errors_never_hold_the_secret(home, use):
    def refuse(service, username, password):
        raise RuntimeError(f"cannot store {password}")

    ring = Ring()
    ring.set_password = refuse
    use(ring)
    with pytest.raises(OpenBrainError) as refused:
        StoredSecret(home, "model").set("sk-1")
    home.create()
    home.secrets.write_text('{"model": "sk-1')
    with pytest.raises(OpenBrainError, match="damaged") as damaged:
        StoredSecret(home, "model").get()
    assert "sk-1" not in f"{refused.value}{damaged.value}"


def test_the_lock_admits_one_holder(home, monkeypatch):
    monkeypatch.setattr(secrets, "LOCK_SECONDS", 0.05)
    with StoredSecret(home, "source:x").lock():
        StoredSecret(home, "source:x").set("while locked")
        with pytest.raises(OpenBrainError, match="Another"), StoredSecret(home, "source:x").lock():
            pass


@pytest.mark.parametrize("refusal", [PasswordSetError("-25244"), KeyringLocked()])
def test_a_token_outlives_a_keychain_that_will_not_replace_it(home, use, refusal):
    def refuse(*_):
        raise refusal

    use(ring := Ring())
    StoredSecret(home, "source:x").set("first")
    ring.set_password = refuse
    secret = StoredSecret(home, "source:x")
    assert secret.get() == "first"
    secret.set("second")
    assert StoredSecret(home, "source:x").get() == "second"
    assert stat.S_IMODE(home.secrets.stat().st_mode) == 0o600
