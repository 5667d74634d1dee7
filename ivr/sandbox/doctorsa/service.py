"""Doctorsa's state, the switches that change its behaviour, and what happens outside its API."""

from datetime import datetime, timedelta

from ivr.clock import Clock
from ivr.sandbox.doctorsa.protocol import error
from ivr.sandbox.doctorsa.records import UNPAID, SentCode, Session

SESSION_LIFETIME = timedelta(minutes=30)  # From the last accepted change. The contract gives no figure.
TIMEZONES = {
    "DE": "Europe/Berlin",
    "ES": "Europe/Madrid",
    "FR": "Europe/Paris",
    "GB": "Europe/London",
    "IT": "Europe/Rome",
    "US": "America/New_York",
}
_DOCTOR = "Dr. Elena Conti"


class Service:
    def __init__(self, clock: Clock, base_url: str) -> None:
        self.clock = clock
        self.base_url = base_url
        self.codes: list[SentCode] = []
        self._sessions: list[Session] = []

        self.channels = ["whatsapp", "email"]
        self.price: float = 55
        self.supported_countries = set(TIMEZONES)
        self.supported_languages = {"de", "en", "es", "fr", "it"}
        self.reject_with: str | None = None  # A reason code, given once the context is complete.
        self.night = False  # Only morning slots are listed, and none can be chosen.
        self.follow_ups: list[str] | None = None  # Asked in turn. None: one, if the need is very short.
        self.need_rejection: str | None = None  # "not_allowed" or "insufficient_information".
        self.assign_after: float | None = None  # Seconds from payment. None: never.
        self.refund_fails = False

        # The contract can be read either way on each of these.
        self.require_agent_headers = False
        self.email_confirm_gives_link = True
        self.checkout_needs_phone = False
        self.email_locks = True
        self.reset_unlocks_email = True

    @property
    def sessions(self) -> list[Session]:
        """Every session, oldest first, brought up to the clock's time."""
        now = self.clock()
        for session in self._sessions:
            if session.status in UNPAID and now >= session.expires_at:
                self.expire(session)
            elif session.status == "paid" and self._doctor_is_due(session, now):
                self.assign(session)
        return list(self._sessions)

    def open_session(self, country: str) -> Session:
        self._sessions.append(Session(country, self.clock() + SESSION_LIFETIME))
        return self._sessions[-1]

    def find(self, session_id: str) -> Session:
        for session in self.sessions:
            if session.id == session_id:
                return session
        raise error(404, "session_not_found")

    def keep_alive(self, session: Session) -> datetime:
        session.expires_at = self.clock() + SESSION_LIFETIME
        return session.expires_at

    def is_payable(self, session: Session) -> bool:
        return (
            session.status == "verified" and bool(session.checkout_url) and self.clock() < session.expires_at
        )

    def pay(self, session: Session) -> None:
        _expect(self.is_payable(session), session, "paid for")
        session.status, session.paid_at = "paid", self.clock()

    def fail_payment(self, session: Session) -> None:
        _expect(self.is_payable(session), session, "declined")
        session.status, session.cancel_reason = "cancelled", "payment_failed"

    def assign(self, session: Session, doctor_name: str = _DOCTOR, with_time: bool = True) -> None:
        _expect(session.status == "paid", session, "given a doctor")
        session.status, session.doctor_name = "assigned", doctor_name
        session.request_details_url = f"{self.base_url}/requests/{session.id}"
        if with_time and session.paid_at and session.slot_offset:
            session.appointment_time = session.paid_at + timedelta(minutes=session.slot_offset)

    def no_doctor(self, session: Session) -> None:
        _expect(session.status == "paid", session, "turned down by the doctors")
        session.status, session.cancel_reason = "cancelled", "no_doctor_accept"

    def expire(self, session: Session) -> None:
        _expect(session.status in UNPAID, session, "expired")
        session.status = "expired"

    def _doctor_is_due(self, session: Session, now: datetime) -> bool:
        if self.assign_after is None or session.paid_at is None:
            return False
        return now >= session.paid_at + timedelta(seconds=self.assign_after)


def _expect(possible: bool, session: Session, event: str) -> None:
    if not possible:
        raise ValueError(f"This {session.status} session cannot be {event}")
