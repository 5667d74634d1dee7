"""Forgetting: by age, and on request for one phone number."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from pydantic import JsonValue
from pydantic_core import from_json
from sqlalchemy import Column, Connection, Table, delete, exists, select

from ivr.storage.database import Database
from ivr.storage.messages import NumberFact
from ivr.storage.tables import (
    call_terms,
    calls,
    consents,
    jobs,
    messages,
    note_drafts,
    numbers,
    offers,
    reminders,
    replies,
    stumbles,
    tallies,
    tasks,
    video_visits,
    waitlist,
)
from speech.locale import Locale
from speech.values.phones import mentions_number

SECONDS_A_DAY = 24 * 3600
IDS_AT_ONCE = 200
FREE_TEXT = ("text", "details", "body", "first_words", "not_done")
"""The fields of sealed values that hold what a person said or wrote."""

_DRAFTS_WITH_NO_TASK = delete(note_drafts).where(~exists().where(tasks.c.id == note_drafts.c.task_id))


class Retention:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._vault = database.vault

    async def purge(self, days: int) -> None:
        """Open tasks, unfinished jobs and calls that the overview has yet to count stay, however old."""
        now = self._database.now()
        before = now - days * SECONDS_A_DAY
        # A video visit is followed up for two days, and needs these until then.
        settled = min(before, now - 3 * SECONDS_A_DAY)
        old = select(calls.c.id).where(calls.c.ended_at < before, calls.c.count_at.is_(None))
        some = old.limit(IDS_AT_ONCE)
        while await self._database.transact(lambda c: _delete_calls(c, c.scalars(some).all())) == IDS_AT_ONCE:
            pass
        for statement in (
            delete(tasks).where(tasks.c.closed_at < before),
            _DRAFTS_WITH_NO_TASK,
            delete(reminders).where(reminders.c.closes_at < now),
            delete(waitlist).where(waitlist.c.expires_at < now),
            delete(offers).where(offers.c.starts_at < now - SECONDS_A_DAY),
            delete(jobs).where(jobs.c.due_at.is_(None), jobs.c.created_at < settled),
            delete(messages).where(messages.c.created_at < settled),
            delete(video_visits).where(video_visits.c.created_at < settled),
        ):
            await self._database.change(statement)

    async def erase(self, number: str, locales: Sequence[Locale]) -> int:
        """Remove every call in which the number figures, with all that came of it. Returns how many calls.

        A number may be anywhere in a sealed value, and in anyone's words, so each one is opened and searched.
        """
        found: set[str] = set()
        for table, sealed, owner in (
            (calls, calls.c.state, calls.c.id),
            (jobs, jobs.c.operation, jobs.c.call_id),
            (tasks, tasks.c.details, tasks.c.call_id),
            (tasks, tasks.c.notes, tasks.c.call_id),
            (messages, messages.c.details, messages.c.call_id),
        ):
            found |= await self._mentioning(number, locales, table, sealed, owner)
        drafts = note_drafts.c
        for task_id in await self._mentioning(number, locales, note_drafts, drafts.note, drafts.task_id):
            theirs = await self._database.rows(select(tasks.c.call_id).where(tasks.c.id == task_id))
            found |= {row.call_id for row in theirs}
        others = {
            table: await self._mentioning(number, locales, table, table.c.details, table.c.id)
            for table in (video_visits, waitlist, offers)
        }
        return await self._database.transact(
            lambda connection: self._delete(connection, number, found, others)
        )

    async def _mentioning(
        self, number: str, locales: Sequence[Locale], table: Table, sealed: Column[Any], owner: Column[Any]
    ) -> set[str]:
        """A page at a time, so that live calls are not kept from the database."""
        found: set[str] = set()
        last = ""
        page = (
            select(table.c.id, sealed.label("sealed"), owner.label("owner"))
            .order_by(table.c.id)
            .limit(IDS_AT_ONCE)
        )
        while rows := await self._database.rows(page.where(table.c.id > last)):
            for row in rows:
                clear = self._vault.open_or_none(row.sealed, row.id) or b"null"
                said = list(_free_text(from_json(clear)))
                if number.encode() in clear or any(mentions_number(said, number, each) for each in locales):
                    found.add(row.owner)
            last = rows[-1].id
        return found

    def _delete(
        self, connection: Connection, number: str, call_ids: set[str], others: Mapping[Table, set[str]]
    ) -> int:
        hashed, count = self._vault.hash(number), 0
        for call_id in call_ids:
            count += _delete_calls(connection, [call_id])
            for table in (jobs, tasks, messages, stumbles, replies):
                connection.execute(delete(table).where(table.c.call_id == call_id))
            connection.execute(delete(tallies).where(tallies.c.occasion.startswith(call_id)))
        connection.execute(_DRAFTS_WITH_NO_TASK)
        for table, ids in others.items():
            connection.execute(delete(table).where(table.c.id.in_(ids)))
        connection.execute(delete(reminders).where(reminders.c.number_hash == hashed))
        connection.execute(delete(consents).where(consents.c.number_hash == hashed))
        connection.execute(
            delete(numbers).where(numbers.c.hash == hashed, numbers.c.fact == NumberFact.LANDLINE.value)
        )
        return count


def _delete_calls(connection: Connection, call_ids: Sequence[str]) -> int:
    """The calls go first, so that none can be indexed again after its terms have gone."""
    count = connection.execute(delete(calls).where(calls.c.id.in_(call_ids))).rowcount
    connection.execute(delete(call_terms).where(call_terms.c.call_id.in_(call_ids)))
    return count


def _free_text(value: JsonValue) -> Iterator[str]:
    """In order. The line's own words are left out, since they come between the pieces of a number."""
    if isinstance(value, list):
        for item in value:
            yield from _free_text(item)
    elif isinstance(value, dict) and value.get("by") != "line":
        for name, item in value.items():
            if isinstance(item, str) and name in FREE_TEXT:
                yield item
            yield from _free_text(item)
