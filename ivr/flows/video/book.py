"""Booking a video visit, as far as its payment link."""

from typing import NoReturn

import phonenumbers

from ivr.dialogue import Failed, Heard, Note, Option, Partly, Permission, Phrase, Scope, Trouble, YesNo
from ivr.flows.booking.other_care import no_video_visit
from ivr.flows.line import VERIFIED, WHERE, Call, emergency_number
from ivr.flows.listening import FOLLOW_UP
from ivr.flows.patients.identify import ask_name, known_birth_date
from ivr.flows.questions.texts import ask_mobile, can_text
from ivr.flows.video import questions
from ivr.flows.video.codes import Verification
from ivr.flows.video.session import NeedsNewSession, cannot_go_on
from ivr.flows.video.waiting import wait_for_doctor
from ivr.services.doctorsa import operations as doctorsa
from ivr.services.doctorsa.operations import Quote, Reason, Rejection, VideoVisit
from ivr.services.messaging.operations import RecordConsent
from speech.interpretation import Act, Channel, Name
from speech.values.when import age_on

MOST_FOLLOW_UPS = 3
MOST_SESSIONS = 6
WORTH_ANOTHER_TRY = (doctorsa.Stage.PAYMENT_FAILED, doctorsa.Stage.EXPIRED)
BEFORE_THE_PRICE = ("confirm_video", "confirm_can_receive", "confirm_caller_id", "city", "age", "language")

COUNTRY = questions.Country(key="country")
GENDER = questions.Gender(
    key="gender",
    scope=Scope.PATIENT,
    options=[Option(gender, Phrase.of(f"video.{gender}"), gender) for gender in ("female", "male")],
    unlisted=[Option("other", "", "other")],
)
LINKED = Note("video visit with its link", str)
RESTARTS = Note("new sessions", int)
PRICE = Note("quote", Quote)
QUOTED = Note("context sent", doctorsa.GetQuote)
ANSWERS = Note("answers to follow-up questions", list[str])


def video_visit(call: Call) -> None:
    if not call.setting.has_video:
        cannot_go_on(call, "video_off")
    while True:
        visit_id = call.recall(LINKED) or _get_link(call)
        call.keep(LINKED, visit_id)
        stage = wait_for_doctor(call, visit_id)
        if not stage.is_over:
            return
        if stage not in WORTH_ANOTHER_TRY or not call.ask(YesNo(key="confirm_restart"), about=visit_id):
            no_video_visit(call)
        call.forget(LINKED)
        call.keep(RESTARTS, (call.recall(RESTARTS) or 0) + 1)
        call.reopen()


def notice_price_question(call: Call, heard: Heard) -> bool:
    if not heard.meant.does(Act.ASK_COST):
        return False
    if price := call.recall(PRICE):
        call.respond("video_price", price=price.price)
    elif heard.asked in BEFORE_THE_PRICE:
        call.respond("price_comes_later")
    return bool(price) or heard.asked in BEFORE_THE_PRICE


def _get_link(call: Call) -> str:
    call.prepare(doctorsa.ListChannels())
    caller = call.setting.caller
    home = caller and phonenumbers.region_code_for_number(phonenumbers.parse(caller))
    call.assume(COUNTRY, home or call.setting.practice.country)
    call.keep(WHERE, call.known(COUNTRY) or call.setting.practice.country)
    if not call.ask(Permission(key="confirm_video")):
        cannot_go_on(call, "video_declined")
    while (restarts := call.recall(RESTARTS) or 0) < MOST_SESSIONS:
        try:
            return _go_through_session(call, restarts)
        except NeedsNewSession:
            pass
        except Failed as failed:
            if failed.trouble is not Trouble.EXPIRED:
                break
            call.say("video_expired")
            if not call.ask(YesNo(key="confirm_restart"), about=restarts):
                cannot_go_on(call, "video_declined")
        call.keep(RESTARTS, restarts + 1)
    cannot_go_on(call, "video_down")


def _go_through_session(call: Call, restarts: int) -> str:
    """A new session takes the same way, and finds every answer already given."""
    channels = call.fetch(doctorsa.ListChannels())
    phone = _reachable_phone(call, channels)
    need = call.ask(questions.Need(key="need"))
    context, quote = _get_quote(call, restarts)
    session, zone = (
        context.session,
        call.fetch(doctorsa.FindZone(city=context.city, country=call.ask(COUNTRY))),
    )
    call.fetch(doctorsa.SelectSlot(session=session, minutes=_choose_time(call, quote)))
    _submit_need(call, session, need)

    verification = Verification(call, session, channels, phone)
    name, gender = _ask_name(call), call.ask(GENDER)
    if gender == "other":
        cannot_go_on(call, "video_gender_needed")
    call.fetch(doctorsa.SetPatient(session=session, name=name, gender=gender))
    call.say_once(Scope.TASK, "video_summary", name=name, age=context.age, city=context.city)
    call.post(RecordConsent(number=verification.phone, patient=str(name)))
    visit = VideoVisit(
        session=session,
        name=name,
        caller=call.setting.caller,
        phone=verification.phone,
        by_whatsapp=verification.contact.channel is Channel.WHATSAPP,
        locale=call.locale,
        timezone=zone or quote.timezone or call.setting.practice.timezone.key,
        emergency_number=emergency_number(call),
    )
    return verification.complete(visit)


