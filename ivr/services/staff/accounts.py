"""Who may use the console: passwords, and the limit on guessing them."""

import asyncio
import secrets
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from enum import Enum, auto
from functools import cached_property

from argon2 import PasswordHasher
from argon2.exceptions import VerifyMismatchError

from ivr.storage.audit import Audit
from ivr.storage.database import Database
from ivr.storage.staff import Role, StaffStore
from ivr.storage.tallies import Tallies

SHORTEST_PASSWORD = 12
LONGEST_NAME = 60
MOST_GUESSES = 5
GUESSES_COUNT_FOR = timedelta(minutes=15)
MOST_WAITING = 8

# OWASP's settings, with one hash at a time, so that a flood of logins leaves memory and a core for calls.
_argon2 = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)
_hashing = ThreadPoolExecutor(1, "argon2")


class Refusal(Enum):
    WRONG = auto()
    THROTTLED = auto()


def account_name(typed: str) -> str:
    return " ".join("".join(filter(str.isprintable, typed)).casefold().split())


class Accounts:
    def __init__(self, database: Database) -> None:
        self.store = StaffStore(database)
        self._tallies = Tallies(database)
        self._audit = Audit(database)
        self._waiting = 0

    async def add(self, name: str, password: str, role: Role | None = None) -> bool:
        """Returns whether the account was there already. Raises ValueError with what to mend."""
        if not 0 < len(name := account_name(name)) <= LONGEST_NAME:
            raise ValueError(f"A name has 1 to {LONGEST_NAME} characters.")
        if len(password) < SHORTEST_PASSWORD:
            raise ValueError(f"A password needs at least {SHORTEST_PASSWORD} characters.")
        await self._tallies.clear(f"login {name}")
        return await self.store.put(name, _argon2.hash(password), role)

    async def log_in(self, name: str, password: str) -> str | Refusal:
        """A session's token. A name with no account takes as long, and is throttled alike."""
        if self._waiting >= MOST_WAITING:
            return Refusal.THROTTLED
        self._waiting += 1
        try:
            return await self._log_in(account_name(name), password)
        finally:
            self._waiting -= 1

    async def _log_in(self, name: str, password: str) -> str | Refusal:
        subject, guess = [f"login {name}"], secrets.token_hex(8)
        # Counted before it is checked, so that guesses sent together cannot slip under the limit.
        await self._tallies.add(subject, guess, GUESSES_COUNT_FOR)
        if await self._tallies.highest(subject, besides=guess) >= MOST_GUESSES:
            await self._tallies.remove(subject, guess)
            return Refusal.THROTTLED
        stored = await self.store.password_hash(name)
        fits = await asyncio.get_running_loop().run_in_executor(_hashing, self._fits, stored, password)
        if stored is None:
            return Refusal.WRONG
        if not (fits and (token := await self.store.open_session(name, stored))):
            await self._audit.record(name, "gave a wrong password")
            return Refusal.WRONG
        await self._tallies.clear(subject[0])
        await self._audit.record(name, "logged in")
        return token

    def _fits(self, stored: str | None, password: str) -> bool:
        try:
            return _argon2.verify(stored or self._decoy, password)
        except VerifyMismatchError:
            return False

    @cached_property
    def _decoy(self) -> str:
        return _argon2.hash(secrets.token_hex())
