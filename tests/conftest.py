import asyncio
import gc
import re
import shutil
import sqlite3
from functools import cache
from random import Random

import pytest
from fastapi.dependencies import models
from sqlalchemy import Engine, delete, event

from ivr.app import ALLOCATIONS_BETWEEN_COLLECTIONS
from ivr.observe.logs import configure_logging
from ivr.runtime import exchange
from ivr.sandbox.faults import Faults
from ivr.sandbox.twilio.relay import Habits
from ivr.sandbox.world import ShiftedClock
from ivr.storage.database import Database
from ivr.storage.tables import keys
from ivr.storage.vault import Vault
from speech.taggers.learned import shipped_tagger
from tests.harness import START, Line
from tests.needs import lacking
from tests.postgres import Postgres

# Of these folders and files, only the tests that lean on locks, leases, counters or jobs run on PostgreSQL
# too. The others store nothing that those do not, so a second run of them would show nothing new.
BY_NAME_ON_POSTGRES = {"browser", "calls", "test_audit", "test_relay", "test_settings", "test_teaching"}
ON_POSTGRES = {
    "test_a_socket_that_twilio_has_given_up_on_can_take_no_turn",
    "test_of_two_who_publish_at_the_same_moment_neither_loses_a_change",
    "test_versions_say_who_changed_what_and_can_be_restored",
    "test_a_webhook_sent_twice_is_one_reply",
    "test_a_worker_that_dies_after_phase_two_is_taken_over_without_a_second_write",
    "test_an_unknown_outcome_is_admitted_and_reconciled_after_the_call",
    "test_broken_turns",
    "test_families_and_dropped_calls",
    "test_limits",
    "test_one_reminder_across_a_restart_with_no_reason",
    "test_resilience",
    "test_an_opening_goes_to_one_patient_at_a_time_and_the_longest_waiting_first",
    "test_two_texts_at_once_are_both_taken_and_the_yes_is_no_consent",
    "test_two_workers_cannot_offer_one_opening_twice",
    "test_a_late_yes_is_checked_and_asked_again",
    "test_two_patients_on_one_phone_are_rung_a_day_apart",
    "test_words_that_arrive_after_the_hang_up_join_the_message",
}


@event.listens_for(Engine, "connect")
def do_not_wait_for_the_disk(connection, _record):
    if isinstance(connection, sqlite3.Connection):
        connection.execute("PRAGMA synchronous = OFF")


@pytest.fixture(scope="session", autouse=True)
def remember_taggings():
    """The same few sentences are said in hundreds of calls."""
    tagger = shipped_tagger()
    tagger._tag = cache(tagger._tag)


def pytest_collection_finish():
    """As a worker does: what is loaded by now is never garbage, and scanning it stalls a call."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)


@pytest.fixture(autouse=True)
def let_apps_go():
    """FastAPI caches what it learns of each route, and so keeps every test's app alive.

    A thousand of them make the garbage collector pause for longer than a request may take.
    """
    yield
    for each in vars(models).values():
        if hasattr(each, "cache_clear"):
            each.cache_clear()


def pytest_addoption(parser):
    parser.addoption("--postgres", action="store_true", help="keep calls in PostgreSQL instead of SQLite")


@pytest.fixture(autouse=True)
def production_logging():
    """For every test, since an earlier one may have sent logs to a stream that is now closed."""
    configure_logging()


@pytest.fixture(autouse=True)
def holds_only_when_slowed(monkeypatch):
    """A stalled machine must not add "One moment" to a call. Slowing a service makes the wait short."""
    delay = Faults.delay

    def slow_down(*arguments):
        monkeypatch.setattr(exchange, "WAIT_BEFORE_HOLD_SECONDS", 0.4)
        delay(*arguments)

    monkeypatch.setattr(exchange, "WAIT_BEFORE_HOLD_SECONDS", 5)
    monkeypatch.setattr(Faults, "delay", slow_down)


@pytest.fixture(scope="session")
def postgres():
    if not Postgres.programs:
        lacking("PostgreSQL's server programs")
    with Postgres(fsync=False) as server:
        yield server


@pytest.fixture
def database_url(request, tmp_path):
    if request.config.getoption("postgres"):
        return request.getfixturevalue("postgres").new_database()
    return f"sqlite:///{tmp_path / 'test.sqlite3'}"


@pytest.fixture(scope="session")
def empty_database(tmp_path_factory):
    """Copying it is quicker than migrating one for each test."""
    file = tmp_path_factory.mktemp("empty") / "empty.sqlite3"
    database = Database(f"sqlite:///{file}", Vault("k" * 32), ShiftedClock())
    asyncio.run(database.migrate())
    asyncio.run(database.change(delete(keys)))
    database.close()
    return file


@pytest.fixture
def carried_by():
    return "gather"


@pytest.fixture
async def line(request, tmp_path, database_url, carried_by, empty_database):
    if database_url.startswith("sqlite"):
        shutil.copy(empty_database, database_url.removeprefix("sqlite:///"))
    line = Line(tmp_path, START)
    line.practice["streaming"] = carried_by == "relay"
    line.by_text = carried_by == "text"
    line.habits = Habits.at_random(Random(request.node.name))
    line.settings["database_url"] = database_url
    async with line.running():
        yield line


@pytest.fixture
def clock():
    return ShiftedClock(START)


@pytest.fixture
async def database(database_url, clock):
    database = Database(database_url, Vault("k" * 32), clock)
    await database.migrate()
    yield database
    database.close()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        is_by_name = not BY_NAME_ON_POSTGRES.isdisjoint((item.path.parent.name, item.path.stem))
        is_chosen = not is_by_name or {item.path.stem, item.originalname} & ON_POSTGRES
        if is_chosen and "database_url" in item.fixturenames and not re.search(r"\[(relay|text)", item.name):
            item.add_marker("database")
