from dataclasses import replace

import pytest

from ivr.sandbox.world import LINE_NUMBER
from tests.harness import DESK, KATHERINE, KATHERINE_PHONE, NEW_PATIENT, ROBERT_PHONE, ROBERTS, STRANGER
from tests.marks import by_voice
from tests.video import PATIENT, at_times, session

pytestmark = pytest.mark.also_by_text

UP_TO_EMAIL = dict(list(NEW_PATIENT.items())[:5])


@by_voice
async def test_a_new_patient_registers_and_goes_straight_on_to_book(line):
    call = await line.call(STRANGER)
    await call.answer(**NEW_PATIENT)
    assert "D, A, N, A. Last name R, E, Y, E, S" in call.everything_heard
    assert not line.rsi.writes
    await call.answer(
        confirm_register="yes", reason="acne with Dr. Raman on Friday at 10", confirm_booking="yes"
    )
    dana = line.rsi.patient("Dana", "Reyes")
    assert (str(dana.date_of_birth), dana.phone, dana.email) == (
        "1952-06-01",
        "5125550177",
        "dana@example.com",
    )
    assert str(dana.address) == "4210 Oak Street, Apartment 3, Austin, TX 78723"
    assert [visit.visit_type.name for visit in line.visits("Dana", "Reyes")] == ["New Patient"]
    await call.answer(confirm_text="no", anything_else="when is my appointment?")
    assert "Friday" in call.heard


async def test_a_misheard_name_is_spelled(line):
    call = await line.call(STRANGER)
    await call.answer(intent="I'd like to register", name="Dana Rays", confirm_name="no")
    await call.answer(
        spell_first_name="D A Y N A", spell_last_name="R E Y E S", **dict(list(NEW_PATIENT.items())[2:])
    )
    await call.answer(confirm_register="yes")
    assert line.rsi.writes[0].body["firstName"] + line.rsi.writes[0].body["lastName"] == "DaynaReyes"


@pytest.mark.parametrize(
    ("answers", "field", "value"),
    [
        (["no", "my birthday", "July 1st 1952"], "dateOfBirth", "1952-07-01"),
        (["no, the phone number is wrong", "512 555 0188"], "phone", "5125550188"),
        (["no, I was born July 1st 1952"], "dateOfBirth", "1952-07-01"),
        (["no", "4", "reyes at example dot com", "yes"], "email", "reyes@example.com"),
        (
            ["no", "the address", "9 Elm Road, Dallas, Texas 75201"],
            "address",
            {"line1": "9 Elm Road", "city": "Dallas", "state": "TX", "zip": "75201"},
        ),
    ],
)
async def test_one_wrong_detail_is_mended_without_asking_the_rest(line, answers, field, value):
    call = await line.call(STRANGER)
    await call.answer(**NEW_PATIENT)
    for words in answers:
        await call.say(words)
    await call.answer(confirm_register="yes")
    assert [write.body[field] for write in line.rsi.writes] == [value]


async def test_an_unknown_zip_code_gets_the_city_and_state_asked(line):
    call = await line.call(STRANGER)
    await call.answer(**{**NEW_PATIENT, "zip": "99999"}, city="Austin", state="Texas", confirm_register="yes")
    assert line.rsi.patient("Dana", "Reyes").address.state == "TX"


@by_voice
async def test_a_likely_duplicate_goes_to_staff_without_being_told_why(line):
    call = await line.call(STRANGER)
    await call.answer(**{**UP_TO_EMAIL, "name": "Catherine Whitfield", "dob": KATHERINE["dob"]})
    assert (
        call.heard
        == "Our staff will need to finish your registration. I'll put you through to the front desk."
    )
    assert (await line.concerns(), line.rsi.writes) == (["likely_duplicate"], [])


@by_voice
async def test_someone_with_no_email_goes_to_staff(line):
    call = await line.call(STRANGER)
    await call.answer(**UP_TO_EMAIL, email="I don't have email")
    assert (call.dialing, line.rsi.writes) == (DESK, [])


