from contextlib import suppress
from datetime import UTC, date, datetime, timedelta

import httpx
import pytest

from ivr.sandbox.network import Network
from ivr.sandbox.rsi import Fault, RsiSandbox, SlotLabels

JOSE = {"firstName": "José", "lastName": "García-López", "dob": "1971-02-17", "phone": "(512) 555-0161"}
NEWCOMER = {
    "firstName": "Ida",
    "lastName": "Lund",
    "dateOfBirth": "1990-01-02",
    "phone": "5125550188",
    "email": "ida@example.com",
    "address": {"line1": "1 Elm St", "city": "Austin", "state": "TX", "zip": "78701"},
}


class Api:
    """The sandbox and a bare client, on the Tuesday before the clocks go forward."""

    def __init__(self):
        self.now = datetime(2026, 3, 3, 16, 10, tzinfo=UTC)
        self.rsi = RsiSandbox(lambda: self.now)
        network = Network()
        network.mount("rsi.test", self.rsi.app)
        self.http = httpx.AsyncClient(transport=network, base_url="https://rsi.test/api/")

    async def log_in(self, secret):
        form = {"grant_type": "client_credentials", "client_id": self.rsi.client_id, "client_secret": secret}
        reply = (await self.http.post("https://rsi.test/oauth/connect/token", data=form)).json()
        self.http.headers["Authorization"] = f"Bearer {reply.get('access_token')}"
        return reply

    async def get(self, path, **query):
        return (await self.http.get(path, params=query or None)).json()

    async def send(self, path, body, method="POST"):
        return (await self.http.request(method, path, json=body)).json()

    async def challenged(self, path, body, method="POST"):
        return body | {"confirmationToken": (await self.send(path, body, method))["confirmationToken"]}

    async def id_of(self, path, name):
        return next(item["id"] for item in (await self.get(path))["items"] if item["name"] == name)

    async def query(self, first, last, provider="Priya Raman", location="Mueller Office"):
        return {
            "providerId": await self.id_of("providers", provider),
            "locationId": await self.id_of("locations", location),
            "visitTypeId": await self.id_of("visit-types", "Established Patient"),
            "procedureId": await self.id_of("procedures", "Acne"),
            "from": first,
            "to": last,
        }

    async def starts(self, *wish):
        found = await self.get("slots", **await self.query(*wish), limit=100)
        return sorted(slot["start"] for slot in found["items"])

    async def booking(self):
        slot = (await self.get("slots", **await self.query("2026-03-10", "2026-03-10")))["items"][0]
        body = {"patientId": self.rsi.patient("Katherine", "Whitfield").id, "slotId": slot["id"]}
        return await self.challenged("appointments", body)


@pytest.fixture
async def api():
    api = Api()
    await api.log_in(api.rsi.client_secret)
    return api


async def test_access_needs_a_live_token_with_the_scope(api):
    api.rsi.scopes.remove("practices:read")
    assert "practices:read" not in (await api.get("capabilities"))["capabilities"]
    refusal = await api.http.get("locations")
    assert (refusal.status_code, refusal.json()["code"]) == (403, "forbidden_scope")
    assert refusal.headers["content-type"] == "application/problem+json"
    assert refusal.headers["X-RSI-TRACE-ID"]
    api.now += timedelta(hours=1)
    assert (await api.get("capabilities"))["code"] == "unauthorized"
    await api.log_in(api.rsi.client_secret)
    api.rsi.revoke_tokens()
    assert (await api.get("capabilities"))["code"] == "unauthorized"
    assert await api.log_in("wrong") == {"error": "invalid_client"}


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({}, None),
        ({"firstName": "Jose"}, "not_found"),
        ({"firstName": "josé"}, "not_found"),
        ({"phone": "5125550161"}, "not_found"),
        ({"phone": "161"}, "validation"),
        ({"dob": "1971-02-17T00:00:00"}, "validation"),
    ],
)
async def test_match_is_strict(api, change, code):
    assert (await api.send("patients/match", JOSE | change)).get("code") == code


async def test_search_needs_a_filter_and_gives_the_phone_as_stored(api):
    assert (await api.get("patients"))["code"] == "validation"
    assert (await api.get("patients", phone="5125550161"))["items"][0]["phone"] == JOSE["phone"]
    assert len((await api.get("patients", dob="2016-05-09", phone="5125550152"))["items"]) == 2


