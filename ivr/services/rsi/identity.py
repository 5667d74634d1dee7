"""Verifies a patient from a name that the recogniser has probably misspelled."""

import asyncio
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from datetime import date, timedelta

from ivr.config.practice import Practice
from ivr.services.jobs import Handlers, Job
from ivr.services.rsi.client import RsiClient
from ivr.services.rsi.errors import Code, RsiError
from ivr.services.rsi.models import Patient, PatientSummary
from ivr.services.rsi.operations import Identify, Unverified
from ivr.storage.tallies import Tallies
from speech.matching.name_matching import confusable, same_letters, sound_key, sounds_like
from speech.text.words import plain
from speech.values.names import Name
from speech.values.phones import national_digits, to_e164

MOST_FAILED_CALLS = 5
FAILURE_COUNTS_FOR = timedelta(days=1)


@dataclass(frozen=True)
class Candidate:
    name: Name
    phone: str
    phone_as_stored: str
    name_as_stored: Name


class Identity:
    def __init__(self, client: RsiClient, tallies: Tallies, practice: Practice) -> None:
        self._client = client
        self._tallies = tallies
        self._practice = practice

    @property
    def handlers(self) -> Handlers:
        return {Identify: self._identify}

    async def _identify(self, claim: Identify, job: Job) -> Patient | Unverified:
        """Failures count once a call, against the caller and against each two of the three details."""
        name = sound_key(claim.name)
        own = [f"identify record {claim.born} {phone}" for phone in claim.phones]
        own += [f"identify name {name} {phone}" for phone in claim.phones]
        own += [f"identify caller {claim.caller}"] if claim.caller else []
        shared = [f"identify name {name} {claim.born}"]
        if await self._is_spent(own, job):
            return Unverified.TOO_MANY_TRIES
        # Namesakes share this count, so it stops the guessing of phones and not a call from the one on file.
        is_guarded = await self._is_spent(shared, job)
        if is_guarded and claim.phones != (claim.caller,):
            return Unverified.TOO_MANY_TRIES
        verdict = await self._verify(claim)
        if isinstance(verdict, Patient):
            await self._tallies.remove(own + shared, job.call_id)
            return verdict
        await self._tallies.add(own + shared, job.call_id, FAILURE_COUNTS_FOR)
        return Unverified.TOO_MANY_TRIES if is_guarded and verdict is Unverified.NO_MATCH else verdict

    async def _is_spent(self, subjects: Sequence[str], job: Job) -> bool:
        return await self._tallies.highest(subjects, besides=job.call_id) >= MOST_FAILED_CALLS

    async def _verify(self, claim: Identify) -> Patient | Unverified:
        household = await self._household(claim.born, claim.phones)
        fits = [candidate for candidate in household if self._fits(claim.name, candidate.name)]
        lookalikes = [c for c in household if c in fits or any(self._alike(c, fit) for fit in fits)]
        if _people(lookalikes) > 1:
            if not claim.spelled:
                return Unverified.SIMILAR_NAMES
            fits = [candidate for candidate in fits if same_letters(claim.name.first, candidate.name.first)]
        if _people(fits) > 1 or (lookalikes and not fits):
            return Unverified.NO_MATCH
        for candidate in fits or _as_heard(claim):
            name = candidate.name_as_stored
            found = await self._client.match(name.first, name.last, claim.born, candidate.phone_as_stored)
            if found and found.id:
                first, last = astuple(found.name if found.name.first else candidate.name)
                return Patient(
                    id=found.id, first_name=first, last_name=last, born=claim.born, phone=candidate.phone
                )
        return Unverified.NO_MATCH

    async def _household(self, born: date, phones: Sequence[str]) -> list[Candidate]:
        """The records with this birth date and one of these phones, however the phone is punctuated there."""
        try:
            same_birthday, *by_phone = await asyncio.gather(
                self._client.patients(born),
                *(self._client.patients(born, national_digits(p)) for p in phones),
            )
        except RsiError as error:
            if error.code is Code.CAPABILITY_NOT_SUPPORTED:
                return []
            raise
        household = [
            Candidate(record.name, phone, record.phone, _as_stored(record))
            for record in same_birthday
            for phone in phones
            if record.phone and to_e164(record.phone, self._practice.country) == phone
        ]
        # RSI also finds a record by its other numbers, which a search result does not show.
        household += [
            Candidate(record.name, phone, national_digits(phone), _as_stored(record))
            for phone, records in zip(phones, by_phone, strict=True)
            for record in records
        ]
        return list(dict.fromkeys(household))

    def _fits(self, heard: Name, record: Name) -> bool:
        if self._practice.sound_alike_names:
            return sounds_like(heard, record, self._practice.locale)
        return same_letters(heard.first, record.first) and same_letters(heard.last, record.last)

    def _alike(self, one: Candidate, other: Candidate) -> bool:
        return confusable(one.name, other.name, self._practice.locale)


def _people(candidates: Sequence[Candidate]) -> int:
    """Duplicate records of one person count once: `match` resolves them."""
    return len({(plain(candidate.name.first), plain(candidate.name.last)) for candidate in candidates})


def _as_stored(record: PatientSummary) -> Name:
    """`match` refuses a blank, so there a name of one word is sent twice."""
    return Name(record.first_name.strip() or record.name.first, record.last_name.strip() or record.name.last)


def _as_heard(claim: Identify) -> list[Candidate]:
    parts = (claim.name.first, claim.name.last)
    if not all(parts) or any(part.isdigit() for part in parts):
        return []
    name = claim.name.as_written()
    return [Candidate(name, phone, national_digits(phone), name) for phone in claim.phones]
