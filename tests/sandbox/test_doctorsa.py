from datetime import UTC, datetime, timedelta

import httpx
import pytest

from ivr.sandbox.doctorsa import DoctorsaSandbox, Fault, SentCode
from ivr.sandbox.network import Network
from ivr.sandbox.world import ShiftedClock
from tests.contract import CONTRACT_IS_HERE, violations

BASE_URL = "https://doctorsa.sandbox.test"
PHONE = "+15125550142"
EMAIL = "ada@example.com"
NEW_SESSION = {"country": "US", "care_type": "urgent", "agent_user_agent": "tests", "agent_client": "other"}
STEPS = {
    "city": {"city": "Austin"},
    "age": {"age": 41},
    "language": {"language": "en"},
    "slot": {"slot_offset_minutes": 30},
    "need": {"need": "a sore throat since Monday"},
    "communication-channel": {"communication_channel": "whatsapp"},
    "patient-info/first-name": {"first_name": "Ada"},
    "patient-info/last-name": {"last_name": "<Byron>"},
    "patient-info/gender": {"gender": "F"},
}
BY_EMAIL = {"communication-channel": {"communication_channel": "email", "email": EMAIL}}


class Patient:
    """Works on the newest session."""

    def __init__(self, sandbox, http):
        self.sandbox, self.http = sandbox, http

    @property
    def session(self):
        return self.sandbox.sessions[-1]

    async def create(self, **changes):
        return await self.http.post("/sessions", json=NEW_SESSION | changes)

    async def send(self, step, **body):
        method = "POST" if step == "need" or "verification" in step else "PUT"
        return await self.http.request(method, f"/sessions/{self.session.id}/{step}", json=body)

    async def get(self, path=""):
        return await self.http.get(f"/sessions/{self.session.id}{path}")

    async def delete(self, path=""):
        return await self.http.delete(f"/sessions/{self.session.id}{path}")

    async def reach(self, last="patient-info/gender", steps=STEPS):
        await self.create()
        for step, body in steps.items():
            reply = (await self.send(step, **body)).raise_for_status()
            if step == last:
                break
        return reply.json()

    async def verify_phone(self):
        await self.reach()
        await self.send("phone-verification", phone_e164=PHONE)
        return (await self.send("phone-verification/confirm", otp_code=self.sandbox.codes[-1].code)).json()

    async def await_email(self):
        await self.reach(steps=STEPS | BY_EMAIL)
        await self.send("email-verification")

    async def confirm_email(self):
        return (await self.send("email-verification/confirm", code=self.sandbox.codes[-1].code)).json()

    async def pay(self):
        await self.verify_phone()
        self.sandbox.pay(self.session)


@pytest.fixture
def sandbox():
    """Whatever a test does, the exchanges that it leaves in the log must fit the contract."""
    sandbox = DoctorsaSandbox(ShiftedClock(datetime(2027, 3, 2, 15, tzinfo=UTC)), BASE_URL)
    yield sandbox
    if CONTRACT_IS_HERE:
        assert violations(sandbox.exchanges) == []


@pytest.fixture
async def patient(sandbox):
    network = Network()
    network.mount(httpx.URL(BASE_URL).host, sandbox.app)
    async with httpx.AsyncClient(transport=network, base_url=f"{BASE_URL}/v1/booking") as http:
        yield Patient(sandbox, http)


async def test_a_whatsapp_booking_runs_from_the_offer_to_a_doctor(sandbox, patient):
    link = (await patient.verify_phone())["checkout_url"]
    assert sandbox.codes == [SentCode("whatsapp", PHONE, "074254")]
    assert (await patient.get("/checkout")).json()["checkout_url"] == link == patient.session.checkout_url

    redirect = await patient.http.get(link)
    assert redirect.status_code == 302
    assert "Ada &lt;Byron&gt;" in (await patient.http.get(redirect.headers["location"])).text
    for _ in range(2):
        assert (
            "Status: paid"
            in (await patient.http.post(redirect.headers["location"], data={"choice": "pay"})).text
        )

    sandbox.assign_after = 90
    assert (await patient.get()).json()["status"] == "paid"
    sandbox.clock.advance(seconds=90)
    visit = (await patient.get()).json()
    start = datetime.fromisoformat(visit["appointment_time"])
    assert abs(start - patient.session.paid_at - timedelta(minutes=30)) < timedelta(seconds=1)
    assert "Dr. Elena Conti" in (await patient.http.get(visit["request_details_url"])).text


async def test_declining_cancels(patient):
    redirect = await patient.http.get((await patient.verify_phone())["checkout_url"])
    await patient.http.post(redirect.headers["location"], data={"choice": "decline"})
    assert (await patient.get()).json()["cancel_reason"] == "payment_failed"


