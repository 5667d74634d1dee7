"""The steps before verification: where and who the patient is, when they want a doctor, and why."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from ivr.sandbox.doctorsa.protocol import SLOT_OFFSETS, Json, error, timestamp
from ivr.sandbox.doctorsa.records import Session
from ivr.sandbox.doctorsa.service import TIMEZONES, Service

_USUAL_FOLLOW_UP = "Could you say more about your symptoms, and when they began?"
_FIRST_MORNING_HOUR = 8


def create(service: Service, body: Json) -> Json:
    session = service.open_session(body["country"])
    reply = {"booking_session_id": session.id}
    if body["care_type"] != "urgent":
        return reply | _turn_away(session, "urgent_care_only")
    if session.country not in service.supported_countries:
        return reply | _turn_away(session, "country_not_supported")
    return reply | {"status": "draft", "expires_at": timestamp(session.expires_at)} | _context(session)


def set_context(service: Service, session: Session, body: Json) -> Json:
    [(name, value)] = body.items()
    setattr(session, name, value)
    reply = saved(service, session) | _context(session)
    if session.missing_context:
        return reply
    reply["booking_session_id"] = session.id
    if session.language not in service.supported_languages:
        return reply | _turn_away(session, "language_not_supported")
    if service.reject_with:
        return reply | _turn_away(session, service.reject_with)
    return reply | _offer(service, session)


def select_slot(service: Service, session: Session, body: Json) -> Json:
    require(not session.missing_context, "context_incomplete")
    if service.night:
        raise error(400, "slot_not_available")
    session.slot_offset = body["slot_offset_minutes"]
    return saved(service, session) | {"selected_slot_offset_minutes": session.slot_offset}


def submit_need(service: Service, session: Session, body: Json) -> Json:
    require(session.slot_offset is not None, "slot_not_selected")
    service.keep_alive(session)
    session.needs.append(body["need"])
    question = _follow_up(service, session)
    session.need_allowed = not question and not service.need_rejection
    if question:
        outcome: Json = {"allowed_check_outcome": "clarification_required", "message_to_user": question}
    elif service.need_rejection:
        session.status, session.rejection_type = "rejected", service.need_rejection
        is_refused = service.need_rejection == "not_allowed"
        outcome = {
            "allowed_check_outcome": "not_allowed" if is_refused else "clarification_required",
            "rejection_type": service.need_rejection,
            "message_to_user": "We cannot arrange a video visit for this.",
        }
    else:
        outcome = {
            "allowed_check_outcome": "allowed",
            "allowed": True,
            "next_step": "phone_verification",
            "message_to_user": "A doctor can help with this by video.",
        }
    return {"booking_session_id": session.id, "status": session.status} | outcome


def set_profile(service: Service, session: Session, body: Json) -> Json:
    require(session.channel is not None, "communication_channel_not_set")
    [(name, value)] = body.items()
    setattr(session, name, value)
    missing = session.missing_profile
    return saved(service, session) | {"profile_complete": not missing, "missing": missing}


def saved(service: Service, session: Session) -> Json:
    return {"ok": True, "expires_at": timestamp(service.keep_alive(session))}


def require(earlier_step_is_done: bool, code: str) -> None:
    if not earlier_step_is_done:
        raise error(409, code)


def _context(session: Session) -> Json:
    return {"context_complete": not session.missing_context, "missing": session.missing_context}


def _turn_away(session: Session, reason: str) -> Json:
    session.status, session.rejection_type, session.rejection_reason = "rejected", "not_eligible", reason
    return {
        "status": session.status,
        "rejection_type": session.rejection_type,
        "rejection_reason_code": reason,
        "user_message": "We cannot offer you a video visit at the moment.",
    }


def _follow_up(service: Service, session: Session) -> str | None:
    questions = service.follow_ups
    if questions is None:
        questions = [_USUAL_FOLLOW_UP] if len(session.needs[0].split()) < 3 else []
    already_asked = len(session.needs) - 1
    return questions[already_asked] if already_asked < len(questions) else None


def _offer(service: Service, session: Session) -> Json:
    zone = ZoneInfo(TIMEZONES.get(session.country, "UTC"))
    now = service.clock().astimezone(zone)
    times = {"morning_slots": _morning_slots(now)} if service.night else {"slots": _slots(now)}
    return times | {
        "status": "draft",
        "price_amount": service.price,
        "price_currency": session.currency,
        "pricing_message": f"The visit costs {service.price:g} {session.currency}.",
        "patient_timezone": zone.key,
        "slot_reference_at": timestamp(now),
    }


def _slots(now: datetime) -> list[Json]:
    return [
        {"slot_offset_minutes": offset} | _labels(now + timedelta(minutes=offset), now)
        for offset in SLOT_OFFSETS
    ]


def _morning_slots(now: datetime) -> list[Json]:
    first = now.replace(hour=_FIRST_MORNING_HOUR, minute=0, second=0, microsecond=0)
    if first <= now:
        first += timedelta(days=1)
    starts = [first + timedelta(minutes=minutes) for minutes in (0, 30, 60)]
    return [{"starts_at": timestamp(start)} | _labels(start, now) for start in starts]


def _labels(start: datetime, now: datetime) -> Json:
    time = f"{start:%I:%M %p}".lstrip("0")
    day = "Today" if start.date() == now.date() else "Tomorrow"
    return {"local_time": time, "local_time_label": f"{day} at {time}"}
