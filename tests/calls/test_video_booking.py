import logging
from datetime import date

import pytest
from sqlalchemy import select

from ivr.observe.logs import configure_logging
from ivr.sandbox.doctorsa import Fault
from ivr.storage.tables import calls
from tests import contract
from tests.harness import DESK, KATHERINE, MOLE_CHECK, STRANGER
from tests.video import (
    BY_EMAIL,
    BY_WHATSAPP,
    CONTEXT,
    NEED,
    OPENING,
    PATIENT,
    at_code,
    at_times,
    code,
    session,
    steps,
    with_link,
)


@pytest.fixture(autouse=True)
def everything_sent_follows_the_contract(line):
    yield
    if contract.CONTRACT_IS_HERE:
        assert contract.violations(line.doctorsa.exchanges) == []


@contract.needs_contract
async def test_the_client_covers_every_session_operation_within_the_contract(line):
    call = await at_code(line)
    await call.answer(code="can you email it instead", email=BY_EMAIL["email"], confirm_email="yes")
    line.doctorsa.faults.add("verifyEmailCode", Fault.REPLY_LOST_AFTER)
    await call.answer(code=code(line), hold="cancel it", confirm_cancel="yes")
    await (await at_code(line, caller="+15125550188")).answer(code=code(line))
    assert len({exchange.operation for exchange in line.doctorsa.exchanges}) == 20
    assert contract.violations(line.doctorsa.exchanges) == []


@pytest.mark.parametrize(
    ("channel", "digits", "sent_by"), [(BY_WHATSAPP, 6, "whatsapp"), (BY_EMAIL, 5, "sms")]
)
async def test_from_i_need_a_doctor_to_the_assignment(line, channel, digits, sent_by):
    line.doctorsa.require_agent_headers = True
    call = await at_code(line, channel)
    assert (call.phone.question.num_digits, code(line)[0]) == (digits, "0")
    await call.answer(code=" ".join(code(line)))
    await call.hang_up()
    booked = session(line)
    assert (booked.country, booked.city, booked.age, booked.language, booked.slot_offset) == (
        "US",
        "Austin",
        34,
        "en",
        30,
    )
    assert (booked.first_name, booked.last_name, booked.needs) == ("Dana", "Reyes", [NEED])
    line.doctorsa.pay(booked)
    await line.wait(6)
    line.doctorsa.assign(booked)
    await line.wait(6)
    await line.wait(200)
    link, *details, assignment = await line.texts()
    assert link[:2] == assignment[:2] == (sent_by, STRANGER)
    assert booked.checkout_url in link[2].split()
    assert booked.request_details_url in assignment[2].split()
    assert ("Conti" in assignment[2]) is (sent_by == "sms")
    assert [(channel, "Conti" in body) for channel, _, body in details] == [("sms", True)] * (
        sent_by != "sms"
    )
    assert "throat" not in link[2] + assignment[2]
    assert not steps(line, "cancelBookingSession")
    assert await line.rows(select(calls.c.outcome)) == [("video_visit",)]
    assert not await line.tasks()


async def test_all_the_times_are_given_with_the_price_once_and_counted_from_payment(line):
    call = await at_times(line)
    assert "After you pay, a doctor can see you in 20 minutes, 30 minutes, 40 minutes, or 60" in call.heard
    await call.answer(slot="purple bananas")
    await call.answer(slot="in an hour", **BY_WHATSAPP, **PATIENT)
    assert call.everything_heard.count("55 US dollars") == 1
    assert session(line).slot_offset == 60


async def test_nothing_is_shared_before_a_yes(line):
    call = await line.call()
    await call.answer(intent="video visit please")
    assert "separate, paid" in call.heard
    await call.answer(confirm_video="how much is it?")
    assert "price" in call.heard
    await call.answer(confirm_video="no", confirm_appointment="yes")
    assert call.asking == "name"
    assert not line.doctorsa.sessions