@pytest.mark.parametrize("result", ["success", "cancel"])
async def test_stripe_has_somewhere_to_return_to(patient, result):
    assert (await patient.http.get(f"/payment/{result}")).json()["payment_redirect"] == result


async def test_slots_are_in_local_time(patient):
    offer = await patient.reach("language")
    assert (offer["price_amount"], offer["price_currency"]) == (55, "USD")
    assert offer["slots"][0]["local_time_label"] == "Today at 10:20 AM"


async def test_no_slot_can_be_chosen_at_night(sandbox, patient):
    sandbox.night = True
    offer = await patient.reach("language")
    assert "slots" not in offer
    assert offer["morning_slots"][0]["local_time_label"] == "Tomorrow at 8:00 AM"
    assert (await patient.send("slot", slot_offset_minutes=20)).status_code == 400


@pytest.mark.parametrize(
    ("change", "reason"),
    [({"country": "AQ"}, "country_not_supported"), ({"care_type": "routine"}, "urgent_care_only")],
)
async def test_a_rejection_can_be_a_201(patient, change, reason):
    reply = await patient.create(**change)
    assert (reply.status_code, reply.json()["rejection_reason_code"]) == (201, reason)
    assert (await patient.send("city", city="Austin")).status_code == 409


@pytest.mark.parametrize(
    ("switch", "value", "reason"),
    [("reject_with", "no_data", "no_data"), ("supported_languages", {"it"}, "language_not_supported")],
)
async def test_a_rejection_can_say_ok(sandbox, patient, switch, value, reason):
    setattr(sandbox, switch, value)
    reply = await patient.reach("language")
    assert (reply["ok"], reply["status"]) == (True, "rejected")
    assert (await patient.get()).json()["rejection_reason_code"] == reason


@pytest.mark.parametrize("step", list(STEPS)[3:])
async def test_steps_cannot_be_skipped(patient, step):
    await patient.create()
    assert (await patient.send(step, **STEPS[step])).status_code == 409


async def test_no_code_is_sent_before_the_profile_is_complete(sandbox, patient):
    await patient.reach("patient-info/last-name")
    assert (await patient.send("phone-verification", phone_e164=PHONE)).status_code == 409
    assert sandbox.codes == []


@pytest.mark.parametrize(
    "body", [{}, {"age": "41"}, {"age": True}, {"age": 121}, {"age": 41, "city": "Waco"}]
)
async def test_a_request_holds_exactly_its_one_field(sandbox, patient, body):
    await patient.create()
    assert (await patient.send("age", **body)).status_code == 400
    assert sandbox.exchanges.pop().request_body == body


async def test_an_unknown_route_is_logged(sandbox, patient):
    assert (await patient.http.get("/sessions")).status_code == 404
    assert sandbox.exchanges.pop().operation == "unknown"


async def test_a_short_need_gets_one_follow_up(patient):
    await patient.reach("slot")
    outcomes = [(await patient.send("need", need="rash")).json()["allowed_check_outcome"] for _ in range(2)]
    assert outcomes == ["clarification_required", "allowed"]


@pytest.mark.parametrize(
    ("rejection", "outcome"),
    [("not_allowed", "not_allowed"), ("insufficient_information", "clarification_required")],
)
async def test_a_need_is_rejected_after_its_follow_ups(sandbox, patient, rejection, outcome):
    sandbox.follow_ups, sandbox.need_rejection = ["Where?", "Since when?"], rejection
    await patient.reach("slot")
    *asked, last = [(await patient.send("need", need="it hurts a lot")).json() for _ in range(3)]
    assert [reply["message_to_user"] for reply in asked] == sandbox.follow_ups
    assert (last["status"], last["allowed_check_outcome"]) == ("rejected", outcome)
    assert (await patient.get()).json()["rejection_type"] == rejection


async def test_only_enabled_channels_are_accepted(sandbox, patient):
    sandbox.channels = ["email"]
    assert (await patient.http.get("/verification-channels")).json() == {"enabled_channels": ["email"]}
    await patient.reach("need")
    assert (await patient.send("communication-channel", communication_channel="whatsapp")).status_code == 400


async def test_a_resend_must_wait_and_replaces_the_code(sandbox, patient):
    await patient.reach()
    await patient.send("phone-verification", phone_e164=PHONE)
    sandbox.clock.advance(seconds=45)
    early = await patient.send("phone-verification", phone_e164=PHONE)
    assert early.status_code == 429
    assert 0 < early.json()["retry_after_seconds"] <= 15
    sandbox.clock.advance(seconds=15)
    await patient.send("phone-verification", phone_e164=PHONE)
    stale = await patient.send("phone-verification/confirm", otp_code=sandbox.codes[0].code)
    assert (stale.status_code, stale.json()["error"]) == (200, "invalid_otp")


