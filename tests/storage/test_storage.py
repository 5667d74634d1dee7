import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from cryptography.exceptions import InvalidTag

from ivr.storage.calls import CallRow, CallStore, Summary
from ivr.storage.jobs import JobRow, JobStore
from ivr.storage.tables import metadata
from ivr.storage.vault import Vault


async def test_the_migrations_build_the_tables_that_the_code_uses(database):
    assert await database.transact(lambda c: compare_metadata(MigrationContext.configure(c), metadata)) == []


def test_a_sealed_value_opens_only_in_its_own_row_and_with_its_own_key():
    sealed = Vault("one" * 11).seal(b"secret", "row 1")
    assert Vault("one" * 11).open(sealed, "row 1") == b"secret"
    for key, row in (("one" * 11, "row 2"), ("two" * 11, "row 1")):
        with pytest.raises(InvalidTag):
            Vault(key).open(sealed, row)


@pytest.mark.parametrize("version", [0, 1])
async def test_of_two_writers_of_one_version_only_the_first_succeeds(database, version):
    store, summary = CallStore(database), Summary(None, "abandoned", None)
    if version:
        await database.transact(lambda c: store.save(c, CallRow("CA1", 0, b"start"), summary))
    assert await database.transact(lambda c: store.save(c, CallRow("CA1", version, b"first"), summary))
    assert not await database.transact(lambda c: store.save(c, CallRow("CA1", version, b"second"), summary))
    assert (await store.load("CA1")).state == b"first"


async def test_a_job_passes_to_another_run_only_when_its_lease_lapses(database, clock):
    store, first = JobStore(database), JobRow("job", "CA1", "kind", b"{}")
    await database.transact(lambda c: store.add(c, first))
    await store.save_progress(first, b"token")
    clock.advance(seconds=8)
    await store.claim([first], 10)
    clock.advance(seconds=8)
    assert await store.claim([], 10) == []
    clock.advance(seconds=3)
    [second] = await store.claim([], 10)
    assert second.progress == b"token"
    assert not await store.save_progress(first, b"stale")
    assert not await store.finish(first, b"stale")
    assert await store.finish(second, b"done")
