"""Who is waiting for an opening. Staff can add a patient, change their days, or take them off."""

from dataclasses import dataclass, replace
from datetime import date
from uuid import uuid4

from fastapi import Response

from ivr.config.rules import Proposal, judge
from ivr.console.pages import Pages, Visit
from ivr.dialogue import Operation
from ivr.runtime.assembly import Runtime
from ivr.services.messaging.operations import RecordConsent
from ivr.services.rsi.models import Directory, Patient
from ivr.services.rsi.operations import Identify
from ivr.services.waitlist.operations import LONGEST_WAIT, JoinWaitlist, Waiting
from ivr.storage.messages import MessageStore
from ivr.storage.waitlist import EntryRow, WaitlistStore
from speech.locale import Locale
from speech.values.names import Name
from speech.values.phones import to_e164
from speech.values.when import Wish
from speech.values.when.wish import MIDNIGHT, Stretch

A_PAGE = 50
NOON = 12 * 60
HOURS = {"any": (0, MIDNIGHT), "morning": (0, NOON), "afternoon": (NOON, MIDNIGHT)}
NO_MATCH = "RSI has no patient with that name, birth date and phone. Check all three against the record."


class Problem(Exception):
    """In words for staff."""


@dataclass(frozen=True)
class Listed:
    row: EntryRow
    waiting: Waiting
    days: list[date]
    reason: str
    providers: list[str]
    has_offer: bool
    gets_no_texts: bool