async def test_what_the_call_already_knows_is_not_asked(line):
    call = await line.verified(f"{MOLE_CHECK}, it's itchy and it hurts")
    await call.answer(
        when="can I have a video visit instead", confirm_video="yes", confirm_can_receive="yes, WhatsApp"
    )
    await call.answer(
        confirm_caller_id="yes", city="Austin", language="yes", slot="the first", gender="female"
    )
    assert (session(line).age, session(line).last_name, call.asking) == (67, "Whitfield", "code")


async def test_someone_with_neither_whatsapp_nor_email_finds_out_first(line):
    call = await line.call()
    await call.answer(**{**OPENING, "confirm_can_receive": "no, I don't have either"})
    assert call.asking == "confirm_appointment"
    assert not line.doctorsa.sessions


async def test_either_channel_is_the_first(line):
    call = await at_code(line, {"channel": "either is fine"})
    assert (call.asking, "WhatsApp" in call.heard) == ("code", True)


async def test_a_withheld_number_is_asked_for_one(line):
    call = await line.call("anonymous")
    await call.answer(**OPENING, phone="512 555 0177", confirm_number="yes", **CONTEXT, slot="1", channel="1")
    await call.answer(**PATIENT)
    assert session(line).phone == STRANGER


async def test_a_caller_abroad_on_a_landline(line):
    call = await line.call("+390612345678")
    await call.answer(**OPENING)
    assert "can't get texts" in call.heard
    await call.answer(phone="plus 39 312 345 6789", confirm_number="yes", need=NEED)
    assert "Italy" in call.heard
    await call.answer(
        city="Rome", age="40", language="Italian please", slot="20 minutes", **BY_WHATSAPP, **PATIENT
    )
    assert (session(line).country, session(line).language, session(line).phone) == (
        "IT",
        "it",
        "+393123456789",
    )
    await call.say("I can't breathe")
    assert "1 1 2" in call.heard


@pytest.mark.parametrize(
    "answers", [["Milan, Italy"], ["I'm in Italy", "Milan"], ["I'm abroad", "Italy", "Milan"]]
)
async def test_the_country_can_be_changed(line, answers):
    call = await line.call(STRANGER)
    await call.answer(**OPENING, confirm_caller_id="yes", need=NEED)
    for words in answers:
        await call.say(words)
    await call.answer(age="34", language="yes")
    assert (session(line).country, session(line).city) == ("IT", "Milan")


async def test_a_correction_after_the_quote_reaches_doctorsa(line):
    call = await at_times(line)
    await call.answer(slot="sorry, I'm 43 years old")
    await call.answer(slot="20", **BY_WHATSAPP, **PATIENT)
    assert (session(line).age, session(line).status) == (43, "phone_pending")


async def test_the_need_is_screened_before_anything_is_sent(line):
    call = await line.call(STRANGER)
    await call.answer(**OPENING, confirm_caller_id="yes", need="I have chest pain")
    assert not line.doctorsa.sessions
    await call.answer(emergency_check="no, it's not an emergency")
    assert call.asking == "city"


async def test_follow_up_questions_are_asked_without_their_links_and_capped(line):
    line.doctorsa.follow_ups = ["See https://x.test/a?b=1. How long have you had it?"] + [
        "Anything more?"
    ] * 5
    call = await at_times(line)
    await call.answer(slot="20 minutes")
    assert call.heard == "How long have you had it?"
    for answer in ("two days", "no", "nothing"):
        await call.answer(need=answer)
    assert "two days" in session(line).needs[-1]
    assert call.asking == "confirm_appointment"


async def test_a_bare_yes_to_a_dangerous_follow_up_is_an_emergency(line):
    line.doctorsa.follow_ups = ["Do you have chest pain?"]
    call = await at_times(line)
    await call.answer(slot="20 minutes", need="yes")
    assert call.asking == "emergency_check"


