"""How a booking stands, and calling it off."""

from ivr.sandbox.doctorsa.protocol import Json, timestamp
from ivr.sandbox.doctorsa.records import Session
from ivr.sandbox.doctorsa.service import Service


def status(service: Service, session: Session, _body: Json) -> Json:
    reply: Json = {
        "booking_session_id": session.id,
        "status": session.status,
        "price_amount": service.price,
        "price_currency": session.currency,
    }
    if session.slot_offset:
        reply["selected_slot_offset_minutes"] = session.slot_offset
    if session.channel == "email":
        reply["email_verified"] = session.email_verified_at is not None
        if session.email_verified_at:
            reply["email_verified_at"] = timestamp(session.email_verified_at)
    return reply | _particulars(session)


def cancel(service: Service, session: Session, _body: Json) -> Json:
    match session.status:
        case "paid":
            reason = "user_cancelled_pre_assignment"
            refund = {"refund_status": "failed" if service.refund_fails else "succeeded"}
        case "assigned":
            reason, refund = "user_cancelled_post_assignment", {"refund_status": "not_required"}
        case _:
            reason, refund = "user_cancelled_pre_payment", {}
    session.status, session.cancel_reason = "cancelled", reason
    return {"booking_session_id": session.id, "status": "cancelled", "cancel_reason": reason} | refund


def _particulars(session: Session) -> Json:
    match session.status:
        case "assigned":
            time, page = session.appointment_time, session.request_details_url
            return {
                "doctor_name": session.doctor_name,
                "appointment_time": timestamp(time) if time else None,
                "video_url": f"{page}#video" if time else None,
                "request_details_url": page,
                "message_to_user": f"{session.doctor_name} will see you. The details are at {page}",
            }
        case "cancelled":
            return {"cancel_reason": session.cancel_reason}
        case "rejected":
            return {
                "rejection_type": session.rejection_type,
                "rejection_reason_code": session.rejection_reason,
            }
    return {}