class WaitlistPage:
    def __init__(self, runtime: Runtime, pages: Pages) -> None:
        self._runtime = runtime
        self._pages = pages
        self._store = WaitlistStore(runtime.database)
        self._messages = MessageStore(runtime.database)

    async def show(self, visit: Visit, problem: str | None = None) -> Response:
        await self._pages.record(visit, "listed the waitlist")
        rows, held = await self._store.waiting(), (await self._store.offered()).held_entries
        skipped = int(visit.number("from", 0))
        return await self._pages.show(
            visit,
            "waitlist",
            listed=[await self._listed(row, row.id in held) for row in rows[skipped : skipped + A_PAGE]],
            skipped=skipped,
            total=len(rows),
            directory=self._directory,
            is_on=self._runtime.practice.waitlist_check is not None,
            languages=self._runtime.practice.languages,
            today=self._today,
            typed=visit.form,
            problem=problem,
        )

    async def act(self, visit: Visit) -> Response:
        """A form with a fault comes back as it was typed."""
        form = visit.form
        try:
            if entry_id := form.get("remove"):
                await self._store.remove(entry_id=entry_id)
                await self._pages.record(visit, "took a patient off the waitlist")
            elif entry_id := form.get("change"):
                await self._change(entry_id, form)
                await self._pages.record(visit, "changed a waitlist entry")
            else:
                await self._add(form)
                await self._pages.record(visit, "added a patient to the waitlist")
        except Problem as problem:
            return await self.show(visit, str(problem))
        return self._pages.redirect("/waitlist")

    async def _change(self, entry_id: str, form: dict[str, str]) -> None:
        if not (rows := await self._store.waiting(entry_id)):
            raise Problem("That patient is no longer on the waitlist.")
        waiting = Waiting.model_validate_json(rows[0].details)
        wish = self._wish(form, waiting.wish)
        await self._do(JoinWaitlist(waiting=self._checked(waiting.model_copy(update={"wish": wish}))))

    async def _add(self, form: dict[str, str]) -> None:
        practice, directory = self._runtime.practice, self._directory
        if not form.get("consent"):
            raise Problem("Ask the patient whether we may text them about openings, and tick the box.")
        wish, is_new = self._wish(form), bool(form.get("is_new"))
        kinds = directory.visit_types_for(practice, is_new)
        offered = [
            (kind, each) for kind in kinds for each in kind.procedures if each.id == form.get("reason")
        ]
        if not offered:
            raise Problem(
                f"RSI does not offer that reason to {'a new' if is_new else 'an established'} patient."
            )
        (kind, reason), patient = offered[0], await self._patient(form)
        proposal = Proposal(self._runtime.clock(), reason.name, patient.born, is_new)
        calendars = tuple(
            (each.id, location_id)
            for each in directory.providers
            if form.get("provider", "") in ("", each.id)
            and not judge(practice, replace(proposal, provider=each.name))
            for location_id in each.location_ids
        )
        if not calendars:
            raise Problem(
                "The practice's rules do not let the line book that reason, provider and age together."
            )
        language = form.get("language", "")
        waiting = Waiting(
            patient=patient,
            number=patient.phone,
            locale=Locale(language, practice.country) if language in practice.languages else practice.locale,
            calendars=calendars,
            kind=(kind.id, reason.id),
            wish=wish,
            is_new=is_new,
        )
        await self._do(RecordConsent(number=patient.phone, patient=patient.id), JoinWaitlist(waiting=waiting))

    async def _patient(self, form: dict[str, str]) -> Patient:
        if (phone := to_e164(form.get("phone", ""), self._runtime.practice.country)) is None:
            raise Problem("That is not a whole phone number. Include the area code.")
        name = Name(form.get("first", "").strip()[:100], form.get("last", "").strip()[:100])
        claim = Identify(
            name=name, spelled=True, born=_day(form, "born", "birth date"), phones=(phone,), caller=None
        )
        worker = self._runtime.worker
        outcome = await worker.perform(worker.job_row("console", "identify", claim))
        if outcome.failure:
            raise Problem("RSI is not answering, so nobody was added. Try again in a minute.")
        if not isinstance(outcome.result, dict):
            raise Problem(NO_MATCH)
        return Patient.model_validate(outcome.result)

    def _wish(self, form: dict[str, str], earlier: Wish | None = None) -> Wish:
        first, last = _day(form, "from", "first day"), _day(form, "until", "last day")
        if not max(first, self._today) <= last <= self._today + LONGEST_WAIT:
            raise Problem("The last day must be on or after the first, and within the next 12 weeks.")
        if earlier and form.get("hours") not in HOURS:
            # What the patient said of weekdays and hours stands.
            return replace(
                earlier, wanted=tuple({replace(s, first=first, last=last): 0 for s in earlier.wanted})
            )
        opens, closes = HOURS.get(form.get("hours", ""), HOURS["any"])
        return Wish((Stretch(first, last, opens=opens, closes=closes),), earlier.refused if earlier else ())

    def _checked(self, waiting: Waiting) -> Waiting:
        if not waiting.days(self._today):
            raise Problem("None of those days suits them and comes before the visit that they have.")
        return waiting

    async def _do(self, *operations: Operation[None]) -> None:
        worker, call_id = self._runtime.worker, f"WL{uuid4().hex}"
        for operation in operations:
            await worker.post(call_id, operation.kind, operation)
            await worker.outcome(worker.job_id(call_id, operation.kind))

    async def _listed(self, row: EntryRow, has_offer: bool) -> Listed:
        waiting, directory = Waiting.model_validate_json(row.details), self._directory
        reason = next(
            (each.name for each in directory.reasons if each.id == waiting.kind[1]), "Unknown reason"
        )
        ids = {provider_id for provider_id, _ in waiting.calendars}
        providers = [each.name for each in directory.providers if each.id in ids]
        gets_no_texts = bool(await self._messages.facts(waiting.number) - {"no_calls"})
        return Listed(row, waiting, waiting.days(self._today), reason, providers, has_offer, gets_no_texts)

    @property
    def _directory(self) -> Directory:
        return self._runtime.editions.last_seen.directory or Directory()

    @property
    def _today(self) -> date:
        return self._runtime.practice.wall_clock(self._runtime.clock()).date()


def _day(form: dict[str, str], name: str, title: str) -> date:
    try:
        return date.fromisoformat(form.get(name, ""))
    except ValueError:
        raise Problem(f"Give the {title} as a whole date.") from None