REASONS = [
    "no_doctors_online",
    "tta_too_high",
    "no_data",
    "out_of_hours",
    "language_not_supported",
    "urgent_care_only",
]


@pytest.mark.parametrize("reason", REASONS)
async def test_each_rejection_is_plain_and_offers_other_care(line, reason):
    line.doctorsa.reject_with = reason
    call = await at_times(line)
    assert call.heard.startswith("I'm sorry")
    assert "_" not in call.heard
    await call.answer(confirm_appointment="no", confirm_transfer="yes")
    assert call.dialing == DESK


async def test_a_country_that_is_not_covered_is_found_out_early(line):
    call = await line.call(STRANGER)
    await call.answer(**OPENING, confirm_caller_id="yes", need=NEED, city="Ulaanbaatar, Mongolia")
    assert "doesn't cover that country" in call.heard


@pytest.mark.parametrize("rejection", ["not_allowed", "insufficient_information"])
async def test_a_rejected_need_is_not_taken_for_a_follow_up(line, rejection):
    line.doctorsa.need_rejection = rejection
    call = await at_times(line)
    await call.answer(slot="20 minutes")
    assert call.asking == "confirm_appointment"


async def test_morning_slots_are_never_offered(line):
    line.doctorsa.night = True
    call = await at_times(line)
    assert "They're back tomorrow" in call.heard
    assert call.asking == "confirm_appointment"


@pytest.mark.parametrize("fault", [Fault.HTML_PAGE, Fault.REPLY_LOST_BEFORE, Fault.RATE_LIMITED])
async def test_an_outage_offers_other_care(line, fault):
    line.doctorsa.faults.add("setSessionLanguage", fault, times=None)
    call = await at_times(line)
    assert "can't get through" in call.heard
    assert call.asking == "confirm_appointment"


async def test_an_expired_session_starts_again_without_asking_everything(line):
    call = await at_code(line)
    line.doctorsa.expire(session(line))
    await call.answer(code=code(line))
    assert "timed out" in call.heard
    await call.answer(confirm_restart="yes")
    await call.answer(code=code(line))
    assert session(line).status == "verified"


async def test_only_the_enabled_channels_are_offered(line):
    line.doctorsa.channels = ["email"]
    call = await at_times(line)
    await call.answer(slot="20 minutes")
    assert call.asking == "email"
    assert "WhatsApp" not in call.everything_heard


async def test_there_is_time_to_look_for_the_code(line):
    call = await at_code(line)
    waited = 0
    while waited < 120:
        waited += call.phone.question.timeout
        await call.answer(code="")
        assert "still here" in call.heard
    await call.answer(code=" ".join(code(line)[:3]))
    await call.answer(code=" ".join(code(line)[3:]))
    assert (session(line).status, len(line.doctorsa.codes)) == ("verified", 1)


@pytest.mark.parametrize("channel", [BY_WHATSAPP, BY_EMAIL])
async def test_a_wrong_code_is_no_success(line, channel):
    call = await at_code(line, channel)
    for digit in "98":
        await call.answer(code=digit * len(code(line)))
        assert "didn't match" in call.heard
    assert not await line.texts()
    await call.answer(code=code(line))
    assert len(await line.texts()) == len(line.doctorsa.codes) == 1


async def test_a_resend_is_the_callers_choice_and_keeps_to_the_rate_limit(line):
    call = await at_code(line)
    await call.answer(code="I didn't get it")
    assert "seconds" in call.heard
    assert len(steps(line, "startPhoneVerification")) == 1
    line.clock.advance(seconds=61)
    await call.answer(code="1")
    await call.answer(code=code(line))
    assert (len(line.doctorsa.codes), session(line).status) == (2, "verified")


async def test_codes_are_limited_for_a_call_and_for_a_number(line):
    for expected in (4, 8, 8):
        call = await at_code(line)
        while call.asking == "code":
            line.clock.advance(seconds=61)
            await call.say("send it again")
        assert len(line.doctorsa.codes) == expected