@pytest.mark.parametrize("miss", [["gobbledygook"], ["dan at example dot com", "no"]])
@by_voice
async def test_after_one_miss_the_email_is_taken_by_text(line, miss):
    call = await line.call(STRANGER)
    await call.answer(**UP_TO_EMAIL)
    for words in miss:
        await call.say(words)
    await call.answer(confirm_email_by_text="yes", hold="")
    assert [to for _, to, _ in await line.texts()] == [STRANGER]
    await line.messages.text_in(STRANGER, LINE_NUMBER, "one sec")
    await call.answer(hold="")
    assert "can't see an email" in call.heard
    await line.messages.text_in(STRANGER, LINE_NUMBER, "It's D.Reyes@Example.com.")
    await call.answer(hold="")
    assert "D, dot, R, E, Y, E, S" in call.heard
    await call.answer(**dict(list(NEW_PATIENT.items())[6:]), confirm_register="yes")
    assert (line.rsi.patient("Dana", "Reyes").email, await line.tasks()) == ("d.reyes@example.com", [])


@by_voice
async def test_a_reply_that_never_comes_goes_back_to_spelling(line):
    call = await line.call(STRANGER)
    await call.answer(**UP_TO_EMAIL, email="gobbledygook", confirm_email_by_text="yes", hold="")
    line.clock.advance(minutes=5)
    await call.answer(hold="")
    assert call.asking == "email"


@by_voice
async def test_a_video_visit_takes_its_email_by_text_too(line):
    call = await at_times(line)
    await call.answer(slot="20 minutes", channel="email", email="gobbledygook", confirm_email_by_text="yes")
    await line.messages.text_in(STRANGER, LINE_NUMBER, "dana@example.com")
    await call.answer(hold="", confirm_email="yes", **PATIENT)
    assert session(line).email == "dana@example.com"


@pytest.mark.parametrize(
    ("answers", "changes"),
    [
        ({"field": "my phone", "phone": "512 555 0188"}, {"phone": "5125550188"}),
        (
            {"field": "2", "email": "bob at example dot org", "confirm_email": "yes"},
            {"email": "bob@example.org"},
        ),
        (
            {"field": "we moved", "address": "9 Elm Road", "zip": "75201"},
            {"address": {"line1": "9 Elm Road", "line2": None, "city": "Dallas", "zip": "75201"}},
        ),
    ],
)
@by_voice
async def test_an_update_blanks_nothing_else_and_speaks_nothing_on_file(line, answers, changes):
    robert = line.rsi.patient(*ROBERTS)
    before = replace(robert)
    call = await line.as_robert("I need to update my details")
    await call.answer(**answers, confirm_update="yes")
    if "address" in changes:
        changes = {"address": replace(before.address, **changes["address"])}
    assert robert == replace(before, **changes, last_updated=robert.last_updated)
    assert before.address.line1 not in call.everything_heard
    assert [to for _, to, _ in await line.texts()] == [ROBERT_PHONE]
    assert not await line.tasks()


@by_voice
async def test_after_a_change_of_number_the_old_one_gets_a_notice_and_nothing_more(line):
    call = await line.call()
    await call.answer(
        intent="I need to change my phone number", **KATHERINE, phone="512 555 0188", confirm_update="yes"
    )
    await call.answer(
        anything_else="book acne with Dr. Raman on Friday at 10", confirm_booking="yes", confirm_text="yes"
    )
    notice, details = await line.texts()
    assert (notice[1], details[1]) == (KATHERINE_PHONE, "+15125550188")
    assert "0188" not in notice[2]


@by_voice
async def test_a_change_from_a_number_not_on_file_tells_staff(line):
    call = await line.as_robert("I need to change my phone number", STRANGER)
    await call.answer(phone="512 555 0170")
    await call.answer(phone="this one", confirm_update="yes")
    assert await line.concerns() == ["contact_changed"]


@by_voice
async def test_a_record_that_rsi_would_refuse_goes_to_the_desk(line):
    line.rsi.patient(*ROBERTS).email = None
    assert (await line.as_robert("I need to change my phone number")).dialing == DESK


@by_voice
async def test_other_details_go_to_the_desk(line):
    call = await line.as_robert("I need to update my details")
    await call.answer(field="my insurance")
    assert call.dialing == DESK
