import pytest

from ivr.sandbox.doctorsa import Fault
from tests.harness import DESK, STRANGER
from tests.video import BY_EMAIL, at_times, code, session, steps, with_link


async def hung_up(line):
    await (await with_link(line, BY_EMAIL)).hang_up()
    return session(line)


async def called_back(line, intent, name="Dana Rayes", caller=STRANGER):
    call = await line.call(caller)
    return await call.answer(intent=intent, name=name)


async def test_a_caller_who_stays_hears_the_progress(line):
    call = await with_link(line)
    await call.answer(hold="")
    assert call.heard == ""
    line.doctorsa.pay(session(line))
    await call.answer(hold="")
    assert "payment has gone through" in call.heard
    line.doctorsa.assign(session(line))
    await call.answer(hold="")
    assert (
        "Dr. Elena Conti will see you in about 30 minutes, today at 9:30 in the morning, Central Time"
        in call.heard
    )
    assert call.asking == "anything_else"


async def test_the_wait_on_the_line_ends(line):
    call = await with_link(line)
    await call.answer(hold="")
    line.clock.advance(minutes=11)
    await call.answer(hold="")
    assert call.asking == "anything_else"


async def test_polling_is_eager_for_ten_minutes_then_backs_off_and_stops(line):
    booked = await hung_up(line)
    line.doctorsa.pay(booked)

    async def polls_in(seconds):
        before = len(steps(line, "getBookingStatus"))
        for _ in range(seconds // 10):
            await line.wait(10)
        return len(steps(line, "getBookingStatus")) - before

    assert await polls_in(590) >= 59
    assert 0 < await polls_in(600) < 20
    line.doctorsa.assign(booked)
    assert await polls_in(300) > 0
    await line.wait(2 * 3600)
    assert await polls_in(600) == 0


@pytest.mark.parametrize(
    ("ending", "words"),
    [("expire", "expired"), ("fail_payment", "did not go through"), ("no_doctor", "no doctor")],
)
async def test_each_bad_ending_is_texted_once_with_what_to_do(line, ending, words):
    booked = await hung_up(line)
    if ending == "no_doctor":
        line.doctorsa.pay(booked)
    getattr(line.doctorsa, ending)(booked)
    await line.restart()
    await line.wait(6)
    await line.wait(300)
    _, (_, _, body) = await line.texts()
    assert words in body
    assert "Call us" in body


async def test_an_assignment_with_no_time_and_an_outage_before_it(line):
    booked = await hung_up(line)
    line.doctorsa.faults.add("getBookingStatus", Fault.HTML_PAGE, times=4)
    line.doctorsa.pay(booked)
    line.doctorsa.assign(booked, with_time=False)
    for _ in range(3):
        await line.wait(6)
    assert "will see you shortly" in (await line.texts())[1][2]


async def test_calling_back_for_the_status_and_the_link(line):
    booked = await hung_up(line)
    call = await called_back(line, "I lost the payment link for my video visit")
    assert "waiting for payment" in call.heard
    await call.answer(confirm_resend="yes, but send it to 512 555 0188")
    assert {to for _, to, _ in await line.texts()} == {STRANGER}
    call = await called_back(line, "6")
    await call.answer(confirm_about_video="1", confirm_resend="1")
    assert booked.checkout_url in (await line.texts())[-1][2]
    assert len(await line.texts()) >= 2


async def test_the_wrong_name_or_number_learns_nothing(line):
    await hung_up(line)
    call = await called_back(line, "what's the status of my video visit", "Tom Baker")
    await call.answer(spell_last_name="B A K E R")
    other = await line.call("+15125550188")
    await other.answer(intent="what's the status of my video visit")
    assert call.heard == other.heard
    assert call.dialing == DESK


@pytest.mark.parametrize(
    ("stage", "terms", "outcome"),
    [
        ([], "costs nothing", "haven't been charged"),
        (["pay"], "refunds your payment", "has been refunded"),
        (["pay", "assign"], "no refund", "no refund"),
    ],
)
async def test_cancelling_says_the_terms_first_and_the_refund_after(line, stage, terms, outcome):
    booked = await hung_up(line)
    for step in stage:
        getattr(line.doctorsa, step)(booked)
    call = await called_back(line, "I want to cancel my video visit")
    assert terms in call.heard
    assert booked.status != "cancelled"
    await call.answer(confirm_cancel="yes")
    assert outcome in call.heard
    assert booked.status == "cancelled"


async def test_terms_that_change_after_the_read_back_need_a_new_yes(line):
    booked = await hung_up(line)
    line.doctorsa.pay(booked)
    call = await called_back(line, "cancel my video visit")
    line.doctorsa.assign(booked)
    await call.answer(confirm_cancel="yes")
    assert "no refund" in call.heard
    await call.answer(confirm_cancel="no")
    assert booked.status == "assigned"


@pytest.mark.parametrize("trouble", ["refund fails", "reply lost"])
async def test_a_refund_that_is_not_proven_is_a_staff_task(line, trouble):
    booked = await hung_up(line)
    line.doctorsa.pay(booked)
    line.doctorsa.refund_fails = trouble == "refund fails"
    if trouble == "reply lost":
        line.doctorsa.faults.add("cancelBookingSession", Fault.REPLY_LOST_AFTER)
    call = await called_back(line, "cancel my video visit")
    await call.answer(confirm_cancel="yes")
    assert "staff" in call.heard
    assert await line.concerns() == ["failed_refund"]


async def test_a_declined_card_can_be_tried_again_on_the_same_call(line):
    call = await with_link(line)
    line.doctorsa.fail_payment(session(line))
    await call.answer(hold="", confirm_restart="yes")
    await call.answer(code=code(line))
    assert session(line).status == "verified"
    assert "payment link" in call.heard


async def assigned(line):
    booked = await hung_up(line)
    line.doctorsa.pay(booked)
    line.doctorsa.assign(booked)
    await line.wait(6)
    await line.wait(300)
    line.messages.delivered.clear()
    return booked


async def news(line):
    for _ in range(3):
        await line.wait(200)
    return [body for _, _, body in await line.texts()]


async def test_a_change_of_doctor_and_then_a_cancellation_are_each_passed_on_once(line):
    booked = await assigned(line)
    booked.doctor_name = "Dr. Omar Haddad"
    await line.restart()
    await news(line)
    booked.status, booked.cancel_reason = "cancelled", "admin_cancelled"
    changed, cancelled = await news(line)
    assert ("Dr. Omar Haddad" in changed, "cancelled" in cancelled, "refund" in cancelled) == (True,) * 3


@pytest.mark.parametrize("comes_back", [True, False])
async def test_a_404_is_never_called_an_unpaid_booking(line, comes_back):
    booked = await hung_up(line)
    line.doctorsa.pay(booked)
    await line.wait(6)
    line.messages.delivered.clear()
    line.doctorsa._sessions.remove(booked)
    await line.wait(6)
    if comes_back:
        line.doctorsa._sessions.append(booked)
        line.doctorsa.assign(booked)
    [body] = await news(line)
    assert ("will see you" if comes_back else "cannot tell") in body
    assert await line.concerns() == ([] if comes_back else ["unknown_outcome"])


@pytest.mark.parametrize("days_later", [0, 9])
@pytest.mark.parametrize(
    "words", ["no doctor came and I want my money back", "where is my refund for the video visit"]
)
async def test_a_caller_who_rings_back_for_a_refund_reaches_staff_with_it(line, words, days_later):
    booked = await hung_up(line)
    line.doctorsa.pay(booked)
    line.doctorsa.no_doctor(booked)
    await line.wait(days_later * 24 * 3600)
    call = await called_back(line, words)
    if call.asking == "confirm_about_video":
        await call.say("yes")
    [task] = await line.tasks()
    assert ("refund" in call.heard, task.concern, words in task.details) == (True, "refund_wanted", True)


async def test_a_refund_before_a_doctor_is_assigned_is_made_on_the_call(line):
    line.doctorsa.pay(await hung_up(line))
    call = await called_back(line, "I'd like my money back")
    await call.answer(confirm_about_video="yes", confirm_cancel="yes")
    assert "has been refunded" in call.heard


async def test_a_refund_with_no_video_visit_goes_to_the_desk(line):
    call = await line.call()
    await call.say("I'd like a refund")
    assert call.dialing == DESK


async def test_the_end_of_the_refund_is_said_with_the_price_and_sent_with_the_link(line):
    assert "only until a doctor is assigned" in (await at_times(line)).heard
    await hung_up(line)
    assert "Refunds end" in (await line.texts())[0][2]
