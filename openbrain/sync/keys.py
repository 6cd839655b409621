"""The key of an encrypted remote: making it, showing it, keeping it and using it."""

import base64
import binascii
import hashlib
import re
import secrets
from dataclasses import dataclass, field

from openbrain.config.home import Home
from openbrain.config.secrets import StoredSecret
from openbrain.errors import OpenBrainError

_PREFIX = "OB1"
_KEY_BYTES, _NONCE_BYTES = 32, 12
_USER_FOLDER = "~/.config/openbrain"
"""Keys belong to the user, not to one home, so that they outlive a home that is lost or moved."""


@dataclass(frozen=True)
class SyncKey:
    """A random key for AES-256-GCM."""

    secret: bytes = field(repr=False, default_factory=lambda: secrets.token_bytes(_KEY_BYTES))

    @classmethod
    def parse(cls, typed: str) -> "SyncKey":
        """Read a key in any letter case, with or without its dashes."""
        letters = re.sub(r"[\W_]", "", typed).upper().removeprefix(_PREFIX)
        try:
            return cls(base64.b32decode(letters.ljust(52, "?") + "====", map01="I"))
        except (binascii.Error, ValueError):
            raise OpenBrainError(
                f"That is not a sync key: one starts with {_PREFIX} and has 13 groups of four.",
                "Copy all of it. Nothing was changed.",
            ) from None

    @classmethod
    def stored(cls, key_id: str) -> "SyncKey | None":
        text = _place(key_id).get()
        return cls.parse(text) if text else None

    @property
    def text(self) -> str:
        letters = base64.b32encode(self.secret).decode().rstrip("=")
        return "-".join([_PREFIX, *re.findall("....", letters)])

    @property
    def id(self) -> str:
        """A public name for the key, by which a wrong one is told from a damaged remote."""
        return hashlib.sha256(b"openbrain sync key\0" + self.secret).hexdigest()[:16]

    def store(self) -> None:
        _place(self.id).set(self.text)

    def encrypt(self, content: bytes, label: str) -> bytes:
        """The `label` says what the content is, so that no part can pass for another."""
        from cryptography.hazmat.primitives.ciphers.aead import AESGCM

        nonce = secrets.token_bytes(_NONCE_BYTES)
        return nonce + AESGCM(self.secret).encrypt(nonce, content, label.encode())

    def decrypt(self, stored: bytes, label: str) -> bytes:
        from cryptography.exceptions import InvalidTag
        from cryptography.hazmat.primitives.ciphers.aead import AESGCM

        nonce, content = stored[:_NONCE_BYTES], stored[_NONCE_BYTES:]
        try:
            return AESGCM(self.secret).decrypt(nonce, content, label.encode())
        except (InvalidTag, ValueError):
            raise OpenBrainError(
                "The key is right, but what the remote holds is damaged or was altered.",
                "Nothing was changed here. Sync to a new, empty repository.",
            ) from None


def _place(key_id: str) -> StoredSecret:
    return StoredSecret(Home(_USER_FOLDER), f"sync-key:{key_id}")
