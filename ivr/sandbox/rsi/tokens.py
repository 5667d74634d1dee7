"""The two kinds of token: OAuth access tokens, and the confirmations of two-phase writes."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from ivr.clock import Clock
from ivr.sandbox.rsi.protocol import Json, Problem

ACCESS_LIFE = timedelta(hours=1)
CONFIRMATION_LIFE = timedelta(minutes=5)


class AccessTokens:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._expiries: dict[str, datetime] = {}

    def issue(self) -> Json:
        token = secrets.token_urlsafe()
        self._expiries[f"Bearer {token}"] = self._clock().astimezone(UTC) + ACCESS_LIFE
        return {"access_token": token, "token_type": "Bearer", "expires_in": int(ACCESS_LIFE.total_seconds())}

    def check(self, authorization: str) -> None:
        expiry = self._expiries.get(authorization)
        if expiry is None or expiry <= self._clock():
            raise Problem("unauthorized")

    def revoke_all(self) -> None:
        self._expiries.clear()


@dataclass
class _Intent:
    fingerprint: object
    expires_at: datetime
    consumed: bool = False
    outcome: Json | None = None


class Confirmations:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._intents: dict[str, _Intent] = {}

    def redeem(self, token: str, fingerprint: object, read_back: Json, execute: Callable[[], Json]) -> Json:
        """Executes once and then replays. An unknown or expired token is challenged, even if it was used."""
        intent = self._intents.get(token)
        if intent is None or intent.expires_at <= self._clock():
            raise self._challenge(fingerprint, read_back)
        if intent.fingerprint != fingerprint:
            raise Problem("confirmation_mismatch")
        if not intent.consumed:
            intent.outcome = execute()  # A declined write raises, which leaves the token usable.
            intent.consumed = True
        if intent.outcome is None:
            raise Problem("confirmation_incomplete")
        return intent.outcome

    def forget(self, token: str) -> None:
        self._intents.pop(token, None)

    def lose_outcome(self, token: str) -> None:
        if intent := self._intents.get(token):
            intent.consumed, intent.outcome = True, None

    def _challenge(self, fingerprint: object, read_back: Json) -> Problem:
        token, expiry = secrets.token_hex(16), self._clock().astimezone(UTC) + CONFIRMATION_LIFE
        self._intents[token] = _Intent(fingerprint, expiry)
        return Problem("confirmation_required", confirmationToken=token, expiresAt=expiry, readBack=read_back)
