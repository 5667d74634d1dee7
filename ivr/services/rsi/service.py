"""All of RSI's handlers, over one connection."""

from ivr.clock import Clock
from ivr.config.practice import Practice
from ivr.services.jobs import Handlers
from ivr.services.rsi.appointments import Appointments
from ivr.services.rsi.directory import Catalogue, DirectoryCache
from ivr.services.rsi.guide import Guide
from ivr.services.rsi.identity import Identity
from ivr.services.rsi.patients import Patients
from ivr.services.rsi.slots import Slots
from ivr.services.rsi.writes import Writes
from ivr.storage.database import Database
from ivr.storage.messages import MessageStore
from ivr.storage.tallies import Tallies


class Rsi:
    def __init__(
        self, directory: DirectoryCache, database: Database, practice: Practice, clock: Clock
    ) -> None:
        self.client = client = directory.client
        self.catalogue = Catalogue(directory, practice)
        appointments = Appointments(client, MessageStore(database), practice, clock)
        patients = Patients(client, practice, clock)
        self.writes = Writes(client.connection, appointments.procedures | patients.procedures)
        self.handlers: Handlers = {
            **self.catalogue.handlers,
            **Identity(client, Tallies(database), practice).handlers,
            **Slots(client, self.catalogue, practice, clock).handlers,
            **Guide(client).handlers,
            **appointments.handlers,
            **patients.handlers,
            **self.writes.handlers,
        }
