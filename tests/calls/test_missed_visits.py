"""Booking again after a visit that was missed."""

import pytest

from tests.harness import KATHERINE, at

pytestmark = pytest.mark.also_by_text


def had(line, start, status):
    patient = line.rsi.patient("Katherine", "Whitfield")
    return line.rsi.add_appointment(patient, "Priya Raman", start, status, procedure_name="Acne")


@pytest.mark.parametrize(
    ("request_", "status"),
    [
        ("I'd like an appointment", "noshow"),
        ("I need to reschedule", "noshow"),
        ("I missed my appointment yesterday and need to reschedule", "booked"),
    ],
)
async def test_it_is_booked_again_as_it_was_with_its_reason_unspoken(line, request_, status):
    missed = had(line, at(2, 9), status)
    call = await (await line.call()).answer(intent=request_, **KATHERINE)
    await call.answer(confirm_rebook="yes", when="Friday at 10", confirm_booking="yes")
    [visit] = line.visits()
    assert (visit.start, visit.provider, visit.procedure) == (at(6, 10), missed.provider, missed.procedure)
    assert [write.operation for write in line.rsi.writes] == ["book"]
    assert "acne" not in call.everything_heard.lower()


async def test_a_no_books_something_else(line):
    had(line, at(2, 9), "noshow")
    call = await line.verified("I'd like an appointment")
    await call.answer(confirm_rebook="no", reason="a rash", when="Friday at 10 with Dr. Raman")
    await call.answer(confirm_booking="yes")
    assert [visit.procedure.name for visit in line.visits()] == ["Rash"]


@pytest.mark.parametrize(
    ("request_", "start", "next_question"),
    [
        ("I have a rash", at(2, 9), "when"),
        ("I'd like an appointment", at(2, 9).replace(year=2025, month=9), "reason"),
    ],
)
async def test_it_is_not_brought_up_after_another_reason_or_a_long_time(line, request_, start, next_question):
    had(line, start, "noshow")
    assert (await line.verified(request_)).asking == next_question