async def test_a_lost_reply_never_sends_a_second_code(line):
    line.doctorsa.faults.add("startPhoneVerification", Fault.REPLY_LOST_AFTER)
    call = await at_code(line)
    await call.answer(code=code(line))
    assert (len(line.doctorsa.codes), session(line).status) == (1, "verified")


async def test_doctorsas_own_rate_limit_is_said(line):
    line.doctorsa.faults.add("startPhoneVerification", Fault.RATE_LIMITED)
    assert "seconds" in (await at_code(line)).heard


async def test_a_wrong_number_moves_both_the_code_and_the_link(line):
    call = await at_code(line)
    line.clock.advance(seconds=61)
    await call.answer(code="that's the wrong number", phone="512 555 0188", confirm_number="yes")
    await call.answer(code=code(line))
    assert line.doctorsa.codes[-1].to == (await line.texts())[0][1] == "+15125550188"


@pytest.mark.parametrize("unlocks", [True, False])
async def test_a_locked_email_can_still_be_changed(line, unlocks):
    line.doctorsa.reset_unlocks_email = unlocks
    call = await at_code(line, BY_EMAIL)
    assert "D, A, N, A, at example dot com" in call.everything_heard
    line.clock.advance(seconds=61)
    await call.answer(code="that's not my email", email="reyes at example dot org", confirm_email="yes")
    await call.answer(code=code(line))
    assert (session(line).email, session(line).status) == ("reyes@example.org", "verified")


async def test_an_email_confirmation_with_no_link_fetches_it(line):
    line.doctorsa.email_confirm_gives_link = False
    await with_link(line, BY_EMAIL)
    assert session(line).checkout_url in (await line.texts())[0][2]


async def test_an_email_path_that_needs_a_phone_check_hands_off(line):
    line.doctorsa.email_confirm_gives_link, line.doctorsa.checkout_needs_phone = False, True
    call = await with_link(line, BY_EMAIL)
    assert call.asking == "confirm_appointment"
    assert not await line.texts()


async def test_hanging_up_straight_after_the_code_still_sends_the_link(line):
    line.doctorsa.faults.delay("verifyPhoneOtp", 1.3)
    call = await at_code(line)
    await call.say(code(line), through_holds=False)
    await call.hang_up()
    assert len(await line.texts()) == 1


async def test_the_session_id_stays_out_of_logs_urls_and_the_database(line, tmp_path, capsys):
    configure_logging(logging.INFO)
    line.doctorsa.faults.add("selectSlot", Fault.BAD_GATEWAY)
    call = await with_link(line)
    await line.wait(6)
    stored = b"".join(file.read_bytes() for file in tmp_path.iterdir()).decode("latin-1")
    exposed = capsys.readouterr().err + stored + " ".join(exchange.url for exchange in call.phone.exchanges)
    assert [
        secret for secret in (session(line).id, "throat", "Reyes", STRANGER[2:]) if secret in exposed
    ] == []


async def test_a_video_visit_is_mentioned_when_the_practice_has_nothing_soon(line):
    line.rsi.close_calendar(date(2026, 3, 3), date(2026, 3, 10))
    call = await line.verified(f"{MOLE_CHECK} today")
    assert "video visit" in call.heard
    await call.answer(slot="6")
    assert call.asking == "confirm_video"


async def test_a_line_with_only_doctorsa(line):
    line.settings = {name: value for name, value in line.settings.items() if not name.startswith("rsi_")}
    await line.restart()
    call = await line.call(STRANGER)
    await call.answer(intent="I'd like an appointment", confirm_video="no")
    assert call.asking == "confirm_transfer"
    await with_link(line)
    assert len(await line.texts()) == 1


async def test_a_line_with_only_rsi(line):
    del line.settings["doctorsa_base_url"]
    await line.restart()
    call = await line.call()
    await call.answer(intent="6", confirm_appointment="1", **KATHERINE)
    assert call.asking == "reason"
