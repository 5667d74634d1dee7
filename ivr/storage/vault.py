"""Encryption of stored values, and keyed hashes to look them up by."""

import hashlib
import hmac
import os
from contextlib import suppress

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

FORMAT = b"\x01"
NONCE_BYTES = 12


class Vault:
    def __init__(self, secret: str, other_secret: str | None = None) -> None:
        """Values are sealed under `secret`. Those under `other_secret` still open, for a change of key."""
        self._ciphers = [AESGCM(_derive(each, "encryption")) for each in (secret, other_secret) if each]
        self.hash_key = _derive(secret, "look-up")
        """A hash cannot be made again without its value, so the database keeps its first such key, sealed."""

    def seal(self, clear: bytes, row: str) -> bytes:
        """`row` names where the value belongs, so that it cannot be moved to another."""
        nonce = os.urandom(NONCE_BYTES)
        return FORMAT + nonce + self._ciphers[0].encrypt(nonce, clear, row.encode())

    def open(self, sealed: bytes, row: str) -> bytes:
        body = sealed.removeprefix(FORMAT)
        for cipher in self._ciphers:
            with suppress(InvalidTag, ValueError):
                return cipher.decrypt(body[:NONCE_BYTES], body[NONCE_BYTES:], row.encode())
        raise InvalidTag

    def open_or_none(self, sealed: bytes | None, row: str) -> bytes | None:
        """For listings, which one value under a lost key should not bring down."""
        with suppress(InvalidTag):
            return sealed and self.open(sealed, row)
        return None

    def hash(self, value: str) -> str:
        return hmac.new(self.hash_key, value.encode(), hashlib.sha256).hexdigest()[:32]


def _derive(secret: str, purpose: str) -> bytes:
    derivation = HKDF(SHA256(), length=32, salt=None, info=f"practice-line {purpose}".encode())
    return derivation.derive(secret.encode())