async def test_an_update_blanks_what_it_leaves_out(api):
    path = "patients/" + api.rsi.patient("Robert", "O'Neill").id
    assert {"addressLine2", "dateOfBirth"} <= (await api.get(path)).keys()
    assert (await api.send(path, {"phone": "5125550188"}, "PUT"))["code"] == "validation"
    await api.send(path, await api.challenged(path, NEWCOMER | {"dateOfBirth": None}, "PUT"), "PUT")
    assert not {"addressLine2", "dateOfBirth"} & (await api.get(path)).keys()


async def test_a_token_replays_until_it_expires_and_then_a_create_can_double(api):
    body = await api.challenged("patients", NEWCOMER)
    assert (await api.send("patients", body | {"lastName": "Lind"}))["code"] == "confirmation_mismatch"
    assert api.rsi.writes == []
    assert await api.send("patients", body) == await api.send("patients", body)
    assert len(api.rsi.writes) == 1
    api.now += timedelta(minutes=5)
    await api.send("patients", await api.challenged("patients", body))
    assert [patient.last_name for patient in api.rsi.patients].count("Lund") == 2


async def test_pages_are_unsorted_and_a_spoilt_cursor_restarts(api):
    query = await api.query("2026-03-04", "2026-03-17", "Jane Smith", "Downtown Clinic")
    first = await api.get("slots", **query)
    starts = [slot["start"] for slot in first["items"]]
    assert len(starts) == 20
    assert starts != sorted(starts)
    assert await api.get(f"slots?{httpx.QueryParams(query)}&cursor={first['nextCursor']}") == first
    full = await api.get("slots", **query, limit=500)
    rest = await api.get("slots", **query, limit=500, cursor=full["nextCursor"])
    assert (len(full["items"]), "nextCursor" in rest) == (100, False)
    api.rsi.faults.add("search_slots", Fault.BAD_CURSOR)
    assert await api.get("slots", **query, cursor=(await api.get("slots", **query))["nextCursor"]) == first
    assert (await api.get("slots", **query | {"to": "2026-03-19"}))["code"] == "validation"


async def test_the_calendar_follows_its_rules(api):
    week = await api.starts("2026-03-09", "2026-03-15")
    late = [start[8:] for start in week if start[11:] >= "15"]
    assert late == ["10T15:30:00-05:00", "11T16:00:00-05:00", "12T15:30:00-05:00"]
    assert sum("T10:00" in start for start in week) == 5
    assert (await api.starts("2026-03-02", "2026-03-03"))[0] > "2026-03-03T10:10"
    assert "2026-03-06T10:00:00-06:00" in await api.starts("2026-03-06", "2026-03-06")
    assert await api.starts("2026-03-30", "2026-04-05") == []
    assert await api.starts("2026-08-03", "2026-08-07") == []
    assert await api.starts("2026-03-09", "2026-03-13", "Dr. Bob") == []
    assert {start[8:10] for start in await api.starts("2026-03-09", "2026-03-13", "Marcus Smith")} == {
        "10",
        "12",
    }
    api.rsi.take_slot("Priya Raman", datetime(2026, 3, 9, 10))
    api.rsi.close_calendar(date(2026, 3, 10), date(2026, 3, 13), "Priya Raman")
    left = [start for start in week if "03-09" in start and "T10:00" not in start]
    assert await api.starts("2026-03-09", "2026-03-15") == left


async def test_slot_detail_may_lack_or_change_its_names(api):
    path = "slots/" + (await api.booking())["slotId"]
    for labels, reason in zip(SlotLabels, ("Acne", None, "General Consult"), strict=True):
        api.rsi.slot_labels = labels
        assert (await api.get(path)).get("reason") == reason
    api.rsi.faults.add("get_slot", Fault.SLOT_TAKEN)
    assert (await api.get(path)).keys() == {"id", "start", "end", "available"}


