"""Keys and tokens: in the system keyring, or in a 0600 file where none takes them."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import TYPE_CHECKING, TypeVar

import msgspec

from openbrain.config.files import write_atomically
from openbrain.config.home import Home
from openbrain.config.timeout import within
from openbrain.errors import OpenBrainError
from openbrain.text.digest import digest

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

T = TypeVar("T")

KEYRING_SECONDS = 20.0
"""A locked keyring waits for a password that nobody types at night."""
LOCK_SECONDS = 90.0

_NAMES = "names"
"""A keyring cannot be listed, so this entry in it names the others, one a line."""


class StoredSecret:
    """One secret of one home, under a name such as `source:work`, `model` or `langsmith`."""

    def __init__(self, home: Home, name: str) -> None:
        self._home = home
        self._name = name
        self._service = _service_of(home)
        self._in_use = False

    def get(self) -> str | None:
        # The file comes first: what was stored over SSH must be found at the desktop too.
        value = self._filed().get(self._name) or _ask_keyring(
            lambda ring: ring.get_password(self._service, self._name)
        )
        self._in_use = self._in_use or value is not None
        return value

    def set(self, value: str) -> None:
        """Store the value in the keyring, or in the file if the keyring will not take it.

        After a Python upgrade, a Mac's Keychain hands out an item but refuses to replace it. A
        refreshed token exists nowhere else, so it must not be lost to that.
        """
        from keyring.errors import PasswordSetError

        def store(ring: "KeyringBackend") -> bool:
            try:
                if self._name not in (names := _names(ring, self._service)):
                    ring.set_password(self._service, _NAMES, "\n".join([*names, self._name]))
                ring.set_password(self._service, self._name, value)
            except PasswordSetError:
                return False
            return True

        try:
            with _locked(self._home, "keyring"):
                stored = _ask_keyring(store)
        except OpenBrainError:
            if not self._in_use:
                raise
            stored = False
        self._file(None if stored else value)

    def delete(self) -> None:
        self._file(None)
        _ask_keyring(lambda ring: _remove(ring, self._service, self._name))

    def lock(self) -> AbstractContextManager[object]:
        return _locked(self._home, f"secret-{digest(self._name)}")

    def _filed(self) -> dict[str, str]:
        try:
            return msgspec.json.decode(self._home.secrets.read_bytes(), type=dict[str, str])
        except FileNotFoundError:
            return {}
        except (OSError, UnicodeDecodeError, msgspec.DecodeError):
            raise OpenBrainError(
                f"{self._home.secrets} is damaged or cannot be read.",
                "Move it away, and run `openbrain source auth NAME` for each source.",
            ) from None

    def _file(self, value: str | None) -> None:
        """Put the value in the file, or take it out if it is `None`."""
        if value is None and self._name not in self._filed():
            return
        with _locked(self._home, "secrets"):
            filed = {name: kept for name, kept in self._filed().items() if name != self._name}
            if value is not None:
                filed[self._name] = value
            if self._home.secrets.exists():
                self._home.secrets.chmod(0o600)
            write_atomically(self._home.secrets, msgspec.json.encode(filed))


def secret_store(home: Home) -> str:
    """Where new secrets go, in words."""
    name = _ask_keyring(lambda ring: ring.name)
    return f"the system keyring ({name})" if name else f"the file {home.secrets} (mode 0600)"


def delete_secrets(home: Home) -> None:
    """Every secret of this home, even if its settings or the folder itself are gone."""
    service = _service_of(home)

    def remove_all(ring: "KeyringBackend") -> None:
        for name in (*_names(ring, service), _NAMES):
            _remove(ring, service, name)

    home.secrets.unlink(missing_ok=True)
    _ask_keyring(remove_all)


def _service_of(home: Home) -> str:
    return f"openbrain:{home.path.resolve()}"


def _names(ring: "KeyringBackend", service: str) -> list[str]:
    return (ring.get_password(service, _NAMES) or "").splitlines()


def _remove(ring: "KeyringBackend", service: str, name: str) -> None:
    if ring.get_password(service, name) is not None:
        ring.delete_password(service, name)


def _ask_keyring(request: Callable[["KeyringBackend"], T]) -> T | None:
    """The keyring's answer, or `None` where there is no keyring."""
    import keyring

    def ask() -> T | None:
        ring = keyring.get_keyring()
        return request(ring) if ring.priority > 0 else None

    try:
        return within(KEYRING_SECONDS, ask)
    except Exception as error:  # noqa: BLE001 - each backend has its own, which may quote a secret
        raise OpenBrainError(
            f"The system keyring is locked or does not answer ({type(error).__name__}).",
            "Unlock it. On a Mac whose Python was upgraded, run `openbrain doctor` and choose "
            "Always Allow. Or set PYTHON_KEYRING_BACKEND=keyring.backends.fail.Keyring and sign in "
            "again, to keep secrets in a file.",
        ) from None


@contextmanager
def _locked(home: Home, name: str) -> Iterator[None]:
    from filelock import FileLock, Timeout

    home.create()
    home.locks.mkdir(exist_ok=True)
    try:
        held = FileLock(home.locks / f"{name}.lock").acquire(LOCK_SECONDS)
    except Timeout:
        raise OpenBrainError(
            "Another OpenBrain process is changing a secret.", "Try again when it has finished."
        ) from None
    with held:
        yield
