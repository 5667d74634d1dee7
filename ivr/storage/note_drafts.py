"""Notes that are being typed. They are kept here, sealed, since a browser would keep them in clear."""

from pydantic_core import from_json, to_json
from sqlalchemy import Connection, delete, select, update

from ivr.storage.database import Database
from ivr.storage.tables import note_drafts


class NoteDrafts:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._vault = database.vault

    async def of(self, staff: str) -> dict[str, str]:
        """By task."""
        rows = await self._database.rows(select(note_drafts).filter_by(staff=staff))
        opened = ((row.task_id, self._vault.open_or_none(row.note, row.id)) for row in rows)
        return {task_id: from_json(note)["text"] for task_id, note in opened if note}

    async def keep(self, staff: str, task_id: str, text: str) -> None:
        draft_id = self._vault.hash(f"draft {task_id} {staff}")
        note = self._vault.seal(to_json({"text": text}), draft_id)

        def keep(connection: Connection) -> None:
            row = {"id": draft_id, "staff": staff, "task_id": task_id, "note": note}
            if not text:
                connection.execute(delete(note_drafts).filter_by(id=draft_id))
            elif not connection.execute(self._database.insert_new(note_drafts), row).rowcount:
                connection.execute(update(note_drafts).filter_by(id=draft_id).values(note=note))

        await self._database.transact(keep)