def _reachable_phone(call: Call, channels: tuple[Channel, ...]) -> str:
    """Found out first, so that nobody answers ten questions for a link that they cannot get."""
    if not channels:
        cannot_go_on(call, "video_down")
    names = [Phrase.of(f"video.{channel}_name") for channel in channels]
    if not call.ask(
        questions.CanReceive(key="confirm_can_receive", values={"channels": names}, channels=channels)
    ):
        cannot_go_on(call, "video_unreachable")
    caller = call.setting.caller
    if caller and can_text(call, caller) and call.ask(Permission(key="confirm_caller_id")):
        return caller
    return ask_mobile(call, "video visit") or cannot_go_on(call, "video_unreachable")


def _get_quote(call: Call, restarts: int) -> tuple[doctorsa.GetQuote, Quote]:
    country = call.ask(COUNTRY)
    call.keep(WHERE, country)
    city = call.ask(questions.City(key="city", country=country))
    session = call.fetch(doctorsa.StartSession(country=country), about=restarts)
    if isinstance(session, Rejection):
        _rejected(call, session)
    age = questions.Age(key="age", scope=Scope.PATIENT)
    if born := known_birth_date(call):
        call.assume(age, age_on(call.setting.today, born))
    language = questions.Language(key="language", usual=call.locale.language)
    context = doctorsa.GetQuote(
        session=session,
        city=city,
        age=call.ask(age),
        language=call.ask(language),
    )
    # Doctorsa judges eligibility once a session, so a correction needs a new one.
    if call.recall(QUOTED, about=session) not in (None, context):
        raise NeedsNewSession
    call.keep(QUOTED, context, about=session)
    quote = call.fetch(context)
    if isinstance(quote, Rejection):
        if (
            quote.reason is Reason.LANGUAGE_NOT_SUPPORTED
            and context.language != language.usual
            and not restarts
        ):
            call.say(f"video_{quote.reason}")
            call.keep(RESTARTS, restarts + 1)
            call.revise(language, Partly())
        _rejected(call, quote)
    return context, quote


def _choose_time(call: Call, quote: Quote) -> int:
    call.keep(PRICE, quote)
    call.say_once(Scope.TASK, "video_price", price=quote.price)
    call.say_once(Scope.TASK, "refund_terms", firm=True)
    if len(quote.minutes) == 1:
        agreed = call.ask(
            YesNo(key="confirm_only_time", values={"minutes": quote.minutes[0]}), about=quote.price
        )
        return quote.minutes[0] if agreed else cannot_go_on(call, "video_no_time_suits")
    question = questions.Minutes(
        key="slot",
        wording="video_slot",
        options=[Option(str(m), Phrase.of("video.minutes", minutes=m), m) for m in quote.minutes],
        unlisted=[Option("none", "", 0)],
        page_size=len(quote.minutes),
    )
    return call.ask(question, about=quote.price) or cannot_go_on(call, "video_no_time_suits")


def _submit_need(call: Call, session: str, need: str) -> None:
    """Each answer is sent with all that came before it, since Doctorsa may judge every message alone."""
    while True:
        answers = call.recall(ANSWERS, about=need) or []
        verdict = call.fetch(doctorsa.SubmitNeed(session=session, need=" ".join([need, *answers])))
        if verdict is None:
            return
        if isinstance(verdict, Rejection):
            _rejected(call, verdict)
        if len(answers) == MOST_FOLLOW_UPS:
            _rejected(call, Rejection(reason=Reason.INSUFFICIENT_INFORMATION))
        asked = verdict.question or call.word("video.more_detail")
        follow_up = questions.OwnWords(key="need", wording=FOLLOW_UP, values={"question": asked})
        answer = call.ask(follow_up, about=(need, len(answers)))
        call.keep(ANSWERS, [*answers, f"({asked}) {answer}"], about=need)
        # A bare yes to "Any chest pain?" holds no word for the screen to catch.
        if verdict.danger and call.just_said and call.just_said.meant.in_danger:
            call.interrupt(verdict.danger, f"{asked} {answer}")


def _ask_name(call: Call) -> Name:
    if patient := call.recall(VERIFIED):
        return Name(patient.first_name, patient.last_name)
    name = ask_name(call)
    if name.first.isdigit() or name.last.isdigit():
        # Keyed letters can be checked against a record, but cannot start one.
        cannot_go_on(call, "video_name_needed")
    return name.as_written()


def _rejected(call: Call, rejection: Rejection) -> NoReturn:
    call.say(f"video_{rejection.reason}")
    if rejection.doctors_back:
        call.say("video_doctors_back", start=rejection.doctors_back)
    no_video_visit(call)
