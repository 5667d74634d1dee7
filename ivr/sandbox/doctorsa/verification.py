"""Proving a WhatsApp number or an email address, which earns the link to pay."""

import math
import random
from datetime import datetime, timedelta
from uuid import uuid4

from ivr.sandbox.doctorsa.intake import require, saved
from ivr.sandbox.doctorsa.protocol import Json, OffContract, error, timestamp, too_soon
from ivr.sandbox.doctorsa.records import SentCode, Session
from ivr.sandbox.doctorsa.service import Service

RESEND_WAIT = timedelta(seconds=60)
_CODE_DIGITS = {"whatsapp": 6, "email": 5}
_WRONG_CODE = {"error": "invalid_otp", "message_to_user": "That code is not right."}


def set_channel(service: Service, session: Session, body: Json) -> Json:
    channel, email = body["communication_channel"], body.get("email", session.email)
    require(session.need_allowed, "need_not_approved")
    if channel not in service.channels:
        raise error(400, "channel_not_enabled")
    if channel == "email" and email is None:
        raise error(400, "email_required")
    _store_email(service, session, email)
    if channel != session.channel:
        session.awaited_code = session.checkout_url = session.checkout_id = None
    session.channel = channel
    _lock_unverified_email(session)
    reply = {"communication_channel": channel, "email_verification_required": channel == "email"}
    path = {"phone_verification_path": "whatsapp"} if channel == "whatsapp" else {}
    return saved(service, session) | reply | path


def set_email(service: Service, session: Session, body: Json) -> Json:
    _store_email(service, session, body["email"])
    _lock_unverified_email(session)
    return saved(service, session)


def start_phone(service: Service, session: Session, body: Json) -> Json:
    _require_channel(session, "whatsapp", "phone_verification_not_required")
    retry = _send_code(service, session, "whatsapp", body["phone_e164"])
    session.status, session.phone = "phone_pending", body["phone_e164"]
    return {"booking_session_id": session.id, "status": "phone_pending"} | retry


def confirm_phone(service: Service, session: Session, body: Json) -> Json:
    _require_channel(session, "whatsapp", "phone_verification_not_required")
    if not _redeem(service, session, body["otp_code"]):
        return {"booking_session_id": session.id, "status": "phone_pending"} | _WRONG_CODE
    session.status, session.phone_verified = "verified", True
    return checkout(service, session, {})


def start_email(service: Service, session: Session, body: Json) -> Json:
    retry = _send_code(service, session, "email", _email_to_verify(session, body))
    _lock_unverified_email(session)
    return {"booking_session_id": session.id, "status": "email_code_sent"} | retry


def confirm_email(service: Service, session: Session, body: Json) -> Json:
    email = _email_to_verify(session, body)
    if not _redeem(service, session, body["code"]):
        # The schema says "verified" here, whatever state the session is in.
        return {"booking_session_id": session.id, "status": "verified"} | _WRONG_CODE
    session.status, session.email_verified_at, session.email_locked = "verified", service.clock(), False
    reply = {"booking_session_id": session.id, "status": "email_verified", "email": email}
    if _obstacle_to_payment(service, session) or not service.email_confirm_gives_link:
        return OffContract(reply)
    return checkout(service, session, {}) | reply


def checkout(service: Service, session: Session, _body: Json) -> Json:
    if obstacle := _obstacle_to_payment(service, session):
        raise error(422, obstacle)
    if session.checkout_id is None:
        session.checkout_id = f"cs_test_{uuid4().hex}"
        session.checkout_url = f"{service.base_url}/v1/booking/payment/open-checkout/{session.checkout_id}"
    return {
        "booking_session_id": session.id,
        "status": "verified",
        "checkout_url": session.checkout_url,
        "stripe_checkout_session_id": session.checkout_id,
        "price_amount": service.price,
        "price_currency": session.currency.lower(),  # Stripe's spelling; other replies use capitals.
    }


def reset(service: Service, session: Session, _body: Json) -> Json:
    session.status, session.phone_verified = "draft", False
    session.phone = session.email_verified_at = session.awaited_code = None
    session.checkout_url = session.checkout_id = None
    if service.reset_unlocks_email:
        session.email_locked = False
    service.keep_alive(session)
    return {"ok": True, "status": "draft"}


def _store_email(service: Service, session: Session, email: str | None) -> None:
    if email == session.email:
        return
    if session.email_locked and service.email_locks:
        raise error(422, "email_locked_pending_verification")
    session.email, session.email_verified_at = email, None
    if session.channel == "email":
        session.awaited_code = session.checkout_url = session.checkout_id = None


def _lock_unverified_email(session: Session) -> None:
    session.email_locked = session.channel == "email" and session.email_verified_at is None


def _require_channel(session: Session, channel: str, otherwise: str) -> None:
    require(session.channel is not None, "communication_channel_not_set")
    if session.channel != channel:
        raise error(400, otherwise)


def _email_to_verify(session: Session, body: Json) -> str:
    _require_channel(session, "email", "email_verification_not_required")
    if session.email is None or body.get("email", session.email) != session.email:
        raise error(422, "email_mismatch")
    return session.email


def _obstacle_to_payment(service: Service, session: Session) -> str | None:
    if session.channel == "email" and session.email_verified_at is None:
        return "email_verification_required"
    if session.status != "verified":
        return "session_not_verified"
    needs_phone = session.channel == "whatsapp" or service.checkout_needs_phone
    return "phone_verification_required" if needs_phone and not session.phone_verified else None


def _send_code(service: Service, session: Session, channel: str, to: str) -> Json:
    require(session.need_allowed, "need_not_approved")
    require(not session.missing_profile, "patient_info_incomplete")
    now = service.clock()
    if now < session.next_code_at.get(channel, now):
        raise too_soon(retry_after(session.next_code_at[channel], now))
    session.awaited_code = SentCode(channel, to, _code(len(service.codes), _CODE_DIGITS[channel]))
    session.next_code_at[channel] = now + RESEND_WAIT
    service.codes.append(session.awaited_code)
    service.keep_alive(session)
    return retry_after(now + RESEND_WAIT, now)


def retry_after(moment: datetime, now: datetime) -> Json:
    seconds = math.ceil((moment - now).total_seconds())
    return {"retry_after_seconds": seconds, "retry_after_iso": timestamp(moment)}


def _code(serial: int, length: int) -> str:
    """The same on every run. The first has a leading zero, which a careless client would drop."""
    digits = "".join(random.Random(serial).choices("0123456789", k=length))
    return digits if serial else "0" + digits[1:]


def _redeem(service: Service, session: Session, code: str) -> bool:
    if session.awaited_code is None:
        raise error(409, "no_code_pending")
    if code != session.awaited_code.code:
        return False
    session.awaited_code = None
    service.keep_alive(session)
    return True
