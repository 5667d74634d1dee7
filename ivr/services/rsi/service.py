"""All of RSI's handlers, over one connection."""

from typing import Self

import httpx

from ivr.clock import Clock
from ivr.config.practice import Practice
from ivr.config.settings import Settings
from ivr.services.jobs import Handlers
from ivr.services.rsi.appointments import Appointments
from ivr.services.rsi.client import RsiClient
from ivr.services.rsi.connection import Connection, Credentials
from ivr.services.rsi.directory import DirectoryCache
from ivr.services.rsi.guide import Guide
from ivr.services.rsi.identity import Identity
from ivr.services.rsi.patients import Patients
from ivr.services.rsi.slots import Slots
from ivr.services.rsi.writes import Writes
from ivr.storage.database import Database
from ivr.storage.messages import MessageStore
from ivr.storage.tallies import Tallies


class Rsi:
    def __init__(self, client: RsiClient, database: Database, practice: Practice, clock: Clock) -> None:
        self.directory = DirectoryCache(client, practice, clock)
        appointments = Appointments(client, MessageStore(database), practice, clock)
        patients = Patients(client, practice, clock)
        self.client = client
        self.writes = Writes(client.connection, appointments.procedures | patients.procedures)
        self.handlers: Handlers = {
            **self.directory.handlers,
            **Identity(client, Tallies(database), practice).handlers,
            **Slots(client, self.directory, practice, clock).handlers,
            **Guide(client).handlers,
            **appointments.handlers,
            **patients.handlers,
            **self.writes.handlers,
        }

    @classmethod
    def from_settings(
        cls, settings: Settings, http: httpx.AsyncClient, database: Database, practice: Practice, clock: Clock
    ) -> Self | None:
        credentials = Credentials.from_settings(settings)
        if credentials is None:
            return None
        return cls(
            RsiClient(Connection(http, credentials, clock), practice.timezone), database, practice, clock
        )
