"""Fills a database with a month of calls, by copying the few that it holds."""

from collections import defaultdict
from itertools import cycle, islice

from sqlalchemy import LargeBinary, insert, select

from ivr.storage.tables import audit, calls, jobs, messages, tasks

SECONDS = 29 * 24 * 3600
TIMES = ("started_at", "updated_at", "ended_at", "created_at")
BELONGINGS = {jobs: jobs.c.due_at.is_(None), messages: True, tasks: True}


async def originals(database):
    return await database.rows(select(calls).where(calls.c.ended_at.is_not(None)))


async def fill(database, originals, total, first=0):
    """Each copy has its call's finished jobs and texts, its tasks, closed, and a row in the audit record."""
    belongings = defaultdict(list)
    for table, wanted in BELONGINGS.items():
        for row in await database.rows(select(table).where(wanted)):
            belongings[row.call_id].append((table, row))

    def write(connection):
        rows = defaultdict(list)
        for number, call in batch:
            age = SECONDS * (1 - number / total)
            for table, row in [(calls, call), *belongings[call.id]]:
                rows[table].append(_copy(database.vault, table, row, f"{number:07}", age))
            rows[audit].append(
                {"at": call.ended_at, "staff": "maria", "action": "listed calls", "subject": ""}
            )
        for table, copies in rows.items():
            connection.execute(insert(table), copies)

    numbered = zip(range(first, total), cycle(originals))
    while batch := list(islice(numbered, 1000)):
        await database.transact(write)


def _copy(vault, table, row, prefix, age):
    values = {**row._mapping, "id": prefix + row.id}
    for column in table.columns:
        if (value := values[column.name]) is None:
            continue
        if isinstance(column.type, LargeBinary):
            values[column.name] = vault.seal(vault.open(value, row.id), values["id"])
        elif column.name in TIMES:
            values[column.name] = value - age
        elif column.name == "call_id" or column.name.endswith(("_hash", "_sid")):
            values[column.name] = prefix + value
    if table is calls:
        values["count_at"] = values["index_at"] = values["ended_at"]
    if table is tasks:
        values |= {"closed_at": values["created_at"], "closed_by": "maria"}
    return values
