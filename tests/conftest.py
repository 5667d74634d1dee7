import pytest

from ivr.observe.logs import configure_logging
from ivr.runtime import exchange
from ivr.sandbox.faults import Faults
from ivr.sandbox.world import ShiftedClock
from ivr.storage.database import Database
from ivr.storage.vault import Vault
from tests.harness import START, Line
from tests.needs import lacking
from tests.postgres import Postgres

# These store nothing that the other call tests do not, so a second run on PostgreSQL would show nothing new.
SQLITE_ONLY = {
    "test_a_call_that_has_failed_twice_is_not_sent_again",
    "test_a_passing_fault_ends_in_one_write",
    "test_a_refusal_is_not_retried",
    "test_appointments",
    "test_booking",
    "test_commands_everywhere",
    "test_consent",
    "test_emergencies",
    "test_meaning",
    "test_own_words",
    "test_practice_questions",
    "test_random_callers",
    "test_repair",
    "test_slow_keys_and_long_messages",
    "test_spanish",
    "test_video_booking",
}


def pytest_addoption(parser):
    parser.addoption("--postgres", action="store_true", help="keep calls in PostgreSQL instead of SQLite")


@pytest.fixture(autouse=True)
def production_logging():
    """For every test, since an earlier one may have sent logs to a stream that is now closed."""
    configure_logging()


@pytest.fixture(autouse=True)
def holds_only_when_slowed(monkeypatch):
    """A stalled machine must not add "One moment" to a call. Slowing a service restores the real wait."""
    real_wait, delay = exchange.WAIT_BEFORE_HOLD_SECONDS, Faults.delay

    def slow_down(*arguments):
        monkeypatch.setattr(exchange, "WAIT_BEFORE_HOLD_SECONDS", real_wait)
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


@pytest.fixture
async def line(tmp_path, database_url):
    line = Line(tmp_path, START)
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
        if "database_url" in item.fixturenames and SQLITE_ONLY.isdisjoint(
            (item.path.stem, item.originalname)
        ):
            item.add_marker("database")
