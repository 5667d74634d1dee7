"""Every booking operation: its route, the fields it takes and the states it is allowed in."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from starlette.responses import Response

from ivr.sandbox.doctorsa import intake, outcome, pages, verification
from ivr.sandbox.doctorsa.protocol import Json, error
from ivr.sandbox.doctorsa.records import UNPAID, Session
from ivr.sandbox.doctorsa.service import Service

Handler = Callable[[Service, Mapping[str, str], Json], Json | Response]


@dataclass(frozen=True)
class Endpoint:
    operation: str
    route: str  # The method, then the path below /v1/booking.
    handler: Handler
    required: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()
    success_status: int = 200
    for_browsers: bool = False


def _step(
    operation: str,
    route: str,
    step: Callable[[Service, Session, Json], Json],
    field: str | None = None,
    states: tuple[str, ...] | None = ("draft",),
    optional: tuple[str, ...] = (),
) -> Endpoint:
    """An operation on one session, which takes one field at most. `states=None` is any state."""

    def handler(service: Service, path: Mapping[str, str], body: Json) -> Json:
        session = service.find(path["id"])
        if states and session.status not in states:
            raise error(409, f"session_{session.status}")
        return step(service, session, body)

    method, _, path = route.partition(" ")
    return Endpoint(
        operation, f"{method} /sessions/{{id}}{path}", handler, (field,) if field else (), optional
    )


def _payment_redirect(operation: str, result: str) -> Endpoint:
    reply = {"ok": True, "payment_redirect": result}
    return Endpoint(operation, f"GET /payment/{result}", lambda *_: reply, for_browsers=True)


ENDPOINTS = (
    Endpoint(
        "getVerificationChannels",
        "GET /verification-channels",
        lambda service, _path, _body: {"enabled_channels": list(service.channels)},
    ),
    Endpoint(
        "createBookingSession",
        "POST /sessions",
        lambda service, _path, body: intake.create(service, body),
        required=("country", "care_type", "agent_user_agent", "agent_client"),
        success_status=201,
    ),
    _step("setSessionCity", "PUT /city", intake.set_context, "city"),
    _step("setSessionAge", "PUT /age", intake.set_context, "age"),
    _step("setSessionLanguage", "PUT /language", intake.set_context, "language"),
    _step("selectSlot", "PUT /slot", intake.select_slot, "slot_offset_minutes"),
    _step("submitNeed", "POST /need", intake.submit_need, "need"),
    _step(
        "setCommunicationChannel",
        "PUT /communication-channel",
        verification.set_channel,
        "communication_channel",
        states=UNPAID,
        optional=("email",),
    ),
    _step("setPatientFirstName", "PUT /patient-info/first-name", intake.set_profile, "first_name"),
    _step("setPatientLastName", "PUT /patient-info/last-name", intake.set_profile, "last_name"),
    _step("setPatientGender", "PUT /patient-info/gender", intake.set_profile, "gender"),
    _step("setEmail", "PUT /email", verification.set_email, "email", states=UNPAID),
    _step(
        "startPhoneVerification",
        "POST /phone-verification",
        verification.start_phone,
        "phone_e164",
        states=("draft", "phone_pending"),
    ),
    _step(
        "verifyPhoneOtp",
        "POST /phone-verification/confirm",
        verification.confirm_phone,
        "otp_code",
        states=("phone_pending",),
    ),
    _step(
        "startEmailVerification",
        "POST /email-verification",
        verification.start_email,
        states=("draft", "verified"),
        optional=("email",),
    ),
    _step(
        "verifyEmailCode",
        "POST /email-verification/confirm",
        verification.confirm_email,
        "code",
        states=("draft", "verified"),
        optional=("email",),
    ),
    _step("resetVerification", "DELETE /verification", verification.reset, states=UNPAID),
    _step("getPaymentLink", "GET /checkout", verification.checkout, states=None),
    _step("getBookingStatus", "GET", outcome.status, states=None),
    _step("cancelBookingSession", "DELETE", outcome.cancel, states=(*UNPAID, "paid", "assigned")),
    Endpoint(
        "openCheckout",
        "GET /payment/open-checkout/{checkout_id}",
        lambda service, path, _body: pages.open_checkout(service, path["checkout_id"]),
        for_browsers=True,
    ),
    _payment_redirect("paymentRedirectSuccess", "success"),
    _payment_redirect("paymentRedirectCancel", "cancel"),
)