async def test_a_booking_holds_its_slot_until_it_is_cancelled(api):
    body = await api.booking()
    path = "appointments/" + (await api.send("appointments", body))["appointmentId"]
    assert api.rsi.requests[-1].status == 201
    assert not (await api.get(f"slots/{body['slotId']}"))["available"]
    assert (await api.send(f"{path}/confirm", None))["status"] == "confirmed"
    await api.send(f"{path}/cancel", await api.challenged(f"{path}/cancel", {}))
    assert (await api.get(path))["status"] == "cancelled"
    assert (await api.get(f"slots/{body['slotId']}"))["available"]
    assert (await api.send(f"{path}/confirm", None))["code"] == "conflict"


async def test_lists_are_upcoming_rows_of_any_status(api):
    robert = api.rsi.patient("Robert", "O'Neill")
    api.rsi.add_appointment(robert, "Jane Smith", api.now + timedelta(days=1), status=None)
    api.rsi.add_appointment(robert, "Jane Smith", api.now - timedelta(days=1), status="fulfilled")
    rows = (await api.get("appointments", patientId=robert.id))["items"]
    assert {row.get("status", "absent") for row in rows} == {"booked", "cancelled", "rescheduled", "absent"}
    assert (await api.get("appointments"))["code"] == "validation"


async def test_the_directory_has_details_and_unpaged_lists(api):
    marcus = await api.id_of("providers", "Marcus Smith")
    downtown = await api.id_of("locations", "Downtown Clinic")
    assert len((await api.get("providers", locationId=downtown))["items"]) == 2
    assert len((await api.get(f"providers/{marcus}"))["locations"]) == 2
    assert [len(row["hours"]) for row in (await api.get(f"providers/{marcus}/business-hours"))["items"]] == [
        2,
        3,
    ]
    assert (await api.get(f"locations/{downtown}")).keys() >= {"address", "hours", "fax"}
    assert (await api.get("procedures/" + await api.id_of("procedures", "Hearing Test")))["requireInsurance"]
    assert await api.get("visit-types/vst_unknown/procedures") == {"items": []}
    assert (await api.get("providers/prv_unknown"))["code"] == "not_found"


@pytest.mark.parametrize(
    ("fault", "status", "writes", "on_resend"),
    [
        (Fault.REPLY_LOST_BEFORE, None, 0, 201),
        (Fault.REPLY_LOST_AFTER, None, 1, 201),
        (Fault.TOKEN_EXPIRED, 428, 0, 428),
        (Fault.TOKEN_FORGOTTEN, 428, 0, 428),
        (Fault.LOST_AFTER_THEN_FORGOTTEN, None, 1, 428),
        (Fault.INTERNAL_BEFORE, 500, 0, 201),
        (Fault.INTERNAL_AFTER, 500, 1, 409),
        (Fault.INCOMPLETE_BEFORE, 409, 0, 409),
        (Fault.INCOMPLETE_AFTER, 409, 1, 409),
        (Fault.MISMATCH, 409, 0, 201),
        (Fault.CONFLICT, 409, 0, 201),
        (Fault.SLOT_TAKEN, 409, 0, 409),
        (Fault.UNAUTHORIZED, 401, 0, 201),
        (Fault.FORBIDDEN_SCOPE, 403, 0, 201),
        (Fault.FORBIDDEN_TENANT, 403, 0, 201),
        (Fault.NOT_FOUND, 404, 0, 201),
        (Fault.DECLINED, 422, 0, 201),
        (Fault.UPSTREAM_UNAVAILABLE, 502, 0, 201),
        (Fault.NOT_SUPPORTED, 503, 0, 201),
        (Fault.HTML_PAGE_BEFORE, 502, 0, 201),
        (Fault.HTML_PAGE_AFTER, 502, 1, 201),
    ],
)
async def test_each_fault_in_a_booking(api, fault, status, writes, on_resend):
    api.rsi.faults.add("book", fault, phase=2)
    body = await api.booking()
    seen = None
    with suppress(httpx.ReadError):
        seen = (await api.http.post("appointments", json=body)).status_code
    assert (seen, api.rsi.requests[-1].status, len(api.rsi.writes)) == (status, status, writes)
    assert (await api.http.post("appointments", json=body)).status_code == on_resend
    assert len(api.rsi.writes) <= 1


async def test_a_delay_can_outlast_the_client(api):
    api.rsi.faults.delay("capabilities", 5)
    with pytest.raises(httpx.ReadTimeout):
        await api.http.get("capabilities", timeout=0.01)