async def test_a_wrong_email_code_says_verified(sandbox, patient):
    await patient.await_email()
    wrong = (await patient.send("email-verification/confirm", code=sandbox.codes[0].code[1:])).json()
    assert (wrong["status"], wrong["error"], patient.session.status) == ("verified", "invalid_otp", "draft")
    assert (await patient.get("/checkout")).json()["message"] == "email_verification_required"
    assert (await patient.send("phone-verification", phone_e164=PHONE)).status_code == 400
    assert (await patient.confirm_email())["checkout_url"]
    assert (await patient.get()).json()["email_verified"]


@pytest.mark.parametrize(("needs_phone", "status"), [(False, 200), (True, 422)])
async def test_confirming_an_email_may_give_no_link(sandbox, patient, needs_phone, status):
    sandbox.email_confirm_gives_link, sandbox.checkout_needs_phone = False, needs_phone
    await patient.await_email()
    assert "checkout_url" not in await patient.confirm_email()
    assert (await patient.get("/checkout")).status_code == status


@pytest.mark.parametrize(("unlocks", "status"), [(True, 200), (False, 422)])
async def test_an_unverified_email_is_locked(sandbox, patient, unlocks, status):
    sandbox.reset_unlocks_email = unlocks
    await patient.await_email()
    other = {"email": "eve@example.com"}
    assert (await patient.send("email", **other)).json()["message"] == "email_locked_pending_verification"
    assert (await patient.send("email-verification", **other)).json()["message"] == "email_mismatch"
    await patient.delete("/verification")
    assert (await patient.send("email", **other)).status_code == status


async def test_a_code_does_not_prove_a_changed_address(sandbox, patient):
    sandbox.email_locks = False
    await patient.await_email()
    assert (await patient.send("email", email="eve@example.com")).status_code == 200
    assert (await patient.confirm_email())["statusCode"] == 409


async def test_only_an_unpaid_session_expires(sandbox, patient):
    await patient.pay()
    await patient.verify_phone()
    sandbox.clock.advance(minutes=30)
    assert [session.status for session in sandbox.sessions] == ["paid", "expired"]
    assert (await patient.get()).json()["status"] == "expired"
    assert (await patient.delete()).status_code == 409
    with pytest.raises(ValueError, match="expired session cannot be paid"):
        sandbox.pay(patient.session)


async def test_payment_does_not_promise_a_doctor(sandbox, patient):
    await patient.pay()
    sandbox.no_doctor(patient.session)
    assert (await patient.get()).json()["cancel_reason"] == "no_doctor_accept"


async def test_a_doctor_may_have_no_time_and_ends_the_right_to_a_refund(sandbox, patient):
    await patient.pay()
    sandbox.assign(patient.session, with_time=False)
    visit = (await patient.get()).json()
    assert (visit["appointment_time"], visit["video_url"]) == (None, None)
    assert (await patient.delete()).json()["refund_status"] == "not_required"


@pytest.mark.parametrize(("fails", "refund"), [(False, "succeeded"), (True, "failed")])
async def test_a_refund_can_fail_inside_a_200(sandbox, patient, fails, refund):
    sandbox.refund_fails = fails
    await patient.pay()
    reply = await patient.delete()
    assert (reply.status_code, reply.json()["refund_status"]) == (200, refund)


async def test_agent_headers_can_be_required(sandbox, patient):
    sandbox.require_agent_headers = True
    assert (await patient.create()).status_code == 400
    patient.http.headers["X-LLM-Agent"] = "other"
    assert (await patient.create()).status_code == 201


@pytest.mark.parametrize(("fault", "made"), [(Fault.REPLY_LOST_BEFORE, 0), (Fault.REPLY_LOST_AFTER, 1)])
async def test_a_reply_can_be_lost(sandbox, patient, fault, made):
    sandbox.faults.add("createBookingSession", fault)
    with pytest.raises(httpx.ReadError):
        await patient.create()
    assert len(sandbox.sessions) == made


@pytest.mark.parametrize(
    ("fault", "status"), [(Fault.HTML_PAGE, 502), (Fault.BAD_GATEWAY, 502), (Fault.RATE_LIMITED, 429)]
)
async def test_a_failed_request_changes_nothing(sandbox, patient, fault, status):
    sandbox.faults.add("createBookingSession", fault)
    assert (await patient.create()).status_code == status
    assert sandbox.sessions == []
