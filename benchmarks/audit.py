"""Compares what a crowd of callers agreed to and heard with what the stand-ins and the inbox hold."""

import re
from collections import Counter
from datetime import datetime

from benchmarks.crowd import YESES
from ivr.services.messaging.outbox import REPLY_LOST

# Each read-back's write, and how a task names it.
WRITES = {
    "confirm_booking": ("book", r"book (\d{4}-\S+ \d\d:\d\d)"),
    "confirm_cancel": ("cancel", r"cancel the appointment on (\S+ \d\d:\d\d)"),
    "confirm_attendance": ("confirm", r"confirm the appointment on (\S+ \d\d:\d\d)"),
    "confirm_register": ("create_patient", r"register with ()"),
    "confirm_update": ("update_patient", r"change the ()\w+ to"),
}
SLOT_WAS_TAKEN = "just been taken"
NOT_DONE_YET = "haven't done that yet"
BROKEN = ("went wrong", "application error")
OF_AN_EARLIER_CALL = re.compile(r"cut off earlier|your last call", re.IGNORECASE)


def audit(world, errands, tasks, phones=None):
    """Counts what happened, and lists what must not have. `tasks` has each call's, by its id.

    `phones` has what was texted from each.
    """
    phones = phones or {}
    counts, wrongs, made = Counter(), [], _writes_by_patient(world.rsi)
    for errand in errands:
        call, phone = errand.call, phones.get(errand.phone)
        booked = made.get((errand.phone, "book"), [])
        for offer in phone.agreed_to if phone else ():
            if start := next((start for start in booked if _names(offer, start)), None):
                booked.remove(start)  # Any other needs a yes on the call.
                counts["openings booked"] += 1
        endings = [
            (_ending(errand, key, made.pop((errand.phone, operation), []), tasks), operation)
            for key, (operation, _) in WRITES.items()
        ]
        # No patient calls twice, so any earlier call was someone else's.
        if OF_AN_EARLIER_CALL.search(call.everything_heard):
            endings.append(("DISCLOSED", "an earlier call"))
        counts.update(ending for ending, _ in endings if ending)
        wrongs += [f"{end}: {what} in {call.phone.sid}\n{call!r}" for end, what in endings if end.isupper()]
    wrongs += [f"UNCONSENTED: {write}" for write in made]
    sent = [
        # A question may rightly be asked again, but not before the next text.
        *((m.to, m.channel, m.body, _texts_before(m, phones)) for m in world.messages.accepted),
        *((c.to, "code") for c in world.doctorsa.codes),
    ]
    wrongs += [f"SENT TWICE: {message}" for message, times in Counter(sent).items() if times > 1]
    return counts + Counter({"texts and codes": len(sent)}), wrongs


def _texts_before(message, phones):
    return sum(at < message.at for at in phones[message.to].sent_at) if message.to in phones else 0


def _writes_by_patient(rsi):
    """By phone and operation: the start of each visit written, or None for a change to a record."""
    visits = {visit.id: visit for visit in rsi.appointments}
    patients = {patient.id: patient for patient in rsi.patients}
    made = {}
    for write in rsi.writes:
        visit = visits.get(write.outcome.get("appointmentId"))
        patient = visit.patient if visit else patients[write.outcome["patientId"]]
        made.setdefault((f"+1{patient.phone}", write.operation), []).append(visit and visit.start)
    return made


def _ending(errand, key, writes, tasks):
    """In capitals when it is a fault."""
    asked = [answer for answer in errand.said if answer.key == key]
    yeses = [answer for answer in asked if answer.words in YESES and not answer.is_early]
    # Confirming attendance has no token, and repeating it changes nothing.
    if len(writes) > 1 and key != "confirm_attendance":
        return "DOUBLED"
    if writes and not any(_names(yes.heard, writes[0]) for yes in yeses):
        return "UNCONSENTED"
    if not yeses:
        return ""
    yes = yeses[-1]
    reply = _reply_to(yes, errand)
    theirs = tasks.get(errand.call.phone.sid, ())
    has_task = any(_is_about(task, yes) or (task.details == REPLY_LOST and not reply) for task in theirs)
    if writes and any(words in reply for words in BROKEN):
        return "writes done unheard, with a task" if has_task else "UNTOLD"
    if writes:
        return "writes done"
    if has_task:
        return "writes not done, with a task"
    if NOT_DONE_YET in reply:
        return "yeses voided by an upgrade, and the caller told"
    following = [each.key for each in errand.said if each.position > yes.position and each.key != "hold"]
    if (
        [*following, errand.left_at][0] == key
        and yes.heard.rpartition(". ")[2] in reply
        and SLOT_WAS_TAKEN not in reply
    ):
        return "yeses lost with a socket, and asked for again"
    return "slots lost, and the caller told" if SLOT_WAS_TAKEN in reply else "LOST"


def _reply_to(answer, errand):
    """All that the line said from then until its next real question was answered."""
    later = (each.position for each in errand.said if each.position > answer.position and each.key != "hold")
    lines = errand.call.phone.transcript[answer.position : next(later, None)]
    return " ".join(text for speaker, text in lines if speaker == "line")


def _is_about(task, yes):
    _, pattern = WRITES[yes.key]
    starts = re.findall(pattern, f"{task.details} {task.not_done}")
    return any(_names(yes.heard, start and datetime.fromisoformat(start)) for start in starts)


def _names(read_back, start):
    if not start:
        return True
    clock = "noon" if f"{start:%H%M}" == "1200" else f"{start.hour % 12 or 12}:{start:%M}".removesuffix(":00")
    return re.search(rf"{start:%B} {start.day}\w\w(, \d+,?)? at {clock}\b(?!:)", read_back)
